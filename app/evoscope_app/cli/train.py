"""evoscope train"""

import signal
import threading
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from evoscope.errors import counted, quoted
from evoscope.planning import Plan, plan_run
from evoscope.settings import Settings, parse
from evoscope.tables import read_table
from evoscope_app.cli.given import given_reading, given_settings, given_table
from evoscope_app.cli.output import aligned, tell, write


def run(arguments: Namespace) -> None:
    train(arguments, parse(Settings, given_settings(arguments)))


def train(arguments: Namespace, settings: Settings, checkpoint: bytes | None = None) -> None:
    table = given_table(arguments)
    test_table = arguments.test_file and read_table(arguments.test_file, **given_reading(arguments))
    plan = plan_run(table, settings, test_table)
    arguments.out.mkdir(parents=True, exist_ok=True)  # fail now rather than after the run
    tell(plan.notes)

    from evoscope.pipeline import run_plan  # PyTorch loads only once the input is known to be good

    with _interruption() as interrupted, _progress(plan) as on_event:
        result = run_plan(
            plan,
            on_event=on_event,
            cancelled=interrupted.is_set,
            device=arguments.device,
            checkpoint=checkpoint,
        )
    result.save(arguments.out)
    report = result.report
    tell(note for note in report["notes"][len(plan.notes) :] if note != report["verdict"])
    write(
        [
            *_summary(report),
            f"Wrote model.json and report.json in {quoted(str(arguments.out), 300)}.\n",
        ]
    )


@contextmanager
def _interruption() -> Iterator[threading.Event]:
    """The first Ctrl-C stops the run and keeps the best so far. A second one gives up."""
    interrupted = threading.Event()

    def interrupt(*_: object) -> None:
        interrupted.set()
        signal.signal(signal.SIGINT, before)

    before = signal.signal(signal.SIGINT, interrupt)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, before)


@contextmanager
def _progress(plan: Plan) -> Iterator[Any]:
    """A listener that draws a bar, or None where there is no terminal to draw it on."""
    total = plan.settings.stop.max_iterations
    with tqdm(
        total=int(total) if total else None, disable=None, leave=False, unit=" iterations"
    ) as bar:
        first: dict[str, int] = {}  # a continued run does not start at 0

        def show(event: dict[str, Any]) -> None:
            if event["type"] == "frame":
                bar.set_postfix_str(f"best {event['best']:.1%}", refresh=False)
                bar.update(
                    event["iteration"] - first.setdefault("iteration", event["iteration"]) - bar.n
                )
            else:
                bar.set_description_str(event["title"])

        yield None if bar.disable else show


def _summary(report: dict[str, Any]) -> list[str]:
    figures = ["accuracy", "balanced_accuracy", "macro_f1", "log_loss"]
    rows = [
        [part, f"{scores['rows']:,}", *(f"{scores[figure]:.3f}" for figure in figures)]
        for part in ("train", "validation", "test")
        if (scores := report[part])["rows"]
    ]
    return [
        *(f"{stage['title']}.\n" for stage in report["stages"]),
        f"Stopped by {report['stopped_by']} after {counted(report['iterations'], 'iteration')}, "
        f"in {report['seconds']:.1f} s.\n\n",
        *aligned([["", "rows", *figures], *rows]),
        f"\n{report['verdict']}\n",
    ]
