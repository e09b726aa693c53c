"""The settings of a run."""

import functools
import operator
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from evoscope.errors import SettingsError
from evoscope.settings.algorithms import ALGORITHMS, DEFAULT_ALGORITHM, AlgorithmSettings
from evoscope.settings.presets import PRESETS, merged, preset_values
from evoscope.settings.section import Auto, Section, setting

Activation = Literal["tanh", "logistic", "linear", "relu", "elu"]
Objective = Literal["log_loss", "accuracy"]
Transform = Literal["standardize", "min_max", "signed_log", "none"]
Count = Annotated[int, Field(ge=1, le=10**12)]
LARGEST_SEED = 2**32 - 1

if TYPE_CHECKING:
    AnyAlgorithm = AlgorithmSettings
else:
    AnyAlgorithm = Annotated[
        functools.reduce(operator.or_, ALGORITHMS.values()), Field(discriminator="name")
    ]


class DataSettings(Section):
    target: str = setting(..., "Target", "The column to predict.", basic=True)
    ignore: list[str] = setting([], "Ignored columns", "Columns that the network must not see.")
    on_missing: Literal["median", "mean", "drop"] = setting(
        "median",
        "Missing values",
        "Fill a missing number with the median or mean of the training rows, or drop training "
        "rows that have a gap. Other rows then get the median: a prediction is never dropped.",
        basic=True,
    )
    transform: Transform = setting(
        "standardize",
        "Transform",
        "Scale numbers to mean 0 and deviation 1, to the range 0 to 1, by sign(x) log(1 + |x|), "
        "or not at all.",
        basic=True,
    )
    test_fraction: float = setting(
        0.2, "Test share", "Rows that are read once, at the end, to score the model.", ge=0, le=0.9
    )
    validation_fraction: float = setting(
        0.15, "Validation share", "Rows that choose which network is handed over.", ge=0, le=0.9
    )
    split_by: Literal["class", "group", "order"] = setting(
        "class",
        "Split",
        "Hold rows back at random within each class, in whole groups, or from the table's end.",
    )
    group: str | None = setting(
        None, "Group column", "Rows with the same value here, such as a patient's, stay together."
    )
    split_seed: int = setting(
        0, "Split seed", "Decides which rows are held back.", ge=0, le=LARGEST_SEED
    )

    @model_validator(mode="before")
    @classmethod
    def _a_group_column_splits_by_group(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("group") is not None:
            return {"split_by": "group"} | given
        return given

    @model_validator(mode="after")
    def _split_is_possible(self) -> Self:
        held_back = self.test_fraction + self.validation_fraction
        if held_back > 0.95:
            problem = (
                f"Test and validation rows take {held_back:.0%} of the table; leave 5% to train on."
            )
            raise SettingsError({"validation_fraction": problem})
        if (self.split_by == "group") != (self.group is not None):
            raise SettingsError(
                {"group": 'Set a group column and split_by "group" together, or neither.'}
            )
        return self


class NetworkSettings(Section):
    hidden: (
        Annotated[list[Annotated[int, Field(ge=1, le=10**7)]], Field(max_length=1_000)] | Auto
    ) = setting(
        "auto",
        "Hidden layers",
        "The width of each hidden layer. An empty list means none.",
        basic=True,
    )
    activation: Activation = setting(
        "tanh", "Activation", "What each hidden unit applies.", basic=True
    )


class FitnessSettings(Section):
    objective: Objective = setting(
        "log_loss",
        "Objective",
        "What members are ranked by. Log loss rewards every small gain; accuracy is mostly flat.",
        basic=True,
    )
    batch_size: Count | Literal["all", "auto"] = setting(
        "auto", "Batch size", "How many training rows judge the members in one iteration."
    )
    weight_decay: Annotated[float, Field(ge=0, le=1_000)] | Auto = setting(
        "auto",
        "Weight decay",
        "Half of this, times the sum of squared weights, is added to the loss.",
    )


class StopSettings(Section):
    max_iterations: Count | Auto | None = setting(
        "auto", "Iterations", "Stop after this many iterations.", basic=True
    )
    max_evaluations: Count | None = setting(
        None, "Evaluations", "Stop before more than this many networks have been scored."
    )
    max_seconds: Annotated[float, Field(gt=0)] | None = setting(
        None, "Seconds", "Stop after this long. The result then depends on the machine's load."
    )
    patience: Count | Auto | None = setting(
        "auto", "Patience", "Stop after this many iterations with no gain on the validation rows."
    )
    accuracy: Annotated[float, Field(gt=0, le=1)] | None = setting(
        None, "Accuracy K", "Stop at this accuracy on all training rows.", basic=True
    )
    accuracy_of: Literal["best", "worst", "average"] = setting(
        "best", "K is reached by", "Which member must reach that accuracy."
    )

    @model_validator(mode="after")
    def _run_ends(self) -> Self:
        if (
            self.max_iterations is None
            and self.max_evaluations is None
            and self.max_seconds is None
        ):
            problem = "The run might never end. Set max_iterations, max_evaluations or max_seconds."
            raise SettingsError({"max_iterations": problem})
        return self


class Settings(Section):
    data: DataSettings = Field(title="Data")
    network: NetworkSettings = Field(NetworkSettings(), title="Network")
    algorithm: AnyAlgorithm = Field(
        ALGORITHMS[DEFAULT_ALGORITHM](name=DEFAULT_ALGORITHM), title="Algorithm"
    )
    fitness: FitnessSettings = Field(FitnessSettings(), title="Fitness")
    stop: StopSettings = Field(StopSettings(), title="Stop")
    preset: Literal["paper"] | None = setting(
        None,
        "Preset",
        "Start from the NeuroEvo paper's printed method instead of the defaults.",
        basic=True,
    )
    choose_by: Literal["validation", "training"] = setting(
        "validation",
        "Choose the model by",
        "The rows on which the network handed over is the best.",
    )
    refine: Literal[False] = setting(
        False, "Refine", "Whether gradients polish the result. Every run is pure evolution."
    )
    seed: int = setting(
        0, "Seed", "One seed gives one model on one machine.", basic=True, ge=0, le=LARGEST_SEED
    )

    @model_validator(mode="before")
    @classmethod
    def _start_from_the_preset(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        given = merged({"data": {}, "algorithm": {"name": DEFAULT_ALGORITHM}}, given)
        if isinstance(given["algorithm"], str):
            given["algorithm"] = {"name": given["algorithm"]}
        preset, algorithm = given.get("preset"), given["algorithm"]
        if isinstance(preset, str) and preset in PRESETS and isinstance(algorithm, dict):
            return merged(preset_values(preset, str(algorithm["name"])), given)
        return given
