"""What Evoscope costs besides its iterations: starting, compiling, serving, and memory.

python benchmarks/overheads.py
"""

import functools
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx
import psutil
from serving import server
from websockets.sync.client import connect
from workloads import MAIN, Workload, seconds_of

from evoscope import read_table
from evoscope.pipeline import run_plan, warm_up
from evoscope.planning import plan_run
from evoscope.tables.examples import EXAMPLES

EVOSCOPE = ["-m", "evoscope_app.cli"]


def command(*words, repeats=5, **env):
    def run():
        subprocess.run(
            [sys.executable, *words], env=os.environ | env, check=True, stdout=subprocess.DEVNULL
        )

    return statistics.median(seconds_of(run) for _ in range(repeats))


def starting(folder):
    (iris := folder / "iris.csv").write_bytes(EXAMPLES["iris"].csv())
    train = [*EVOSCOPE, "train", iris, "--target=species", f"--out={folder / 'run'}"]
    first = command(*train, repeats=1, NUMBA_CACHE_DIR=str(folder))
    later = command(*train, NUMBA_CACHE_DIR=str(folder))
    imports = command("-c", "import torch, sklearn")
    print(f"evoscope --help: {command(*EVOSCOPE, '--help'):.2f} s")
    print(f"import torch, sklearn: {imports:.2f} s")
    print(f"evoscope train on iris: {later:.2f} s, {later / imports:.2f}x the imports")
    print(f"compiling, in the first run ever: {first - later:.1f} s")


@functools.cache
def table(workload):
    return read_table(workload.csv())


def in_python(workload, settings, **options):
    return run_plan(plan_run(table(workload), settings), **options)


def serving(api, workload):
    """A run of about six seconds, from the request until a viewer has parsed the last event."""
    trials = [in_python(workload, workload.settings("pso", None, max_seconds=1)) for _ in range(3)]
    settings = workload.settings("pso", 6 * max(trial.report["iterations"] for trial in trials))
    dataset = api.post("/datasets", files={"file": workload.csv()}).json()["id"]

    def watched():
        run = api.post("/runs", json={"dataset_id": dataset, "settings": settings}).json()["id"]
        with connect(f"ws{str(api.base_url)[4:]}runs/{run}/stream", proxy=None) as socket:
            for message in socket:
                events = json.loads(message)
        assert events[-1]["status"] == "succeeded"

    pairs = [(seconds_of(in_python, workload, settings), seconds_of(watched)) for _ in range(5)]
    alone, served = map(statistics.median, zip(*pairs, strict=True))
    print(f"| {workload} | {alone:.2f} | {served:.2f} | {served / alone - 1:+.0%} |", flush=True)


def megabytes(workload, iterations):
    """The process's memory at each frame of a watched run, above what it had before."""
    table(workload)
    process, sizes = psutil.Process(), {}
    before = process.memory_info().rss

    def note(event):
        sizes[event.get("iteration")] = (process.memory_info().rss - before) / 1e6

    in_python(workload, workload.settings("pso", iterations), on_event=note)
    return sizes


def memory():
    sizes = megabytes(MAIN[0], 100_000)
    print(f"MB at iterations 1,000 and 100,000: {sizes[1_000]:.1f} and {sizes[100_000]:.1f}")
    large = Workload(100_000, (4, 8, 3), 10_000)
    print(f"MB for 100,000 rows and 10,000 members: {max(megabytes(large, 2).values()):.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        starting(Path(folder))
    warm_up()
    memory()
    print("\n| rows | layers | members | Python, s | server, s | longer by |")
    print("| ---: | --- | ---: | ---: | ---: | ---: |")
    with server() as url, httpx.Client(base_url=f"{url}/api/v1", trust_env=False) as api:
        for workload in MAIN:
            serving(api, workload)
