"""The suites that measure what several workers gain, and what they cost."""

import math
import os
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from .lab import OX, OX_COPY, Job, Lab, Trial
from .table import NOT_MEASURED, Target, at_least, at_most, show_rates, show_ratio, show_text, show_times

TRANSPORTS = ["shm", "pipe"]


def workers(lab: Lab) -> None:
    """Compares 1, 2 and 16 workers."""
    medians = lab.medians(
        {
            "one": lab.whole_process(OX, "-p 1"),
            "two": lab.whole_process(OX, "-p 2"),
            "shm": lab.whole_process(OX, "-p 16"),
            "pipe": lab.whole_process(OX, "-p 16 --transport pipe"),
        }
    )
    show_times("`ox` whole process, `-p 1` over `-p 2`", medians["one"], medians["two"], at_least(1.7))
    for transport in TRANSPORTS:
        show_times(f"`-p 16` by {transport}, over `-p 2`", medians[transport], medians["two"], at_most(1.2))


@contextmanager
def busy_loops() -> Iterator[None]:
    """Keeps every CPU busy with another program, as on a shared server."""
    cpus = os.sched_getaffinity(0)
    loops = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in cpus]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


def crowded(lab: Lab) -> None:
    """Compares 16 workers with 2, on a quiet machine and on a busy one."""
    job = Job("ox", rows=2000, cols=2000, generations=1500)
    trials: dict[str, Trial] = {}
    for transport in TRANSPORTS:
        for count in (2, 16):
            trials[f"{transport} {count}"] = lab.whole_process(job, f"-p {count} --transport {transport}")
    quiet = lab.medians(trials)
    with busy_loops():
        busy = lab.medians(trials)

    for transport in TRANSPORTS:
        work = f"2,000 square by {transport}, `-p 16` over `-p 2`"
        many = f"{transport} 16"
        few = f"{transport} 2"
        show_times(f"{work}, quiet", quiet[many], quiet[few])
        show_times(f"{work}, beside a busy loop a CPU", busy[many], busy[few], at_most(2.5))


def thin(lab: Lab) -> None:
    """Measures thin bands, in which the halo rows are a large share of the work."""
    thick_job = replace(OX, edges="wrap")
    # It has as many cell updates as the thick job.
    thin_job = replace(thick_job, rows=1250, generations=800)
    small_job = Job("ox", rows=125, cols=1000, generations=20_000, edges="wrap")
    medians = lab.medians(
        {
            "thin": lab.phase(thin_job, "step", "-p 2"),
            "thick": lab.phase(thick_job, "step", "-p 2"),
            "one": lab.whole_process(small_job, "-p 1"),
            "two": lab.whole_process(small_job, "-p 2"),
        }
    )
    work = "two 625-row bands over two 5,000-row bands, on a torus"
    show_rates(work, thin_job.rate(medians["thin"]), thick_job.rate(medians["thick"]), at_least(0.95))
    work = "125 x 1,000 on a torus, 20,000 generations, `-p 1` over `-p 2`"
    show_times(work, medians["one"], medians["two"], at_least(1.4))


def coordinator_seconds(lab: Lab, worker_count: int) -> float:
    """The CPU time of the coordinator alone, all of which is serial."""
    process = subprocess.Popen(lab.command(OX_COPY, lab.fresh_path(), f"-p {worker_count}"))
    # WNOWAIT leaves the ended process in /proc, where its time can still be read.
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    nanoseconds = int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0])
    process.wait()
    return nanoseconds / 1e9


def project_to(lab: Lab, cores: int, target: Target | None) -> None:
    """Estimates the speed-up on more `cores` than this machine has.

    Each phase is timed on two bands of the height that so many workers would have.
    The grid is a torus, so that both bands have two neighbours.
    """
    phases = ["start", "read", "step", "write"]
    band_rows = math.ceil(OX.rows / cores)
    two_bands = replace(OX, rows=2 * band_rows, edges="wrap")
    trials = {phase: lab.phase(two_bands, phase, "-p 2") for phase in phases}
    trials["coordinator"] = partial(coordinator_seconds, lab, cores)
    trials["one"] = lab.whole_process(OX)
    medians = lab.with_more_rounds(3).medians(trials)

    parts = ["coordinator", *phases]
    projected_seconds = sum(medians[part] for part in parts)
    terms = " + ".join(f"{1000 * medians[part]:.1f} {part}" for part in parts)
    work = f"projected: `-p 1` over `-p {cores}` on {cores} cores"
    figures = f"{1000 * medians['one']:.1f} / ({terms}) ms"
    show_ratio(work, figures, medians["one"] / projected_seconds, target)


