"""The suite that compares patterns on the infinite plane with Golly's QuickLife."""

import re
import subprocess
import time
from dataclasses import dataclass, replace
from pathlib import Path

from .lab import Command, Lab, peak_resident_bytes, require, timed
from .table import NOT_MEASURED, Target, at_most, show_ratio, show_text

ACORN = "bo$3bo$2o2b3o!"
LIDKA = "bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!"
GOSPER_GUN = (
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"
)
SOUP_SIDE = 2000
# A small pattern may take this much memory.
MOST_MEGABYTES = 40
SECONDS_BETWEEN_LOOKS = 0.0002


@dataclass(frozen=True)
class PatternJob:
    """A pattern file, and how far to step it."""

    name: str
    source: Path
    generations: int

    def __str__(self) -> str:
        return f"{self.name} to {self.generations:,}"


def cells_of(rle: Path) -> str:
    """The file's runs without line ends. The header is left out too, as Golly's gives no position."""
    return re.sub(r"(?m)^[#x].*|\s", "", rle.read_text())


def write_pattern(lab: Lab, name: str, runs: str) -> Path:
    """Writes an RLE file that puts `runs` on the infinite plane."""
    path = lab.path("plane", f"{name}.rle")
    path.write_text(f"x = 0, y = 0, rule = B3/S23\n{runs}\n")
    return path


def write_soup(lab: Lab) -> Path:
    """Writes a square of random cells on the infinite plane."""
    bounded = lab.fresh_path("walled.rle")
    size = [f"--rows={SOUP_SIDE}", f"--cols={SOUP_SIDE}"]
    timed([lab.sim, "random", "--rule=life", *size, "--seed=1", "-o", bounded])
    runs = re.sub(r"(?m)^[#x].*\n", "", bounded.read_text())
    return write_pattern(lab, "soup", runs)


def sim_command(lab: Lab, job: PatternJob, output: Path) -> Command:
    return [lab.sim, "-q", "-i", job.source, "-o", output, f"-g{job.generations}"]


def bgolly_command(bgolly: str, job: PatternJob, output: Path) -> Command:
    # With -i, it takes all the generations in one step, which is its fastest way.
    steps = ["-m", str(job.generations), "-i", str(job.generations)]
    return [bgolly, "-a", "QuickLife", *steps, "-q", "-q", "-o", output, job.source]


def race(lab: Lab, bgolly: str, job: PatternJob) -> dict[str, float]:
    """The whole process's seconds, under "bgolly" and "sim". Every run of ours must give Golly's cells."""
    expected = lab.fresh_path("golly.rle")

    def with_bgolly() -> float:
        return timed(bgolly_command(bgolly, job, expected))

    def with_sim() -> float:
        output = lab.fresh_path("ours.rle")
        seconds = timed(sim_command(lab, job, output))
        require(cells_of(output) == cells_of(expected), str(job))
        return seconds

    # bgolly goes first, because it writes the expected file.
    return lab.medians({"bgolly": with_bgolly, "sim": with_sim})


def peak_megabytes(lab: Lab, job: PatternJob) -> float:
    """Reads sim's peak memory while it runs. The figure that comes after its end would include Python's."""
    peak = 0
    with subprocess.Popen(sim_command(lab, job, lab.fresh_path("ours.rle"))) as process:
        while process.poll() is None:
            latest = peak_resident_bytes(process.pid)
            if latest is not None:
                peak = latest
            time.sleep(SECONDS_BETWEEN_LOOKS)
    return peak / 1e6


def show_seconds(work: str, seconds: float, other_seconds: float, target: Target) -> None:
    show_ratio(work, f"{seconds:.3f} / {other_seconds:.3f} s", seconds / other_seconds, target)


def plane(lab: Lab) -> None:
    bgolly = lab.tools.bgolly
    if not bgolly:
        show_text("the plane, beside bgolly", NOT_MEASURED)
        return
    collection = Path(bgolly).resolve().parents[1] / "share/golly/Patterns"
    lidka = PatternJob("Lidka", write_pattern(lab, "lidka", LIDKA), 29_055)
    acorn = PatternJob("acorn", write_pattern(lab, "acorn", ACORN), 100_000)
    gun = PatternJob("the Gosper gun", write_pattern(lab, "gun", GOSPER_GUN), 30_000)
    breeder = PatternJob("Gosper's breeder", collection / "Life/Breeders/breeder.lif", 10_000)
    soup = PatternJob(f"a {SOUP_SIDE:,} x {SOUP_SIDE:,} soup", write_soup(lab), 5_000)

    our_seconds = {}
    for job in (lidka, acorn, gun, breeder, soup):
        medians = race(lab, bgolly, job)
        our_seconds[job] = medians["sim"]
        show_seconds(f"{job}, over QuickLife", medians["sim"], medians["bgolly"], at_most(3))

    for job in (lidka, acorn, gun):
        peak = peak_megabytes(lab, job)
        work = f"{job}, memory over {MOST_MEGABYTES} MB"
        show_ratio(work, f"{peak:.1f} MB", peak / MOST_MEGABYTES, at_most(1))

    # Acorn has settled long before, and its 13 gliders cost the same in every generation.
    longer = race(lab, bgolly, replace(acorn, generations=10 * acorn.generations))
    show_seconds("acorn, ten times the generations", longer["sim"], our_seconds[acorn], at_most(12))
