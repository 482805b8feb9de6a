"""The suite that estimates runs on more cores than this machine has, from their parts."""

import math
import os
import subprocess
from dataclasses import replace
from functools import partial
from pathlib import Path

from .lab import OX, Job, Lab, Trial
from .table import NOT_MEASURED, Target, at_least, at_most, show_ratio, show_text, show_times

PHASES = ["start", "read", "step", "write"]
PARTS = ["coordinator", *PHASES]


def coordinator_seconds(lab: Lab, job: Job, worker_count: int) -> float:
    """The CPU time of the coordinator alone, all of which is serial. It doesn't grow with the generations."""
    process = subprocess.Popen(
        lab.command(replace(job, generations=0), lab.fresh_path(), f"-p {worker_count}")
    )
    # WNOWAIT leaves the ended process in /proc, where its time can still be read.
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    nanoseconds = int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0])
    process.wait()
    return nanoseconds / 1e9


def trials_of_parts(lab: Lab, job: Job, cores: int) -> dict[str, Trial]:
    """Each phase is timed on two bands of the height that so many workers would have.

    The grid is a torus, so that both bands have two neighbours.
    """
    two_bands = replace(job, rows=2 * math.ceil(job.rows / cores), edges="wrap")
    trials = {phase: lab.phase(two_bands, phase, "-p 2") for phase in PHASES}
    trials["coordinator"] = partial(coordinator_seconds, lab, job, cores)
    return trials


def show_speed_up(lab: Lab, name: str, job: Job, cores: int, target: Target | None) -> None:
    trials = trials_of_parts(lab, job, cores)
    trials["one"] = lab.whole_process(job)
    medians = lab.with_more_rounds(3).medians(trials)

    terms = " + ".join(f"{1000 * medians[part]:.1f} {part}" for part in PARTS)
    work = f"projected: {name}, `-p 1` over `-p {cores}` on {cores} cores"
    figures = f"{1000 * medians['one']:.1f} / ({terms}) ms"
    show_ratio(work, figures, medians["one"] / sum(medians[part] for part in PARTS), target)


def compare_with_release(lab: Lab, cores: int, target: Target | None) -> None:
    work = f"projected: `ox` on {cores} cores, now over f843529"
    if lab.tools.release is None:
        show_text(work, NOT_MEASURED)
        return
    trials: dict[str, Trial] = {}
    for name, sim in {"now": lab.sim, "release": lab.tools.release}.items():
        for part, trial in trials_of_parts(replace(lab, sim=sim), OX, cores).items():
            trials[f"{name} {part}"] = trial
    medians = lab.with_more_rounds(3).medians(trials)

    now = sum(medians[f"now {part}"] for part in PARTS)
    release = sum(medians[f"release {part}"] for part in PARTS)
    show_times(work, now, release, target)
    work = f"the coordinator's CPU time at `-p {cores}`, now over f843529"
    show_times(work, medians["now coordinator"], medians["release coordinator"])


def job_of_a_second(lab: Lab) -> Job:
    """The `ox` job, with as many generations as make it last a second on one core."""
    medians = lab.medians({"whole": lab.whole_process(OX), "step": lab.reported_stepping(OX)})
    seconds_for_stepping = max(1 - (medians["whole"] - medians["step"]), 0.5)
    return replace(OX, generations=round(OX.generations * seconds_for_stepping / medians["step"]))


def projection(lab: Lab) -> None:
    show_speed_up(lab, "`ox`", OX, cores=16, target=at_least(11))
    show_speed_up(lab, "`ox`", OX, cores=64, target=None)
    show_speed_up(lab, "`ox` for a second", job_of_a_second(lab), cores=16, target=at_least(14))
    compare_with_release(lab, cores=16, target=at_most(0.5))
    compare_with_release(lab, cores=64, target=None)
