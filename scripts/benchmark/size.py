"""The suites that measure how memory and time depend on the grid's size and shape."""

import subprocess
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from .lab import OX, Job, Lab, Trial, peak_resident_bytes
from .table import at_least, at_most, show_rates, show_ratio

LARGE_SIDE = 32_000
# A run may use this much memory for each cell under each rule, and this much more for each worker.
BYTES_PER_CELL = {"ox": 0.5, "life": 0.2}
BYTES_PER_WORKER = 8e6
SECONDS_BETWEEN_LOOKS = 0.002


def children_of(pid: int) -> list[int]:
    try:
        listing = Path(f"/proc/{pid}/task/{pid}/children").read_text()
    except OSError:
        # The process has just ended.
        return []
    return [int(child) for child in listing.split()]


def peak_memory(lab: Lab, job: Job, worker_count: int) -> int:
    """The peak resident bytes of the coordinator and of each worker, added up."""
    peaks: dict[int, int] = {}
    with subprocess.Popen(lab.command(job, lab.fresh_path(), f"-p {worker_count}")) as process:
        while process.poll() is None:
            for pid in [process.pid, *children_of(process.pid)]:
                peak = peak_resident_bytes(pid)
                if peak is not None:
                    peaks[pid] = peak
            time.sleep(SECONDS_BETWEEN_LOOKS)
    return sum(peaks.values())


def show_memory(lab: Lab, job: Job, worker_count: int) -> None:
    used = peak_memory(lab, job, worker_count)
    allowed = BYTES_PER_CELL[job.rule] * job.rows * job.cols + BYTES_PER_WORKER * worker_count
    work = f"`{job.rule}` {job.rows:,} square at `-p {worker_count}`, memory over its bound"
    show_ratio(work, f"{used / 1e6:.0f} / {allowed / 1e6:.0f} MB", used / allowed, at_most(1))


def show_slowdown(lab: Lab, small: Job, large: Job, part: str, make_trial: Callable[[Job], Trial]) -> None:
    """Shows how much longer a cell takes in the large job than in the small one."""
    medians = lab.medians({"small": make_trial(small), "large": make_trial(large)})
    small_rate = small.rate(medians["small"])
    large_rate = large.rate(medians["large"])
    work = f"`{small.rule}` time a cell, 32,000 over 10,000, {part}"
    show_ratio(work, f"{large_rate:.1f} and {small_rate:.1f} Gcell/s", small_rate / large_rate, at_most(1.2))


def size(lab: Lab) -> None:
    for rule in BYTES_PER_CELL:
        small = replace(OX, rule=rule)
        large = replace(small, rows=LARGE_SIDE, cols=LARGE_SIDE)
        for job in (small, large):
            for worker_count in (1, 16):
                show_memory(lab, job, worker_count)
        show_slowdown(lab, small, large, "whole process", lab.whole_process)
        show_slowdown(lab, small, large, "stepping by `--report`", lab.reported_stepping)


def narrow(lab: Lab) -> None:
    """Compares tall, narrow grids with a square of as many cells."""
    square = Job("life", rows=4000, cols=4000, generations=400)
    for edges, target in (("dead", at_least(0.5)), ("wrap", None)):
        wide_job = replace(square, edges=edges)
        narrow_job = replace(wide_job, rows=160_000, cols=100)
        medians = lab.medians({"narrow": lab.whole_process(narrow_job), "wide": lab.whole_process(wide_job)})
        work = f"Life on 160,000 x 100 over the square, {edges} edges, whole process"
        show_rates(work, narrow_job.rate(medians["narrow"]), wide_job.rate(medians["wide"]), target)

    allowed = 100e6
    used = peak_memory(lab, Job("life", rows=10_000_000, cols=1, generations=100), worker_count=1)
    work = "Life on 10,000,000 x 1, memory over its bound"
    show_ratio(work, f"{used / 1e6:.0f} / {allowed / 1e6:.0f} MB", used / allowed, at_most(1))
