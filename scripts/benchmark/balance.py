"""The suites that measure what a second worker gains on a quiet machine, and beside a busy program."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from .lab import OX, Job, Lab, Trial, require, require_same_file
from .table import NOT_MEASURED, at_least, at_most, show_text, show_times

# A sweep of this job takes a millisecond or two, so its workers often wait for each other.
LIFE = Job("life", rows=4000, cols=4000, generations=5000)
TRANSPORTS = ["shm", "pipe"]


@contextmanager
def busy_loops(cpus: list[int], *, pinned: bool) -> Iterator[None]:
    """Runs a busy program for each of `cpus`, as on a shared server."""
    loops = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in cpus]
    try:
        if pinned:
            for loop, cpu in zip(loops, cpus, strict=True):
                os.sched_setaffinity(loop.pid, {cpu})
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


@contextmanager
def only_on(cpus: list[int]) -> Iterator[None]:
    """Keeps this process, and all that it starts, on `cpus`."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cpus)
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def unconnected_halves(lab: Lab, job: Job) -> Trial:
    """A trial of two runs at once, each on half of the rows, which exchange nothing."""
    half = replace(job, rows=job.rows // 2)
    expected = lab.expected(half)

    def trial() -> float:
        outputs = [lab.fresh_path("north"), lab.fresh_path("south")]
        start = time.perf_counter()
        runs = [subprocess.Popen(lab.command(half, output)) for output in outputs]
        exit_codes = [run.wait() for run in runs]
        seconds = time.perf_counter() - start
        require(exit_codes == [0, 0], "two halves")
        for output in outputs:
            require_same_file(output, expected, "two halves")
        return seconds

    return trial


def quiet(lab: Lab) -> None:
    """Measures what two workers lose by waiting for each other."""
    trials = {transport: lab.whole_process(LIFE, f"-p 2 --transport {transport}") for transport in TRANSPORTS}
    trials["halves"] = unconnected_halves(lab, LIFE)
    medians = lab.with_more_rounds(3).medians(trials)
    for transport in TRANSPORTS:
        work = f"Life, two unconnected halves over `-p 2` by {transport}"
        show_times(work, medians["halves"], medians[transport], at_least(0.9))


def shared(lab: Lab) -> None:
    """Compares one worker with two, when a busy program takes half of one CPU. That can gain up to 1.5."""
    cpus = sorted(os.sched_getaffinity(0))[:2]
    if len(cpus) < 2:
        show_text("beside a busy loop on one of two CPUs", NOT_MEASURED)
        return
    for name, job in {"Life": LIFE, "`ox`": OX}.items():
        trials = {
            transport: lab.whole_process(job, f"-p 2 --transport {transport}") for transport in TRANSPORTS
        }
        trials["one"] = lab.whole_process(job, "-p 1")
        with only_on(cpus), busy_loops(cpus[1:], pinned=True):
            medians = lab.with_more_rounds(3).medians(trials)
        for transport in TRANSPORTS:
            work = f"{name} beside a busy loop on one of two CPUs, `-p 1` over `-p 2` by {transport}"
            show_times(work, medians["one"], medians[transport], at_least(1.15))


def crowded(lab: Lab) -> None:
    """Compares 16 workers with 2, on a quiet machine and on a busy one."""
    job = Job("ox", rows=2000, cols=2000, generations=1500)
    trials: dict[str, Trial] = {}
    for transport in TRANSPORTS:
        for count in (2, 16):
            trials[f"{transport} {count}"] = lab.whole_process(job, f"-p {count} --transport {transport}")
    alone = lab.medians(trials)
    with busy_loops(list(os.sched_getaffinity(0)), pinned=False):
        busy = lab.medians(trials)

    for transport in TRANSPORTS:
        work = f"2,000 square by {transport}, `-p 16` over `-p 2`"
        many = f"{transport} 16"
        few = f"{transport} 2"
        show_times(f"{work}, quiet", alone[many], alone[few])
        show_times(f"{work}, beside a busy loop a CPU", busy[many], busy[few], at_most(2.5))
