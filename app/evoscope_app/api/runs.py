"""Routes that start, show and stop runs."""

from fastapi import APIRouter

from evoscope_app.api.bodies import StrictJsonRoute
from evoscope_app.api.parameters import Limit, Offset, OwnDatasets, OwnRuns
from evoscope_app.api.plans import RunRequest
from evoscope_app.store.runs import Run, RunEntry

router = APIRouter(tags=["runs"], route_class=StrictJsonRoute)


@router.post("/runs", status_code=202)
def start_run(body: RunRequest, datasets: OwnDatasets, runs: OwnRuns) -> Run:
    """Queue a run. It is planned first, so bad input never becomes a job.

    The websocket `/api/v1/runs/{run_id}/stream?after=SEQ` follows it.
    """
    return runs.add(body.dataset_id, body.plan(datasets).settings, body.test_dataset_id)


@router.get("/runs")
def list_runs(runs: OwnRuns, limit: Limit = 100, offset: Offset = 0) -> list[RunEntry]:
    """Newest first."""
    return runs.newest(limit, offset)


@router.get("/runs/{run_id}")
def get_run(run_id: str, runs: OwnRuns) -> Run:
    return runs.get(run_id)


@router.post("/runs/{run_id}/cancel")
def cancel_run(run_id: str, runs: OwnRuns) -> Run:
    """Stop a run. One that is running ends a moment later, with its best model so far."""
    return runs.cancel(run_id)
