"""What may follow evolution: refining by gradients, averaging networks, and tuning the decision."""

from evoscope.auto.sequel import stages_after

__all__ = ["stages_after"]
