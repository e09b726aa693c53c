"""Every option, declared once with its default, range and help."""

from evoscope.settings.parsing import parse, with_value
from evoscope.settings.reading import ReadingSettings
from evoscope.settings.run import Settings

__all__ = ["ReadingSettings", "Settings", "parse", "with_value"]
