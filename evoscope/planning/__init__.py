"""All that comes before the first iteration, and needs no PyTorch.

A plan that can be made will run, so the server makes one before it queues a job.
"""

from evoscope.planning.plan import Plan, plan_run
from evoscope.planning.rows import Rows

__all__ = ["Plan", "Rows", "plan_run"]
