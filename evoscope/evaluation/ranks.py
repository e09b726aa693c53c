"""Whether some methods really differ, from their scores on the same splits (Demšar, 2006)."""

from typing import NamedTuple

import numpy as np

from evoscope.arrays import Doubles


class Ranking(NamedTuple):
    #: 1 is the best.
    mean_ranks: Doubles
    test: str
    p_value: float
    #: For each method, Wilcoxon's test against the best ranked, with Holm's correction.
    p_against_best: list[float | None]


def rank(scores: Doubles) -> Ranking:
    """`scores` has a row for each method and a column for each split. Higher is better."""
    from scipy import stats  # slow to load, and only a race needs it

    mean_ranks = stats.rankdata(-scores, axis=0).mean(axis=1)
    best = int(mean_ranks.argmin())
    others = [method for method in range(len(scores)) if method != best]
    pairwise = _holm(np.array([_wilcoxon(scores[best] - scores[method]) for method in others]))
    against_best: list[float | None] = [*pairwise[:best].tolist(), None, *pairwise[best:].tolist()]
    if len(scores) == 2:
        return Ranking(mean_ranks, "Wilcoxon signed-rank", float(pairwise[0]), against_best)
    all_tied = not np.ptp(scores, axis=0).any()
    p_value = 1.0 if all_tied else float(stats.friedmanchisquare(*scores).pvalue)
    return Ranking(mean_ranks, "Friedman", p_value, against_best)


def _wilcoxon(differences: Doubles) -> float:
    from scipy import stats

    differences = differences.round(12)  # so that equal differences tie
    return float(stats.wilcoxon(differences).pvalue) if np.count_nonzero(differences) > 1 else 1.0


def _holm(p_values: Doubles) -> Doubles:
    order = p_values.argsort()
    corrected = np.empty_like(p_values)
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return corrected.clip(max=1)
