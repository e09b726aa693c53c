"""The fused CPU kernel beside the PyTorch reference, and two runs at once beside one alone.

python benchmarks/fitness.py
"""

import multiprocessing
import time

import numpy as np
import torch

from evoscope import EvoClassifier
from evoscope.compiled.threads import THREADS
from evoscope.compiled.vectors import LANES
from evoscope.fitness import Fitness
from evoscope.fitness.backend import Task
from evoscope.fitness.reference import Reference
from evoscope.network import Shape

WORKLOADS = [
    (150, (4, 8, 3), 64),
    (569, (30, 16, 2), 128),
    (400, (2, 16, 16, 2), 256),
    (1_797, (64, 32, 10), 256),
    (20_000, (16, 64, 32, 26), 128),
    (3_001, (117, 7, 5, 13), 77),
]


def rows_for(rows, sizes):
    random = np.random.default_rng(0)
    return random.normal(size=(rows, sizes[0])), random.integers(sizes[-1], size=rows)


def median_seconds(work, *arguments):
    """Over a second of calls, after one to warm up."""
    work(*arguments)
    times = []
    while len(times) < 5 or sum(times) < 1:
        start = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - start)
    return np.median(times)


def kernel_and_reference():
    print(f"{THREADS} threads, {LANES} floats a register; tanh, log loss.\n")
    print("| rows | layers | members | reference, ms | kernel, ms | ratio |")
    print("| ---: | --- | ---: | ---: | ---: | ---: |")
    for rows, sizes, members in WORKLOADS:
        task = Task(Shape(sizes), *rows_for(rows, sizes), np.ones(sizes[-1]))
        genomes = torch.randn(members, task.shape.genes) * 0.3
        fused, reference = Fitness(task), Fitness(task, backend=Reference)
        torch.testing.assert_close(fused(genomes).cost, reference(genomes).cost, rtol=1e-4, atol=0)
        ours, theirs = median_seconds(fused, genomes), median_seconds(reference, genomes)
        print(
            f"| {rows:,} | {task.shape} | {members} | {theirs * 1e3:.2f} "
            f"| {ours * 1e3:.2f} | {theirs / ours:.1f}x |"
        )


def timed_run(workload, iterations, barrier, results):
    rows, sizes, members = workload
    X, y = rows_for(rows, sizes)
    run = EvoClassifier(
        "pso", hidden=sizes[1:-1], population=members, batch_size="all", max_iterations=2
    )
    run.fit(X, y)
    barrier.wait()
    start = time.perf_counter()
    run.set_params(max_iterations=iterations).fit(X, y)
    results.put(time.perf_counter() - start)


def slowest_of(count, workload, iterations):
    context = multiprocessing.get_context("spawn")
    arguments = workload, iterations, context.Barrier(count), (results := context.Queue())
    processes = [context.Process(target=timed_run, args=arguments) for _ in range(count)]
    for process in processes:
        process.start()
    seconds = [results.get() for _ in processes]
    for process in processes:
        process.join()
    return max(seconds)


def alone_and_together():
    print("\n| PSO run | alone, s | two at once, s | ratio |\n| --- | ---: | ---: | ---: |")
    for workload, iterations in [(WORKLOADS[1], 5_000), (WORKLOADS[3], 500)]:
        alone, together = slowest_of(1, workload, iterations), slowest_of(2, workload, iterations)
        print(
            f"| {Shape(workload[1])}, {iterations:,} iterations "
            f"| {alone:.2f} | {together:.2f} | {together / alone:.2f}x |"
        )


if __name__ == "__main__":
    kernel_and_reference()
    alone_and_together()
