"""The export languages. Each has a template that is named after its file."""

from collections.abc import Callable
from dataclasses import dataclass

from evoscope.export.literals import java_string, javascript_string, python_string


@dataclass(frozen=True)
class Language:
    title: str
    file_name: str
    #: Writes any text as a string literal in plain ASCII.
    string: Callable[[str], str]


LANGUAGES = {
    "python": Language("Python", "classifier.py", python_string),
    "java": Language("Java", "Classifier.java", java_string),
    "javascript": Language("JavaScript", "classifier.mjs", javascript_string),
}