def projection(lab: Lab) -> None:
    project_to(lab, cores=16, target=at_least(11))
    project_to(lab, cores=64, target=None)


@dataclass(frozen=True)
class Overhead:
    """Options that slow a run down, and how much of that is acceptable."""

    name: str
    options: str
    target: Target | None


def observers(lab: Lab) -> None:
    """Measures what tracing, counting and the lockstep schedule cost."""
    file = lab.path("observed")
    overheads = [
        Overhead("`--trace`", f"--trace {file}", at_most(1.02)),
        Overhead("`--populations --every 100`", f"--populations {file} --every 100", at_most(1.1)),
        Overhead("`--populations` at every generation", f"--populations {file}", at_most(3)),
        Overhead("`--schedule lockstep`", "--schedule lockstep", target=None),
    ]
    trials = {overhead.name: lab.whole_process(OX, f"-p 2 {overhead.options}") for overhead in overheads}
    trials["plain"] = lab.whole_process(OX, "-p 2")
    medians = lab.with_more_rounds(3).medians(trials)
    for overhead in overheads:
        work = f"{overhead.name}, over a plain `-p 2`"
        show_times(work, medians[overhead.name], medians["plain"], overhead.target)


def empty_processes_seconds(count: int) -> float:
    """The time to start `count` programs that do nothing, and to wait for them."""
    program = shutil.which("true") or "/bin/true"
    start = time.perf_counter()
    pids = [os.posix_spawn(program, [program], {}) for _ in range(count)]
    for pid in pids:
        os.waitpid(pid, 0)
    return time.perf_counter() - start


def startup(lab: Lab) -> None:
    """Measures a job so small that starting the workers is most of it."""
    job = Job("ox", rows=100, cols=100, generations=100)
    trials: dict[str, Trial] = {
        "sim": lab.whole_process(job, "-p 16"),
        "empty": partial(empty_processes_seconds, 16),
    }
    medians = lab.with_more_rounds(10).medians(trials)
    show_times("100 x 100 at `-p 16`, over 16 empty processes", medians["sim"], medians["empty"], at_most(3))


def mpi(lab: Lab) -> None:
    """Compares two MPI ranks with two local workers, and times single halo exchanges."""
    if not lab.tools.mpi_sim:
        show_text("2 MPI ranks, over `-p 2`", NOT_MEASURED)
        return
    mpi_lab = replace(lab, sim=lab.tools.mpi_sim)
    launcher = [*shlex.split(lab.tools.mpirun), "-n", "2"]

    full_run = mpi_lab.whole_process(OX, "--transport mpi", launcher)
    # A grid of one cell takes only the launcher's own time.
    empty_run = mpi_lab.whole_process(Job("ox", rows=1, cols=1, generations=100), "--transport mpi", launcher)
    trials: dict[str, Trial] = {
        "ranks": lambda: full_run() - empty_run(),
        "workers": lab.whole_process(OX, "-p 2"),
    }
    medians = lab.medians(trials)
    work = "2 MPI ranks less `mpirun`'s start, over `-p 2`"
    show_times(work, medians["ranks"], medians["workers"], at_most(1.25))

    # Short rows show the latency, and long rows the bandwidth.
    short_rows = Job("ox", rows=2, cols=64, generations=20_000)
    long_rows = Job("ox", rows=2, cols=1_000_000, generations=200)
    for job in (short_rows, long_rows):
        worker = mpi_lab.report(job, lab.fresh_path(), "--transport mpi", launcher)["workers"][0]
        microseconds = 1e6 * worker["wait_seconds"] / worker["messages"]
        show_text(f"an MPI exchange of {job.cols:,} bytes", f"{microseconds:.1f} us")
