"""A plain description of each setting, from which the form, the docs and error messages follow."""

import functools
import json
from dataclasses import dataclass
from typing import Any

from evoscope.errors import listed
from evoscope.settings.registry import algorithms
from evoscope.settings.run import Settings
from evoscope.settings.search import SearchSettings
from evoscope.settings.section import Section

Schema = dict[str, Any]


@dataclass(frozen=True)
class Option:
    name: str
    title: str
    help: str
    basic: bool
    required: bool
    default: Any
    #: The JSON type of a value that is typed in: integer, number, string, array or object.
    type: str | None
    #: Values that can be picked, such as "tanh", "auto", true or null.
    choices: list[Any]
    #: The `type` and `choices` of an array's items.
    each: dict[str, Any] | None
    #: All that is accepted, in words.
    allowed: str


@dataclass(frozen=True)
class Group:
    #: The key in a run's settings, or "" for those at the top.
    key: str
    title: str
    options: list[Option]
    #: The algorithm that these options belong to, and a line about it.
    algorithm: str | None = None
    about: str = ""


def run_groups() -> list[Group]:
    """All settings of a run, in order."""
    return _groups(Settings)


def search_groups() -> list[Group]:
    return _groups(SearchSettings)


def _groups(root: type[Section]) -> list[Group]:
    groups = []
    for key, field in root.model_fields.items():
        if key == "algorithm":
            groups += [
                Group(key, section.title, options(section), name, section.__doc__ or "")
                for name, section in algorithms().items()
            ]
        elif isinstance(field.annotation, type) and issubclass(field.annotation, Section):
            groups.append(Group(key, str(field.title), options(field.annotation)))
    return [*groups, Group("", "Run", options(root))]


@functools.cache
def options(section: type[Section]) -> list[Option]:
    """The settings declared in a section itself."""
    properties = section.model_json_schema()["properties"]
    return [_option(name, schema) for name, schema in properties.items() if "basic" in schema]


def _option(name: str, schema: Schema) -> Option:
    forms = schema.get("anyOf", [schema])
    choices = [choice for form in forms for choice in _choices(form)]
    typed = [form for form in forms if not _choices(form)]
    allowed = [_in_words(form) for form in typed] + [json.dumps(choice) for choice in choices]
    items = typed[0].get("items") if typed else None
    return Option(
        name=name,
        title=schema["title"],
        help=schema["description"],
        basic=schema["basic"],
        required="default" not in schema,
        default=schema.get("default"),
        type=typed[0]["type"] if typed else None,
        choices=choices,
        each=items and {"type": items["type"], "choices": _choices(items)},
        allowed=listed(allowed, most=len(allowed), joiner="or"),
    )


def _choices(form: Schema) -> list[Any]:
    if "const" in form:
        return [form["const"]]
    by_type: dict[str, list[Any]] = {"boolean": [True, False], "null": [None]}
    return list(form.get("enum", by_type.get(form["type"], [])))


def _in_words(form: Schema) -> str:
    if form["type"] == "array":
        kind = "[low, high]" if form.get("maxItems") == 2 else "a list"
        return f"{kind} in which each is {_in_words(form['items'])}"
    if choices := _choices(form):
        return listed([json.dumps(choice) for choice in choices], joiner="or")
    if isinstance(values := form.get("additionalProperties"), dict) and "type" in values:
        return f"an object in which each value is {_in_words(values)}"
    noun = {"integer": "a whole number", "number": "a number", "string": "text"}
    bounds = {
        "minimum": "from",
        "exclusiveMinimum": "above",
        "maximum": "up to",
        "exclusiveMaximum": "below",
    }
    # A bound of a trillion only guards against overflow, and would be noise here.
    limits = [f"{word} {form[key]:,}" for key, word in bounds.items() if form.get(key, 1e12) < 1e12]
    return " ".join([noun.get(form["type"], "an object"), *limits])
