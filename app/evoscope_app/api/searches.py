"""Routes that set up and start a design search. From then on it is a run like any other."""

from fastapi import APIRouter

from evoscope.planning import SearchPlan, plan_search
from evoscope.settings.search import SearchSettings
from evoscope_app.api.bodies import GivenSearchSettings, StrictJsonRoute
from evoscope_app.api.parameters import OwnDatasets, OwnRuns
from evoscope_app.api.plans import DataRequest, PreparedSummary
from evoscope_app.store.datasets import Datasets
from evoscope_app.store.runs import Run

router = APIRouter(tags=["searches"], route_class=StrictJsonRoute)


class SearchRequest(DataRequest):
    settings: GivenSearchSettings

    def plan(self, datasets: Datasets) -> SearchPlan:
        return self.planned(plan_search, self.settings, datasets)


class SearchPlanSummary(PreparedSummary):
    settings: SearchSettings


@router.post("/searches/plans")
def make_search_plan(body: SearchRequest, datasets: OwnDatasets) -> SearchPlanSummary:
    """Check and resolve a search's settings, and start nothing."""
    return SearchPlanSummary.of(body.plan(datasets))


@router.post("/searches", status_code=202)
def start_search(body: SearchRequest, datasets: OwnDatasets, runs: OwnRuns) -> Run:
    """Queue a run of the kind `search`."""
    return runs.add(body.dataset_id, body.plan(datasets).settings, body.test_dataset_id)
