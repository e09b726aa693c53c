"""One attempt at a claimed job, from the stored table to the stored result."""

import logging
import threading

from sqlalchemy.exc import DBAPIError

from evoscope.errors import EvoscopeError
from evoscope.pipeline import run_plan
from evoscope.planning import Plan, plan_run
from evoscope_app.store import Store, storage_fault
from evoscope_app.store.jobs import Claim, ClaimLostError
from evoscope_worker.lease import Lease, StoppingError

logger = logging.getLogger(__name__)


def run_attempt(store: Store, claim: Claim, stopping: threading.Event) -> None:
    """Finish or fail the job. If `stopping` is set first, it is left for the caller to release."""
    try:
        _finish_or_fail(store, claim, stopping)
    except ClaimLostError:
        logger.warning("Run %s was taken from this worker, which had fallen silent.", claim.run_id)


def _finish_or_fail(store: Store, claim: Claim, stopping: threading.Event) -> None:
    try:
        with Lease(store.jobs, claim, stopping) as lease:
            plan = _plan(store, claim)
            result = run_plan(plan, on_event=lease.record, cancelled=lease.cancelled)
        store.jobs.finish(claim, result.model, result.report)
    except StoppingError:
        pass
    except ClaimLostError:
        raise
    except Exception as error:
        logger.exception("Run %s failed.", claim.run_id)
        store.jobs.fail(claim, describe_failure(error))


def _plan(store: Store, claim: Claim) -> Plan:
    run, datasets = store.runs(claim.owner).get(claim.run_id), store.datasets(claim.owner)
    test_table = datasets.table(run.test_dataset_id) if run.test_dataset_id else None
    return plan_run(datasets.table(run.dataset_id), run.settings, test_table)


def describe_failure(error: Exception) -> str:
    """The cause, for the run's owner. Others' messages may hold paths, so they stay in the log."""
    if isinstance(error, EvoscopeError):
        return str(error)
    # PyTorch reports a failed allocation on the CPU as a plain RuntimeError.
    if isinstance(error, MemoryError) or "DefaultCPUAllocator" in str(error):
        return "The worker ran out of memory. Use a smaller population, network or table."
    if isinstance(error, OSError | DBAPIError):
        return f"The worker's storage failed: {storage_fault(error)}."
    return f"The run met an unexpected {type(error).__name__}. The server's log has the details."
