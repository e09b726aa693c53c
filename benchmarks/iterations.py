"""Milliseconds an iteration, for Evoscope and its peers. It needs the extra `peers`.

python benchmarks/iterations.py [--others] [--device cuda --members 1024 16384]
"""

import argparse
import importlib
import itertools
import math
import multiprocessing
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack

from workloads import MAIN, OTHERS, stopwatch

PEERS = ["evosax", "evox", "evotorch", "neuroevo"]
TURNS = 5
#: In a contestant's process: for each of its ways, a function that times an iteration.
_stopwatches = []


def get_ready(name, algorithm, workload, device):
    """For each of the contestant's ways: the seconds until its first iterations were done."""
    contestant, compiling = importlib.import_module(f"contestants.with_{name}"), []
    _stopwatches.clear()
    for way in contestant.WAYS if algorithm in contestant.ALGORITHMS else []:
        start = time.perf_counter()
        if iterate := contestant.prepare(algorithm, workload, device, way):
            iterate(2)
            compiling.append(time.perf_counter() - start)
            _stopwatches.append(stopwatch(iterate))
    return compiling


def take_turn():
    return [time_one() for time_one in _stopwatches]


def measure(names, cases, device):
    """By contestant and case: seconds an iteration and to get ready, from the fastest way on.

    Each has a process, so that no other's threads or memory are in the way. They take turns, so
    that a slow spell of the machine falls on all, and the best turn counts.
    """
    figures = {name: {} for name in names}
    with ExitStack() as stack:
        spawn = multiprocessing.get_context("spawn")
        pools = {name: stack.enter_context(ProcessPoolExecutor(1, spawn)) for name in names}
        for case in cases:
            ready = [pools[name].submit(get_ready, name, *case, device).result() for name in names]
            turns = [
                [pools[name].submit(take_turn).result() for name in names] for _ in range(TURNS)
            ]
            for name, compiling, *own in zip(names, ready, *turns, strict=True):
                if compiling:
                    best = map(min, zip(*own, strict=True))
                    figures[name][case] = sorted(zip(best, compiling, strict=True))
    return figures


def cell(ways):
    """A slower way stands in brackets."""
    times = [f"{float(f'{seconds * 1e3:.3g}'):,g}" for seconds, _ in ways]
    return " ".join([*times[:1], *(f"({time})" for time in times[1:])])


def show(figures, algorithms, workloads):
    print(f"| | rows | layers | members | {' | '.join(figures)} | lead |")
    print("| --- | ---: | --- |" + " ---: |" * (len(figures) + 2))
    ours, *peers = figures.values()
    for algorithm in algorithms:
        leads = []
        for case in [(algorithm, workload) for workload in workloads]:
            cells = [cell(each.get(case, [])) for each in figures.values()]
            fastest = min((peer[case][0][0] for peer in peers if case in peer), default=math.nan)
            leads.append(fastest / ours[case][0][0])
            print(f"| {algorithm} | {case[1]} | {' | '.join(cells)} | {leads[-1]:.1f}x |")
        mean = math.exp(statistics.fmean(map(math.log, leads)))
        print(f"| {algorithm} | geometric mean |" + " |" * (len(figures) + 2) + f" {mean:.1f}x |")
    print("\nSeconds to set up, compile and do two iterations, as median and most:")
    for name, cases in figures.items():
        if seconds := [ways[0][1] for ways in cases.values()]:
            print(f"  {name}: {statistics.median(seconds):.2f}, {max(seconds):.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--others", action="store_true", help="shapes far from the usual")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--members", type=int, nargs="+", help="in place of each workload's own")
    parser.add_argument("--algorithms", nargs="+", default=["pso", "de", "ga"])
    parser.add_argument("--peers", nargs="+", default=PEERS, choices=PEERS)
    given = parser.parse_args()
    workloads = [
        workload._replace(members=members)
        for workload in (OTHERS if given.others else MAIN)
        for members in given.members or [workload.members]
    ]
    cases = list(itertools.product(given.algorithms, workloads))
    figures = measure(["evoscope", *given.peers], cases, given.device)
    show(figures, given.algorithms, workloads)


if __name__ == "__main__":
    main()
