"""`python -m evoscope_worker`: the process that `evoscope serve` starts, which polls for jobs."""

import argparse
import logging
import os
import signal
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil

_POLL_SECONDS = 0.03
#: How long an orphan has to reach the end of an iteration and hand its job back.
_GRACE_SECONDS = 3


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m evoscope_worker")
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--name", required=True, help="a name that no other worker has")
    parser.add_argument("--parent", type=int, required=True, help="end when this process does")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s worker: %(message)s")
    stopping = threading.Event()
    threading.Thread(target=_end_with, args=(arguments.parent, stopping), daemon=True).start()
    _work(arguments.data_dir, arguments.name, stopping)
    os._exit(0)  # all is stored, and taking PyTorch apart would keep the server waiting for seconds


def _work(data_dir: Path, name: str, stopping: threading.Event) -> None:
    # These take seconds to load, so the parent is being watched by now.
    from evoscope.pipeline import warm_up
    from evoscope_app.store import open_store
    from evoscope_worker.attempt import run_attempt

    warm_up()
    # Until here there was no job to hand back, and a signal ended the process at once.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    with closing(open_store(data_dir)) as store:
        while not stopping.is_set():
            if claim := store.jobs.claim_next(name):
                run_attempt(store, claim, stopping)
            else:
                time.sleep(_POLL_SECONDS)  # not `stopping.wait`, whose lock the handler needs
        store.jobs.release(name, died=False)


def _end_with(parent_id: int, stopping: threading.Event) -> None:
    """A parent that is killed outright sends no signal, so look for it."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_id)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    stopping.set()
    time.sleep(_GRACE_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    main()
