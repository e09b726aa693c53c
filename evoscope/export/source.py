"""Render a classifier with a language's template."""

import functools
from collections.abc import Iterable, Iterator

import jinja2
from pydantic import BaseModel, ConfigDict, Field

from evoscope.errors import EvoscopeError, did_you_mean, quoted
from evoscope.export.languages import LANGUAGES
from evoscope.features import Feature
from evoscope.network import Network
from evoscope.tables.cells import MISSING, MISSING_AMONG_NUMBERS, SPACES
from evoscope.tables.numbers import PLAIN, numbers_among

_LINE = 88


class Decision(BaseModel):
    """Of two classes, the positive one is predicted from this probability up."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    positive: str
    threshold: float = Field(gt=0, lt=1)


class Classifier(BaseModel):
    """All that it takes to predict."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    target: str
    classes: list[str] = Field(min_length=2)
    features: list[Feature] = Field(min_length=1)
    network: Network
    #: With none, the likeliest class is predicted.
    decision: Decision | None = None
    #: The share of test rows that the model got right, if any were held back.
    test_accuracy: float | None = Field(None, ge=0, le=1)


def export_source(classifier: Classifier, language: str) -> str:
    if language not in LANGUAGES:
        raise EvoscopeError(
            f"There is no export to {quoted(language)}. {did_you_mean(language, LANGUAGES)}"
        )
    return _template(language).render(dict(classifier))


@functools.cache
def _template(language: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("evoscope.export"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "text": LANGUAGES[language].string,
        "wrapped": _wrapped,
        "numbers_among": numbers_among,
        "parts": _parts,
    }
    environment.globals |= {
        "SPACES": SPACES,
        "PLAIN": PLAIN,
        "USUAL_MISSING": {"number": MISSING_AMONG_NUMBERS, "category": MISSING},
    }
    return environment.get_template(f"{LANGUAGES[language].file_name}.jinja")


def _wrapped(items: Iterable[object], indent: int) -> str:
    """Join items with commas, in lines that start at a column."""
    lines = [""]
    for item in map(str, items):
        if lines[-1] and indent + len(lines[-1]) + len(item) + 3 > _LINE:
            lines.append("")
        lines[-1] += f"{', ' * bool(lines[-1])}{item}"
    return f",\n{' ' * indent}".join(lines)


def _parts(statements: str, most: int) -> Iterator[str]:
    """Cut statements into parts of about `most` commas and lines, which bounds their bytecode."""
    part, size = list[str](), 0
    for line in statements.splitlines():
        part.append(line)
        size += line.count(",") + 1
        if size >= most and line.endswith(";"):
            yield "\n".join(part)
            part, size = [], 0
    if part:
        yield "\n".join(part)
