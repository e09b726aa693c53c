"""What may follow evolution: refining by gradients, averaging networks, and tuning the decision."""

from evoscope.auto.sequel import stages_after
from evoscope.auto.stage import Stage

__all__ = ["Stage", "stages_after"]
