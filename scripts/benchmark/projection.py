"""The suites on `sim scale --predict`: how near it comes, and what it says of many cores."""

import json
import os
import statistics
import subprocess
from dataclasses import replace
from typing import Any

from .lab import OX, Command, Job, Lab
from .table import NOT_MEASURED, Target, at_least, at_most, show_ratio, show_text

PARTS = ["startup", "read", "step", "write", "coordinator"]

# Each has a name, and further options for sim.
JOBS_TO_PREDICT = [
    ("`ox`, 10,000 x 10,000", OX, ""),
    ("`ox`, 1,000 x 1,000", replace(OX, rows=1000, cols=1000), ""),
    ("`ox`, 200 x 100,000", replace(OX, rows=200, cols=100_000, generations=400), ""),
    ("`ox`, 4,000 x 4,000 in lockstep", replace(OX, rows=4000, cols=4000), "--schedule lockstep"),
    ("`ox`, a 125 x 1,000 torus", Job("ox", rows=125, cols=1000, generations=20_000, edges="wrap"), ""),
    ("Life, 8,192 x 8,192", Job("life", rows=8192, cols=8192, generations=1000), ""),
    ("Life, 160,000 x 100", Job("life", rows=160_000, cols=100, generations=2000), ""),
    ("a 5x5 rule, 3,000 x 3,000", Job("cs3361-spring2026", rows=3000, cols=3000, generations=200), ""),
    ("Brian's Brain, 3,000 x 3,000", Job("B2/S/3", rows=3000, cols=3000, generations=2000), ""),
    ("Life, 4,000 x 4,000, as RLE", Job("life", rows=4000, cols=4000, generations=1000, suffix=".rle"), ""),
]


def scale(lab: Lab, job: Job, options: str, cpus: set[int] | None = None) -> Any:
    """Runs `sim scale` on `job`, perhaps on only some `cpus`, and returns the settings of its JSON."""
    command: Command = [
        lab.sim,
        "scale",
        "-q",
        "-i",
        lab.grid(job),
        "--rule",
        job.rule,
        f"-g{job.generations}",
    ]
    if job.edges:
        command += ["--edges", job.edges]
    command += [*options.split(), "--workdir", lab.folder, "--json", "-"]
    if cpus is not None:
        command = ["taskset", "-c", ",".join(str(cpu) for cpu in cpus), *command]
    return json.loads(subprocess.check_output(command))["settings"]


def compare_with_real_run(lab: Lab, name: str, job: Job, options: str, cpu: int) -> None:
    def speed_up(counts: str, cpus: set[int] | None) -> float:
        return float(scale(lab, job, f"{options} {counts} --runs 3", cpus)[1]["whole"]["speedup"])

    medians = lab.medians(
        {
            "predicted": lambda: speed_up("-p 1 --predict 2", {cpu}),
            "real": lambda: speed_up("-p 2", None),
        }
    )
    figures = f"{medians['predicted']:.2f} predicted, {medians['real']:.2f} real"
    error = abs(medians["predicted"] / medians["real"] - 1)
    show_ratio(f"error of two cores' speed-up, predicted on one: {name}", figures, error, at_most(0.2))


def prediction(lab: Lab) -> None:
    cpus = os.sched_getaffinity(0)
    if len(cpus) < 2:
        show_text("error of two cores' speed-up, predicted on one", NOT_MEASURED)
        return
    for name, job, options in JOBS_TO_PREDICT:
        compare_with_real_run(lab, name, job, options, min(cpus))


def show_speed_up(lab: Lab, name: str, job: Job, cores: int, target: Target | None) -> None:
    one, predicted = scale(lab, job, f"-p 1 --predict {cores} --runs {3 * lab.rounds}")
    terms = []
    for part in PARTS:
        seconds = statistics.median(run["parts"][part] for run in predicted["runs"])
        terms.append(f"{1000 * seconds:.1f} {part}")
    work = f"projected: {name}, `-p 1` over `-p {cores}` on {cores} cores"
    times = f"{1000 * one['whole']['median']:.1f} / {1000 * predicted['whole']['median']:.1f} ms"
    show_ratio(work, f"{times} ({' + '.join(terms)})", predicted["whole"]["speedup"], target)


def job_of_a_second(lab: Lab) -> Job:
    """The `ox` job, with as many generations as make it last a second on one core."""
    medians = lab.medians({"whole": lab.whole_process(OX), "step": lab.reported_stepping(OX)})
    seconds_for_stepping = max(1 - (medians["whole"] - medians["step"]), 0.5)
    return replace(OX, generations=round(OX.generations * seconds_for_stepping / medians["step"]))


def projection(lab: Lab) -> None:
    show_speed_up(lab, "`ox`", OX, cores=16, target=at_least(11))
    show_speed_up(lab, "`ox`", OX, cores=64, target=None)
    show_speed_up(lab, "`ox` for a second", job_of_a_second(lab), cores=16, target=at_least(14))
