"""The scikit-learn interface."""

from evoscope.estimators.evo import EvoClassifier
from evoscope.estimators.search import SearchClassifier

__all__ = ["EvoClassifier", "SearchClassifier"]
