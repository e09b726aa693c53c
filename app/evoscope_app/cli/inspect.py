"""evoscope inspect"""

from argparse import Namespace

from evoscope.errors import counted, quoted
from evoscope.tables.summary import summarize
from evoscope_app.cli.given import given_table
from evoscope_app.cli.output import aligned, write


def run(arguments: Namespace) -> None:
    summary = summarize(given_table(arguments))
    if arguments.json:
        write([summary.model_dump_json(indent=2), "\n"])
        return
    columns = [
        (quoted(c.name, 40), c.kind, f"{c.missing:,}", "yes" if c.use else f"no: {c.reason}")
        for c in summary.columns
    ]
    lines = [f"{counted(summary.rows, 'row')}, {counted(len(columns), 'column')}\n\n"]
    lines += aligned([("column", "kind", "missing", "input"), *columns])
    if summary.suggested_target:
        lines.append(f"\nSuggested target: {quoted(summary.suggested_target)}\n")
    write(lines + [f"Note: {note}\n" for note in summary.notes])
