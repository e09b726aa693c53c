"""evoscope settings. Its output is also the page docs/settings.md."""

import json
from argparse import Namespace

from evoscope.limits import Limits
from evoscope.settings.options import Option, options, run_groups, search_groups
from evoscope.settings.reading import ColumnSettings, ReadingSettings
from evoscope_app.cli.output import write

_OPENING = """# Settings and limits

`evoscope settings` prints this page. Unknown keys are refused, and only `data.target` is required.
What depends on the table defaults to `"auto"`; a value that you give always binds. `null` turns a
stop off. A report lists all of its run's settings, with each `"auto"` resolved.
"""


def run(arguments: Namespace) -> None:
    write([reference()])


def reference() -> str:
    parts = [_OPENING]
    for group in run_groups():
        parts.append(f"## {group.title}\n")
        if group.algorithm:
            parts.append(f'`algorithm.name` is `"{group.algorithm}"`. {group.about}\n')
        parts.append(_table(f"{group.key}." * bool(group.key), group.options))
    parts += ["## Design search\n", "A search has `data` and `seed` as a run does, and these.\n"]
    parts += [_table(f"{g.key}.", g.options) for g in search_groups() if g.key not in ("data", "")]
    parts += ["## Reading a file\n", _table("", options(ReadingSettings))]
    parts += ["For each name in `columns`:\n", _table("", options(ColumnSettings))]
    return "\n".join([*parts, "## Limits\n", _limits()])


def _table(prefix: str, settings: list[Option]) -> str:
    rows = [
        f"| `{prefix}{option.name}` | {_default(option)} "
        f"| {option.allowed} | {option.help.replace('|', '&#124;')} |\n"
        for option in settings
    ]
    return "".join(["| setting | default | values | meaning |\n| --- | --- | --- | --- |\n", *rows])


def _default(option: Option) -> str:
    return "required" if option.required else f"`{json.dumps(option.default)}`"


def _limits() -> str:
    rows = [
        f"| `EVOSCOPE_MAX_{name.upper()}` "
        f"| {'' if field.default_factory else f'{field.default:,}'} "
        f"| {field.description} |\n"
        for name, field in Limits.model_fields.items()
    ]
    return "".join(["| variable | default | what it limits |\n| --- | --- | --- |\n", *rows])
