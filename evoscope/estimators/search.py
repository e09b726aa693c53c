"""SearchClassifier."""

from collections.abc import Mapping
from typing import Any, Self

from evoscope.estimators.base import TableClassifier
from evoscope.pipeline.searches import fit_search
from evoscope.planning import plan_search
from evoscope.training.stopping import Clock

#: The setting that each parameter stands for.
SETTINGS = {
    "trials": "strategy.trials",
    "generations": "strategy.generations",
    "window": "strategy.window",
    "step_factor": "strategy.step_factor",
    "error": "stop.error",
    "designs": "stop.designs",
    "max_seconds": "stop.max_seconds",
    "max_work": "stop.max_work",
}


class SearchClassifier(TableClassifier):
    """A neural classifier whose design is evolved, and whose weights are trained by gradients.

    `space` narrows or fixes what is searched, as in `{"layers": [1, 3], "optimizer": "adam"}`. The
    other parameters are the search's settings that `evoscope settings` lists.

    After `fit`, `model_` is the `Model`, `best_` its design's entry among all `candidates_`, and
    `n_iter_` their number. `stopped_by_`, `settings_`, `stages_` and `notes_`
    are as in `EvoClassifier`.
    """

    def __init__(
        self,
        space: Mapping[str, Any] | None = None,
        *,
        trials: int = 15,
        generations: int = 35,
        window: int = 5,
        step_factor: float = 1.5,
        error: float | str = "auto",
        designs: int = 1,
        max_seconds: float | None = None,
        max_work: float | str | None = "auto",
        on_missing: str = "median",
        input_transform: str = "standardize",
        validation_fraction: float = 0.15,
        device: str = "cpu",
        random_state: Any = 0,
    ) -> None:
        self.space = space
        self.trials = trials
        self.generations = generations
        self.window = window
        self.step_factor = step_factor
        self.error = error
        self.designs = designs
        self.max_seconds = max_seconds
        self.max_work = max_work
        self.on_missing = on_missing
        self.input_transform = input_transform
        self.validation_fraction = validation_fraction
        self.device = device
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        preparing = Clock()
        table = self._table(X, y)
        plan = plan_search(table, self._settings(table, SETTINGS) | {"space": self.space or {}})
        fitted, search = fit_search(plan, str(self.device), spent=preparing.seconds)
        found = search.as_json()
        self.best_, self.candidates_ = found["best"], found["candidates"]
        return self._keep(fitted, plan)
