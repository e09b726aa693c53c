"""Train one network by gradients, in compiled code."""

from evoscope.gradient.trainer import Recipe, Trainer

__all__ = ["Recipe", "Trainer"]
