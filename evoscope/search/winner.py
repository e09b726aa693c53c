"""From the best candidate to the model."""

import numpy as np

from evoscope.compiled.threads import side_by_side
from evoscope.errors import EvoscopeError, counted
from evoscope.search.candidate import Candidate
from evoscope.search.judging import Judge
from evoscope.training.material import Fold
from evoscope.training.pupil import Pupil
from evoscope.training.stage import Stage
from evoscope.training.stopping import Clock

#: The winner is refitted this many times, since one start can stall where the folds' did not.
_REFITS = 2


def seconds_to_refit(best: Candidate) -> float:
    """With room to spare, and on one core."""
    return 1.5 * _REFITS * best.seconds / len(best.errors)


def winner_stages(best: Candidate, among: int, judge: Judge, clock: Clock) -> list[Stage]:
    """The best candidate's own network, then its refit if that is finished and sound."""
    if best.genome is None or not np.isfinite(best.genome).all():
        raise EvoscopeError(
            "Every design diverged. Allow a lower learning rate, or scale the numbers."
        )
    design, rows = judge.design(best), np.arange(len(judge.material.labels))
    title = (
        f"Chose {design.shape} from {counted(among, 'candidate')}, with an error of "
        f"{best.error:.4f} on {counted(len(best.errors), 'fold')}"
    )
    found = Stage(title, design.shape, best.genome, weight_decay=0)
    steps, learnt = best.blueprint.steps(len(rows)), Fold(rows, rows[:: len(rows) // 5_000 + 1])

    def refit(start: int) -> tuple[float, Pupil]:
        pupil = Pupil(judge.material, design, rows, (0, start))
        pupil.learn_until(steps, clock)
        return judge.error(design, pupil, learnt), pupil

    error, pupil = min(side_by_side(refit, range(_REFITS)), key=lambda pair: pair[0])
    # On rows that it has learnt, a sound refit does not much worse than the folds did on others.
    if pupil.trainer.steps < steps or error > 1.5 * best.error + 0.01:
        return [found]
    title = "Refitted it on all rows but the test rows"
    return [found, Stage(title, design.shape, pupil.trainer.average, weight_decay=0, refitted=True)]
