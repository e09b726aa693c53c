"""The two-spirals result of Kocherovsky and Chung's poster, which reports 98.1% on its test points.

    python benchmarks/poster.py [--seeds 10]

Each seed draws 400 training points and 1,000 fresh test points, and searches with the defaults.
"""

import argparse
import time

import numpy as np

from evoscope import SearchClassifier
from evoscope.pipeline import warm_up
from evoscope.tables.examples import two_spirals

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    warm_up()
    results = []
    for seed in range(parser.parse_args().seeds):
        start = time.perf_counter()
        search = SearchClassifier(random_state=seed).fit(*two_spirals(400, seed))
        seconds = time.perf_counter() - start
        accuracy, best = search.score(*two_spirals(1_000, 1_000 + seed)), search.best_
        results.append((accuracy, seconds))
        print(
            f"seed {seed}: {accuracy:.1%} in {seconds:.1f} s; error {best['error']:.4f}, "
            f"stopped by {search.stopped_by_} after {search.n_iter_} candidates;",
            *best["design"].values(),
            flush=True,
        )
    print("median: {:.2%} in {:.1f} s".format(*np.median(results, axis=0)))
