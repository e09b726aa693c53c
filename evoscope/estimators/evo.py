"""EvoClassifier."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, Self

from sklearn.utils import check_random_state

from evoscope.estimators.base import TableClassifier
from evoscope.pipeline.devices import find_device
from evoscope.pipeline.fit import fit
from evoscope.pipeline.warm_up import warm_up
from evoscope.planning import plan_run
from evoscope.settings import with_value
from evoscope.training.stopping import Clock

#: The setting that each parameter stands for.
SETTINGS = {
    "hidden": "network.hidden",
    "activation": "network.activation",
    "objective": "fitness.objective",
    "batch_size": "fitness.batch_size",
    "weight_decay": "fitness.weight_decay",
    "on_missing": "data.on_missing",
    "input_transform": "data.transform",
    "validation_fraction": "data.validation_fraction",
    "max_iterations": "stop.max_iterations",
    "max_evaluations": "stop.max_evaluations",
    "max_seconds": "stop.max_seconds",
    "patience": "stop.patience",
    "accuracy": "stop.accuracy",
    "accuracy_of": "stop.accuracy_of",
}


class EvoClassifier(TableClassifier):
    """A neural classifier whose weights are evolved. It holds back no test rows.

    `algorithm` is a name, or a dictionary such as `{"name": "de", "f": 0.6}`. The other parameters
    are the settings that `evoscope settings` lists; `input_transform` is `data.transform`.

    After `fit`, `model_` is the `Model`, `n_iter_` the number of iterations, `stopped_by_` what
    ended them, `settings_` all settings with each "auto" resolved, and `notes_` what was noted.
    """

    def __init__(
        self,
        algorithm: Any = "pso",
        *,
        hidden: Sequence[int] | str = "auto",
        activation: str = "tanh",
        population: int | str = "auto",
        objective: Any = "log_loss",
        batch_size: int | str = "auto",
        weight_decay: float | str = "auto",
        on_missing: str = "median",
        input_transform: str = "standardize",
        validation_fraction: float = 0.15,
        max_iterations: int | str | None = "auto",
        max_evaluations: int | None = None,
        max_seconds: float | None = None,
        patience: int | str | None = "auto",
        accuracy: float | None = None,
        accuracy_of: str = "best",
        device: str = "cpu",
        random_state: Any = 0,
    ) -> None:
        self.algorithm = algorithm
        self.hidden = hidden
        self.activation = activation
        self.population = population
        self.objective = objective
        self.batch_size = batch_size
        self.weight_decay = weight_decay
        self.on_missing = on_missing
        self.input_transform = input_transform
        self.validation_fraction = validation_fraction
        self.max_iterations = max_iterations
        self.max_evaluations = max_evaluations
        self.max_seconds = max_seconds
        self.patience = patience
        self.accuracy = accuracy
        self.accuracy_of = accuracy_of
        self.device = device
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        warm_up()
        clock = Clock(self.max_seconds)
        table = self._table(X, y)
        plan = plan_run(table, self._settings(target=table.names[-1]))
        fitted = fit(plan, find_device(str(self.device)), clock)
        self.model_, self.n_iter_, self.stopped_by_ = (
            fitted.model,
            fitted.iterations,
            fitted.stopped_by,
        )
        self.settings_, self.notes_ = plan.settings, plan.notes
        return self

    def _settings(self, target: str) -> Any:
        seed = self.random_state
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31)
        algorithm = {"name": self.algorithm} if isinstance(self.algorithm, str) else self.algorithm
        data = {"target": target, "test_fraction": 0, "split_seed": seed}
        settings = {"data": data, "algorithm": algorithm, "seed": seed}
        if self.population != "auto":
            settings = with_value(settings, "algorithm.population", self.population)
        for parameter, path in SETTINGS.items():
            settings = with_value(settings, path, getattr(self, parameter))
        return settings
