"""The suite that runs patterns on the infinite plane, beside Golly's QuickLife and an earlier release."""

import re
import subprocess
import time
from dataclasses import dataclass, replace
from pathlib import Path

from .lab import Command, Lab, cpu_seconds, peak_resident_bytes, require, require_same_file, timed
from .table import NOT_MEASURED, at_least, at_most, show_ratio, show_text, show_times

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


def collection_of(bgolly: str) -> Path:
    """The folder of Golly's patterns."""
    return Path(bgolly).resolve().parents[1] / "share/golly/Patterns"


def write_pattern(lab: Lab, name: str, runs: str, rule: str = "B3/S23") -> Path:
    """Writes an RLE file that puts `runs` on the infinite plane."""
    path = lab.path("plane", f"{name}.rle")
    path.write_text(f"x = 0, y = 0, rule = {rule}\n{runs}\n")
    return path


def write_soup(lab: Lab, side: int, rule: str = "B3/S23") -> Path:
    """Writes a square of random cells on the infinite plane."""
    bounded = lab.fresh_path("walled.rle")
    timed(
        [lab.sim, "random", f"--rule={rule}", f"--rows={side}", f"--cols={side}", "--seed=1", "-o", bounded]
    )
    runs = re.sub(r"(?m)^[#x].*\n", "", bounded.read_text())
    return write_pattern(lab, f"soup-{side}-{rule}", runs, rule)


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


def show_gains(lab: Lab, release: Path, job: PatternJob) -> None:
    """Shows how many times as fast as the `release` sim is, in CPU time, on `auto` and on the tiles."""
    expected = lab.path("release.rle")

    def with_sim(engine: str) -> float:
        output = lab.fresh_path("ours.rle")
        seconds = cpu_seconds([*sim_command(lab, job, output), f"--engine={engine}"])
        require_same_file(output, expected, f"{job} on {engine}")
        return seconds

    # The release goes first, because it writes the expected file.
    medians = lab.medians(
        {
            "release": lambda: cpu_seconds(sim_command(replace(lab, sim=release), job, expected)),
            "auto": lambda: with_sim("auto"),
            "tiles": lambda: with_sim("tiles"),
        }
    )
    for engine in ("auto", "tiles"):
        show_times(f"{job}, f843529 over {engine}", medians["release"], medians[engine], at_least(1.25))


def plane(lab: Lab) -> None:
    lidka = PatternJob("Lidka", write_pattern(lab, "lidka", LIDKA), 30_000)
    if lab.tools.release:
        show_gains(lab, lab.tools.release, lidka)
        show_gains(lab, lab.tools.release, PatternJob("a 1,024 x 1,024 soup", write_soup(lab, 1024), 30_000))
    bgolly = lab.tools.bgolly
    if not bgolly:
        show_text("the plane, beside bgolly", NOT_MEASURED)
        return
    acorn = PatternJob("acorn", write_pattern(lab, "acorn", ACORN), 100_000)
    gun = PatternJob("the Gosper gun", write_pattern(lab, "gun", GOSPER_GUN), 30_000)
    breeder = PatternJob("Gosper's breeder", collection_of(bgolly) / "Life/Breeders/breeder.lif", 10_000)
    soup = PatternJob(f"a {SOUP_SIDE:,} x {SOUP_SIDE:,} soup", write_soup(lab, SOUP_SIDE), 5_000)

    for job in (lidka, acorn, gun, breeder, soup):
        medians = race(lab, bgolly, job)
        show_times(f"{job}, over QuickLife", medians["sim"], medians["bgolly"], at_most(3))

    for job in (lidka, acorn, gun):
        peak = peak_megabytes(lab, job)
        work = f"{job}, memory over {MOST_MEGABYTES} MB"
        show_ratio(work, f"{peak:.1f} MB", peak / MOST_MEGABYTES, at_most(1))
