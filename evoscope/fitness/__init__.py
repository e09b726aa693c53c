"""From a population to its scores.

A back end tallies what each member does on some rows. `Fitness` turns tallies into costs.
"""

from evoscope.fitness.fitness import Fitness, Goal
from evoscope.fitness.scored import Scored

__all__ = ["Fitness", "Goal", "Scored"]
