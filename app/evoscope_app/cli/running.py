"""A run at the terminal: notes, a progress bar, Ctrl+C, and the summary."""

import signal
import threading
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from evoscope.errors import counted, quoted
from evoscope.planning import Prepared
from evoscope_app.cli.output import aligned, tell, write


def run_and_save(
    arguments: Namespace, plan: Prepared, run: Callable[..., Any], total: int | None, unit: str
) -> None:
    arguments.out.mkdir(parents=True, exist_ok=True)  # fail now rather than after the run
    tell(plan.notes)
    with _interruption() as interrupted, _progress(total, unit) as on_event:
        result = run(on_event=on_event, cancelled=interrupted.is_set, device=arguments.device)
    result.save(arguments.out)
    report = result.report
    tell(note for note in report["notes"][len(plan.notes) :] if note != report["verdict"])
    write(
        [
            *_summary(report, unit),
            f"Wrote model.json and report.json in {quoted(str(arguments.out), 300)}.\n",
        ]
    )


@contextmanager
def _interruption() -> Iterator[threading.Event]:
    """The first Ctrl+C stops the run and keeps the best so far. A second one gives up."""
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
def _progress(total: int | None, unit: str) -> Iterator[Any]:
    """A listener that draws a bar, or None where there is no terminal to draw it on."""
    so_far: dict[str, Any] = {}
    with tqdm(total=total, disable=None, leave=False, unit=f" {unit}s") as bar:

        def show(event: dict[str, Any]) -> None:
            if event["type"] == "frame":
                first = so_far.setdefault("first", event["iteration"])  # not 0 in a continued run
                bar.set_postfix_str(f"best {event['best']:.1%}", refresh=False)
                bar.update(event["iteration"] - first - bar.n)
            elif event["type"] == "candidate":
                if event["error"] is not None and not event["stopped_early"]:
                    so_far["error"] = min(so_far.get("error", 1), event["error"])
                    bar.set_postfix_str(f"least error {so_far['error']:.4f}", refresh=False)
                bar.update()
            else:
                bar.set_description_str(event["title"])

        yield None if bar.disable else show


def _summary(report: dict[str, Any], unit: str) -> list[str]:
    figures = ["accuracy", "balanced_accuracy", "macro_f1", "log_loss"]
    rows = [
        [part, f"{scores['rows']:,}", *(f"{scores[figure]:.3f}" for figure in figures)]
        for part in ("train", "validation", "test")
        if (scores := report[part])["rows"]
    ]
    lines = [f"{stage['title']}.\n" for stage in report["stages"]]
    if "search" in report:
        design = report["search"]["best"]["design"]
        lines.append(
            f"Its design: {', '.join(f'{key} {value}' for key, value in design.items())}.\n"
        )
    return [
        *lines,
        f"Stopped by {report['stopped_by']} after {counted(report['iterations'], unit)}, "
        f"in {report['seconds']:.1f} s.\n\n",
        *aligned([["", "rows", *figures], *rows]),
        f"\n{report['verdict']}\n",
    ]
