"""Patterns on the infinite plane, beside Golly's QuickLife. Every timed run must give Golly's cells."""

import argparse
import re
import subprocess
import time
from dataclasses import dataclass, replace
from pathlib import Path

from .lab import Lab, Trial, require, show, timed

ACORN = "bo$3bo$2o2b3o!"
LIDKA = "bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!"
GOSPER_GUN = (
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"
)
SOUP_SIDE = 2000
MOST_MEGABYTES = 40


@dataclass(frozen=True)
class Run:
    name: str
    source: Path
    generations: int

    def __str__(self) -> str:
        return f"{self.name} to {self.generations:,}"


def runs_of(rle: Path) -> str:
    """Without the header, as Golly's gives no position, and without the line ends."""
    return re.sub(r"(?m)^[#x].*|\s", "", rle.read_text())


def pattern(lab: Lab, name: str, runs: str) -> Path:
    path = lab.path("plane", f"{name}.rle")
    path.write_text(f"x = 0, y = 0, rule = B3/S23\n{runs}\n")
    return path


def soup(lab: Lab) -> Path:
    walled = lab.vacant("walled.rle")
    size = [f"--rows={SOUP_SIDE}", f"--cols={SOUP_SIDE}"]
    timed([lab.sim, "random", "--rule=life", *size, "--seed=1", "-o", walled])
    return pattern(lab, "soup", re.sub(r"(?m)^[#x].*\n", "", walled.read_text()))


def our_command(lab: Lab, run: Run, output: Path) -> list[str | Path]:
    return [lab.sim, "-q", "-i", run.source, "-o", output, f"-g{run.generations}"]


def golly_command(bgolly: str, run: Run, output: Path) -> list[str | Path]:
    """With `-i`, it takes all the generations in one step, which is its fastest."""
    steps = ["-m", str(run.generations), "-i", str(run.generations)]
    return [bgolly, "-a", "QuickLife", *steps, "-q", "-q", "-o", output, run.source]


def race(lab: Lab, bgolly: str, run: Run) -> dict[str, float]:
    """The whole process's seconds, for `golly` and for `sim`."""
    expected = lab.vacant("golly.rle")

    def ours() -> float:
        output = lab.vacant("ours.rle")
        seconds = timed(our_command(lab, run, output))
        require(runs_of(output) == runs_of(expected), str(run))
        return seconds

    trials: dict[str, Trial] = {"golly": lambda: timed(golly_command(bgolly, run, expected)), "sim": ours}
    return lab.medians(trials)


def peak_megabytes(lab: Lab, run: Run) -> float:
    """As Linux reports it while the process lives. After its end, the figure would include Python's own."""
    peak = 0
    with subprocess.Popen(our_command(lab, run, lab.vacant("ours.rle"))) as process:
        while process.poll() is None:
            if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                peak = int(found[1])
            time.sleep(0.0002)
    return peak * 1024 / 1e6


def plane(lab: Lab, arguments: argparse.Namespace) -> None:
    if not arguments.bgolly:
        show("the plane, beside bgolly", "not measured")
        return
    collection = Path(arguments.bgolly).resolve().parents[1] / "share/golly/Patterns"
    small = [
        Run("Lidka", pattern(lab, "lidka", LIDKA), 29_055),
        Run("acorn", pattern(lab, "acorn", ACORN), 100_000),
        Run("the Gosper gun", pattern(lab, "gun", GOSPER_GUN), 30_000),
    ]
    large = [
        Run("Gosper's breeder", collection / "Life/Breeders/breeder.lif", 10_000),
        Run(f"a {SOUP_SIDE:,} x {SOUP_SIDE:,} soup", soup(lab), 5_000),
    ]
    seconds = {}
    for run in small + large:
        got = race(lab, arguments.bgolly, run)
        seconds[run] = got["sim"]
        times = f"{got['sim']:.3f} / {got['golly']:.3f} s"
        show(f"{run}, over QuickLife", times, got["sim"] / got["golly"], "<= 3")
    for run in small:
        peak = peak_megabytes(lab, run)
        show(f"{run}, memory over {MOST_MEGABYTES} MB", f"{peak:.1f} MB", peak / MOST_MEGABYTES, "<= 1")

    # Acorn has settled long before, and its 13 gliders cost the same in every generation.
    acorn = small[1]
    longer = race(lab, arguments.bgolly, replace(acorn, generations=10 * acorn.generations))["sim"]
    times = f"{longer:.3f} / {seconds[acorn]:.3f} s"
    show("acorn, ten times the generations", times, longer / seconds[acorn], "<= 12")
