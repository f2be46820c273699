"""What a command costs."""

import os
import resource
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import psutil

ONTOKOM = sys.executable, "-m", "ontokom_kg"


class Cost(NamedTuple):
    seconds: float
    mebibytes: float  # the peak of all its processes together
    output: str = ""
    cpu: float = 0  # seconds of all processors

    def then(self, other: "Cost") -> "Cost":
        return Cost(
            self.seconds + other.seconds, max(self.mebibytes, other.mebibytes), other.output, self.cpu + other.cpu
        )


def _peak(process: subprocess.Popen) -> int:
    peak = 0
    while process.returncode is None:
        with suppress(psutil.Error):
            parent = psutil.Process(process.pid)
            peak = max(peak, sum(each.memory_info().rss for each in (parent, *parent.children(recursive=True))))
        time.sleep(0.1)
    return peak


def timed(*command: object, folder: Path | None = None, **environment: str) -> Cost:
    with TemporaryFile("w+") as out, TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(map(str, command), cwd=folder, env=os.environ | environment, stdout=out, stderr=log)
        with ThreadPoolExecutor(1) as pool:
            peak = pool.submit(_peak, process)
            _, status, usage = os.wait4(process.pid, 0)
            seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        out.seek(0), log.seek(0)
        assert process.returncode == 0, log.read()
        # Samples can miss a short peak. Linux's own count cannot, but it starts at the size of this process.
        counted = usage.ru_maxrss if usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss else 0
        mebibytes = max(peak.result(), counted * 1024) / 2**20
        return Cost(seconds, mebibytes, out.read(), usage.ru_utime + usage.ru_stime)


def call(function, *arguments: object) -> Cost:
    """In a process of its own, so that imports and memory count."""
    script = f"import sys; from {function.__module__} import {function.__name__} as it; print(it(*sys.argv[1:]))"
    return timed(sys.executable, "-c", script, *arguments)
