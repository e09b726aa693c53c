"""Routes for setting a run up: which settings there are, and what some would come to."""

from typing import Any, Self

from fastapi import APIRouter
from pydantic import BaseModel

from evoscope.errors import EvoscopeError, SettingsError
from evoscope.export import LANGUAGES
from evoscope.planning import Plan, plan_run
from evoscope.settings import ReadingSettings, Settings
from evoscope.settings.options import Group, Option, options, run_groups
from evoscope.settings.presets import PRESETS, preset_values
from evoscope.settings.reading import ColumnSettings
from evoscope.settings.registry import DEFAULT_ALGORITHM, algorithms
from evoscope_app.api.bodies import Body, GivenSettings, StrictJsonRoute
from evoscope_app.api.parameters import OwnDatasets
from evoscope_app.api.refusals import invalid
from evoscope_app.store.datasets import Datasets

router = APIRouter(tags=["plans"], route_class=StrictJsonRoute)


class RunRequest(Body):
    dataset_id: str
    settings: GivenSettings
    test_dataset_id: str | None = None

    def plan(self, datasets: Datasets) -> Plan:
        table = datasets.table(self.dataset_id)
        test_table = None if self.test_dataset_id is None else datasets.table(self.test_dataset_id)
        try:
            return plan_run(table, self.settings, test_table)
        except SettingsError as error:
            if problem := error.problems.get("test_table"):
                raise invalid(EvoscopeError(problem), "body", "test_dataset_id") from None
            raise invalid(error, "body", "settings") from None


class RowCounts(BaseModel):
    train: int
    validation: int
    test: int


class PlanSummary(BaseModel):
    settings: Settings
    #: The width of each layer, from the inputs to the classes.
    sizes: list[int]
    weights: int
    classes: list[str]
    features: list[str]
    rows: RowCounts
    #: An estimate, in bytes.
    memory: int
    notes: list[str]

    @classmethod
    def of(cls, plan: Plan) -> Self:
        return cls(
            settings=plan.settings,
            sizes=list(plan.shape.sizes),
            weights=plan.shape.genes,
            classes=plan.classes,
            features=[feature.name for feature in plan.features],
            rows=RowCounts(
                train=len(plan.train), validation=len(plan.validation), test=len(plan.test)
            ),
            memory=plan.memory,
            notes=plan.notes,
        )


class LanguageEntry(BaseModel):
    name: str
    title: str
    file_name: str


class Catalogue(BaseModel):
    groups: list[Group]
    #: The settings that each preset stands for, under each algorithm.
    presets: dict[str, dict[str, dict[str, Any]]]
    default_algorithm: str
    reading: list[Option]
    column: list[Option]
    languages: list[LanguageEntry]


@router.post("/plans")
def make_plan(body: RunRequest, datasets: OwnDatasets) -> PlanSummary:
    """Check and resolve a run's settings, and start nothing."""
    return PlanSummary.of(body.plan(datasets))


@router.get("/settings")
def describe_settings() -> Catalogue:
    """Every setting with its default, range and help, from which a form can be built."""
    return Catalogue(
        groups=run_groups(),
        presets={
            preset: {algorithm: preset_values(preset, algorithm) for algorithm in algorithms()}
            for preset in PRESETS
        },
        default_algorithm=DEFAULT_ALGORITHM,
        reading=options(ReadingSettings),
        column=options(ColumnSettings),
        languages=[LanguageEntry(name=name, **vars(each)) for name, each in LANGUAGES.items()],
    )
