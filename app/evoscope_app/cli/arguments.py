"""The commands and their arguments. This imports nothing heavy, so that help is instant."""

import argparse
from pathlib import Path
from typing import NoReturn

READING_OPTIONS = {
    "separator": "comma, semicolon, tab, pipe, spaces or one character",
    "header": "yes or no",
    "skip_rows": "how many rows stand above the table",
    "encoding": "such as cp932 or cp1251",
    "sheet": "a workbook's sheet, by name or number",
    "decimal": "the decimal mark: . or ,",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"evoscope: {message}. See {self.prog} --help.\n")


def parser() -> argparse.ArgumentParser:
    root = _Parser(prog="evoscope", description="Evolve a neural classifier on a table.")
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, about: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=about, description=about)

    serve = command("serve", "Serve the pages and the REST API.")
    serve.add_argument("--host", default="127.0.0.1")
    serve.add_argument("--port", type=int, default=8000, help="0 picks a free one")
    serve.add_argument(
        "--data-dir", type=Path, metavar="DIR", help="where datasets and runs are kept"
    )
    serve.add_argument("--workers", type=int, metavar="N", help="how many runs go at once")

    inspect = command("inspect", "Show how a file is read.")
    _add_file(inspect)
    inspect.add_argument("--json", action="store_true", help="as the REST API gives it")

    train = command("train", "Evolve a classifier, and write model.json and report.json.")
    _add_file(train)
    _add_settings(train)
    train.add_argument(
        "--algorithm", metavar="NAME", help="such as pso, de or ga; by default, auto"
    )
    _add_outcome(train)

    search = command("search", "Evolve the design of a network that gradients train.")
    _add_file(search)
    _add_settings(search)
    _add_outcome(search)

    go_on = command("continue", "Go on from the last state of a run of a named algorithm.")
    go_on.add_argument("earlier", type=Path, metavar="DIR", help="what train or continue wrote")
    _add_file(go_on)
    _add_settings(go_on, only_stops=True)
    _add_outcome(go_on)

    race = command("race", "Compare algorithms on the same splits and number of evaluations.")
    _add_file(race)
    _add_settings(race)
    race.add_argument(
        "--algorithms",
        default="pso,de,ga",
        help="names with commas between, or a JSON list of settings",
    )
    race.add_argument("--seeds", type=int, metavar="N", help="by default 10, or 1 with folds")
    race.add_argument("--folds", type=int, metavar="N", help="cross-validate under each seed")
    race.add_argument("--evaluations", type=int, default=50_000, metavar="N")
    race.add_argument("--json", action="store_true", help="with the score of each run")

    predict = command("predict", "Write a prediction for each row of a file, as CSV.")
    predict.add_argument("model", type=Path, metavar="MODEL.json")
    _add_file(predict, columns=False)
    predict.add_argument(
        "--keep",
        action="append",
        default=[],
        metavar="COLUMN",
        help="copy a column, such as an id, to the output",
    )

    export = command("export", "Write a model as source code.")
    export.add_argument("model", type=Path, metavar="MODEL.json")
    export.add_argument("--language", required=True, help="python, java or javascript")
    export.add_argument("--out", type=Path, metavar="FILE", help="by default, standard output")

    command("settings", "List every setting with its range and default, and the limits.")
    return root


def _add_file(command: argparse.ArgumentParser, *, columns: bool = True) -> None:
    command.add_argument("file", metavar="FILE", help="a table, or - for standard input")
    group = command.add_argument_group("reading the file (each is guessed unless it is given)")
    for name, about in READING_OPTIONS.items():
        group.add_argument(f"--{name.replace('_', '-')}", help=about)
    if columns:
        for flag, form, about in [
            ("--kind", "COLUMN=KIND", "number, category, identifier, text or date"),
            ("--use", "COLUMN", "make an input of a column that was left out"),
            ("--missing", "COLUMN=WORDS", "the column's missing markers, with commas between"),
        ]:
            group.add_argument(flag, action="append", default=[], metavar=form, help=about)


def _add_settings(command: argparse.ArgumentParser, *, only_stops: bool = False) -> None:
    if not only_stops:
        command.add_argument("--target", metavar="COLUMN", help="the column to predict")
        command.add_argument(
            "--ignore", action="append", metavar="COLUMN", help="keep a column from the network"
        )
        command.add_argument("--seed", type=int, metavar="N")
    command.add_argument("--config", type=Path, metavar="SETTINGS.json")
    command.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="one setting, such as stop.max_seconds=30; see evoscope settings",
    )
    command.add_argument("--device", default="cpu", help="cpu, cuda, cuda:1 and so on, or auto")


def _add_outcome(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--test-file", type=Path, metavar="FILE", help="test on this instead of on held-back rows"
    )
    command.add_argument("--out", type=Path, metavar="DIR", required=True)
