"""Run a native parser in a process of its own.

A small file can make calamine or Arrow take any amount of memory or time, or abort. Here that costs
only the one reading. The scripts in this folder import nothing of Evoscope, so that they start at
once. Each first tells its process's id. A message is a line of JSON.
"""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, cast

import psutil

from evoscope.limits import MEGABYTE, Limits, limits
from evoscope.tables.formats.archives import check_unpacked


class Parser:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self._input, self.output = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        self.bytes_taken, self.seconds_taken = 0, 0.0

    def say(self, message: object, data: bytes = b"") -> None:
        self._input.writelines([json.dumps(message).encode(), b"\n", data])
        self._input.flush()

    def hear(self) -> Any:
        return json.loads(self.output.readline())

    def watch(self, process: psutil.Process, bytes_at_start: int, most: Limits) -> None:
        """CPU time counts, so neither a busy machine nor a slow listener uses the seconds up."""
        most_bytes = most.unpacked_mb * MEGABYTE
        with suppress(psutil.Error):
            while self.bytes_taken <= most_bytes and self.seconds_taken <= most.parsing_seconds:
                time.sleep(0.01)
                self.bytes_taken = process.memory_info().rss - bytes_at_start
                times = process.cpu_times()
                self.seconds_taken = times.user + times.system
            process.kill()


@contextmanager
def parser(script: str, stdin: int | IO[bytes] = subprocess.PIPE) -> Iterator[Parser]:
    """A running script, which is stopped once it takes more memory or time than a file may."""
    with subprocess.Popen(
        [sys.executable, "-P", "-S", Path(__file__).with_name(script)],
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
    ) as started:
        running = Parser(started)
        try:
            # On Windows, the process that was started may be only a launcher.
            with suppress(psutil.Error):  # it has ended already
                process = psutil.Process(running.hear())
                bounds = process.memory_info().rss, limits()
                threading.Thread(target=running.watch, args=[process, *bounds], daemon=True).start()
            yield running
        except Exception:
            check_unpacked(running.bytes_taken)
            limits().check("parsing_seconds", running.seconds_taken, "Parsing the file takes")
            raise
        finally:
            started.kill()
            if started.stdin:
                with suppress(OSError):  # or what it never read would hide the cause
                    started.stdin.close()
