"""From a table and settings to events, then a Model and its report. Every interface runs this."""

from evoscope.pipeline.run import Result, run_plan, train
from evoscope.pipeline.warm_up import warm_up

__all__ = ["Result", "run_plan", "train", "warm_up"]
