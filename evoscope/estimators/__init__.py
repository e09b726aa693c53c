"""The scikit-learn interface."""

from evoscope.estimators.evo import EvoClassifier

__all__ = ["EvoClassifier"]
