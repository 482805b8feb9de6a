"""Golly's other families of rules, against bgolly and against `ox`."""

import argparse
from dataclasses import replace
from pathlib import Path

from compare_with_golly import have_the_same_cells

from .lab import Job, Lab, Trial, require, show, timed

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
SIDE = 2048
HENSEL = Job("B2-a/S12", SIDE, SIDE, 100)
# Each job, and the algorithms of bgolly that can run it.
JOBS = {
    "a Hensel rule": (HENSEL, ["QuickLife", "HashLife"]),
    "WireWorld": (Job(str(FIXTURES / "WireWorld.rule"), SIDE, SIDE, 10), ["RuleLoader"]),
    "Bosco's rule": (Job("R5,C0,M1,S34..58,B34..45,NM", SIDE, SIDE, 100), ["Larger than Life"]),
}


def bgolly_stepping(lab: Lab, bgolly: str, algorithm: str, job: Job) -> Trial:
    """Its time less that for no generations. Its live cells must be ours."""
    start, end = lab.path("golly", job.rule, "start.rle"), lab.path("golly", job.rule, "end.rle")
    timed(lab.command(replace(job, generations=0), start, ""))
    timed(lab.command(job, end, ""))

    def run(generations: int, *more: str | Path) -> float:
        options = ["-a", algorithm, "-s", f"{FIXTURES}/", "-m", str(generations), "-q", "-q"]
        return timed([bgolly, *options, *more, start])

    run(job.generations, "-o", lab.vacant("golly.rle"))
    require(have_the_same_cells(end.read_text(), (lab.folder / "golly.rle").read_text()), job.rule)
    # The timed runs write nothing: a soup takes longer to write than what becomes of it.
    return lambda: run(job.generations) - run(0)


def against_bgolly(lab: Lab, bgolly: str, name: str, job: Job, algorithms: list[str]) -> None:
    trials = {algorithm: bgolly_stepping(lab, bgolly, algorithm, job) for algorithm in algorithms}
    # One run of each finds the best, and spares timing a hopeless one again and again.
    best = min(algorithms, key=lambda algorithm: trials[algorithm]()) if len(trials) > 1 else algorithms[0]
    got = lab.medians({"sim": lab.reported_stepping(job), "bgolly": trials[best]})
    figures = f"{job.rate(got['sim']):.1f} / {job.rate(got['bgolly']):.3f} Gcell/s"
    show(f"{name} stepping, over bgolly's {best}", figures, got["bgolly"] / got["sim"], ">= 10")


def golly_rules(lab: Lab, arguments: argparse.Namespace) -> None:
    for name, (job, algorithms) in JOBS.items():
        if arguments.bgolly:
            against_bgolly(lab, arguments.bgolly, name, job, algorithms)
        else:
            show(f"{name} stepping, over bgolly", "not measured")
    hensel = replace(HENSEL, generations=2000)
    got = lab.medians({"hensel": lab.stepping(hensel), "ox": lab.stepping(replace(hensel, rule="ox"))})
    figures = f"{hensel.rate(got['hensel']):.1f} / {hensel.rate(got['ox']):.1f} Gcell/s"
    show("a Hensel rule stepping, over `ox`", figures, got["ox"] / got["hensel"], ">= 0.25")
