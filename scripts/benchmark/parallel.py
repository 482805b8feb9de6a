"""The suites that measure what several workers gain, and what they cost."""

import os
import shlex
import shutil
import time
from dataclasses import dataclass, replace
from functools import partial

from .balance import TRANSPORTS
from .lab import OX, Job, Lab, Trial
from .table import NOT_MEASURED, Target, at_least, at_most, show_rates, show_text, show_times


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

    work = "f843529 over now: `ox` 999 x 100 at `-p 16`"
    if lab.tools.release is None:
        show_text(work, NOT_MEASURED)
        return
    course_job = replace(job, rows=999)
    trials = {
        "release": replace(lab, sim=lab.tools.release).whole_process(course_job, "-p 16"),
        "now": lab.whole_process(course_job, "-p 16"),
    }
    medians = lab.with_more_rounds(20).medians(trials)
    show_times(work, medians["release"], medians["now"], at_least(1.6))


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
