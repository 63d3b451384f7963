"""Times whole processes, and prints Markdown tables."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]
# Rounds go on until one of these pairs of a count and a time in seconds is reached.
ENOUGH = [(41, 0.0), (9, 3.0), (1, 20.0)]


class Job(NamedTuple):
    command: Command
    stdin: Path = Path(os.devnull)
    status: int = 0  # any other ends the benchmark, so that a quick failure is never reported as speed


class Cost(NamedTuple):
    ms: float
    mib: float

    def __str__(self) -> str:
        return f"{self.ms:,.1f} ms, {self.mib:,.0f} MiB"


def run_ms(job: Job, prefix: Command = ()) -> float:
    with job.stdin.open("rb") as stdin:
        start = time.perf_counter()
        status = subprocess.run([*prefix, *job.command], stdin=stdin, stdout=subprocess.DEVNULL,
                                stderr=subprocess.DEVNULL).returncode
        ms = (time.perf_counter() - start) * 1000
    if status != job.status:
        raise SystemExit(f"exit status {status} from: {' '.join(map(str, job.command[:12]))}")
    return ms


def peak_mib(job: Job) -> float:
    # A child of this process would start with this process's own peak.
    with tempfile.NamedTemporaryFile("r") as report:
        run_ms(job, ["/usr/bin/time", "--quiet", "--format=%M", f"--output={report.name}"])
        return int(report.read()) / 1024


def costs(*jobs: Job) -> list[Cost]:
    """The jobs take turns, so that a busy moment falls on all. Measuring memory first also warms the page cache."""
    peaks = [peak_mib(job) for job in jobs]
    rounds: list[list[float]] = []
    start = time.monotonic()
    while not any(len(rounds) >= count and time.monotonic() - start >= seconds for count, seconds in ENOUGH):
        rounds.append([run_ms(job) for job in jobs])
    return [Cost(statistics.median(times), peak) for times, peak in zip(zip(*rounds), peaks)]


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, row))} |")
    print(flush=True)
