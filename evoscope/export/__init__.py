"""From features and a network to one source file with no dependency."""

from evoscope.export.languages import LANGUAGES
from evoscope.export.source import Classifier, Decision, export_source

__all__ = ["LANGUAGES", "Classifier", "Decision", "export_source"]
