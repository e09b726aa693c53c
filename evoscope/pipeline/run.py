"""A whole run."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evoscope.model import Model
from evoscope.pipeline.devices import find_device
from evoscope.pipeline.fit import fit
from evoscope.pipeline.report import make_report
from evoscope.pipeline.warm_up import warm_up
from evoscope.planning import Plan, plan_run
from evoscope.settings import Settings
from evoscope.tables import Table, read_table
from evoscope.training.frames import Listener
from evoscope.training.stopping import Clock


@dataclass(frozen=True)
class Result:
    model: Model
    report: dict[str, Any]

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write `model.json` and `report.json`."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        self.model.save(Path(folder, "model.json"))
        text = json.dumps(self.report, indent=2, ensure_ascii=False)
        Path(folder, "report.json").write_text(text + "\n", encoding="utf-8")


def train(
    data: Any, settings: Settings | dict[str, Any], *, test: Any = None, device: str = "cpu"
) -> Result:
    """Train as the command line does. `data` and `test` are tables, or what `read_table` takes."""
    table, test_table = (
        d if d is None or isinstance(d, Table) else read_table(d) for d in (data, test)
    )
    assert table is not None
    return run_plan(plan_run(table, settings, test_table), device=device)


def run_plan(
    plan: Plan,
    *,
    on_event: Listener | None = None,
    cancelled: Callable[[], bool] | None = None,
    device: str = "cpu",
) -> Result:
    """Run to a stop, or until `cancelled` says so. Either way the model is the best so far."""
    warm_up()
    fitted = fit(
        plan, find_device(device), Clock(plan.settings.stop.max_seconds, cancelled), on_event
    )
    report = make_report(plan, fitted)
    return Result(
        fitted.model.model_copy(update={"test_accuracy": report["test"]["accuracy"]}), report
    )
