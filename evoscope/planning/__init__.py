"""All that comes before the first iteration, and needs no PyTorch.

A plan that can be made will run, so the server makes one before it queues a job.
"""

from evoscope.planning.plan import Plan, plan_run
from evoscope.planning.prepared import Prepared
from evoscope.planning.rows import Rows
from evoscope.planning.search_plan import SearchPlan, plan_search

__all__ = ["Plan", "Prepared", "Rows", "SearchPlan", "plan_run", "plan_search"]
