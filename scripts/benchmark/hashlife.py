"""The suites that race HashLife with Golly's, and the engine `auto` with the fixed ones, in CPU time."""

import re
import statistics
import subprocess
from dataclasses import replace
from functools import partial
from pathlib import Path

from .lab import Command, Lab, cpu_seconds, require
from .plane import ACORN, LIDKA, PatternJob, collection_of, write_pattern, write_soup
from .table import NOT_MEASURED, at_most, show_text, show_times

# A pattern goes through the first power of two generations that takes bgolly this long.
GOLLY_SECONDS = 0.7
# Some patterns are so regular that they would leave the plane first.
MOST_GENERATIONS = 2**56
# With its usual 256 MB, bgolly would spend much of its time on collecting garbage.
GOLLY_MEGABYTES = 8000


def bgolly_command(bgolly: str, job: PatternJob) -> Command:
    """It takes all the generations in one step. The pattern must be at generation 0."""
    steps = ["-m", str(job.generations), "-i", str(job.generations)]
    return [bgolly, "-a", "HashLife", "-M", str(GOLLY_MEGABYTES), *steps, job.source]


def golly_population(bgolly: str, job: PatternJob) -> int:
    # The last line reads like "1,024: 1,457".
    generation, population = subprocess.check_output(bgolly_command(bgolly, job), text=True).split()[-2:]
    require(int(re.sub(r"\D", "", generation)) == job.generations, f"bgolly on {job}")
    return int(population.replace(",", ""))


def sim_seconds(lab: Lab, job: PatternJob, population: int, engine: str = "auto") -> float:
    """Runs `job` to a macrocell file, and checks that it ends with this `population`."""
    counts = lab.fresh_path("counts.csv")
    files: Command = ["-i", job.source, "-o", lab.fresh_path("ours.mc"), "--populations", counts]
    steps = [f"-g{job.generations}", f"--every={job.generations}", f"--engine={engine}"]
    seconds = cpu_seconds([lab.sim, "-q", *files, *steps])
    require(last_population(counts) == population, f"{job} on {engine}")
    return seconds


def last_population(counts: Path) -> int:
    return int(counts.read_text().split()[-1].split(",")[1])


def race(lab: Lab, bgolly: str, job: PatternJob) -> float:
    """Shows sim's time beside bgolly's, and returns their ratio."""
    population = golly_population(bgolly, job)
    medians = lab.medians(
        {
            "bgolly": lambda: cpu_seconds(bgolly_command(bgolly, job)),
            "sim": lambda: sim_seconds(lab, job, population),
        }
    )
    show_times(f"{job}, over bgolly", medians["sim"], medians["bgolly"], at_most(1))
    return medians["sim"] / medians["bgolly"]


def at_gollys_distance(bgolly: str, source: Path) -> PatternJob:
    job = PatternJob(source.name, source, 1024)
    while job.generations < MOST_GENERATIONS:
        seconds = cpu_seconds(bgolly_command(bgolly, job))
        if seconds >= GOLLY_SECONDS:
            break
        factor = 4 if seconds < GOLLY_SECONDS / 20 else 2
        job = replace(job, generations=min(factor * job.generations, MOST_GENERATIONS))
    return job


def hashlife(lab: Lab) -> None:
    bgolly = lab.tools.bgolly
    if not bgolly:
        show_text("HashLife, beside bgolly", NOT_MEASURED)
        return
    collection = collection_of(bgolly)
    for job in (
        PatternJob("acorn", write_pattern(lab, "acorn", ACORN), 2**30),
        PatternJob("Gosper's breeder", collection / "Life/Breeders/breeder.lif", 2**20),
        PatternJob("the metapixel galaxy", collection / "HashLife/metapixel-galaxy.mc.gz", 2**15),
    ):
        race(lab, bgolly, job)

    sources = [*collection.glob("HashLife/*"), *collection.glob("Life/Breeders/*")]
    sources.append(collection / "Non-Totalistic/limited-spacefiller.rle")
    ratios = [race(lab, bgolly, at_gollys_distance(bgolly, source)) for source in sorted(sources)]
    show_text(
        f"all {len(ratios)} patterns", f"median {statistics.median(ratios):.2f}, highest {max(ratios):.2f}"
    )


def show_cost_of_auto(lab: Lab, job: PatternJob) -> None:
    counts = lab.fresh_path("expected.csv")
    steps = [f"-g{job.generations}", f"--every={job.generations}"]
    cpu_seconds(
        [lab.sim, "-i", job.source, "-o", lab.fresh_path("expected.mc"), "--populations", counts, *steps]
    )
    population = last_population(counts)
    trials = {
        name: partial(sim_seconds, lab, job, population, name) for name in ("auto", "tiles", "hashlife")
    }
    medians = lab.medians(trials)
    better, worse = sorted(["tiles", "hashlife"], key=lambda name: medians[name])
    work = f"{job}: auto over {better} ({worse} takes {1000 * medians[worse]:.0f} ms)"
    show_times(work, medians["auto"], medians[better], at_most(1.5))


def engines(lab: Lab) -> None:
    """These jobs are the hard ones for `auto`, on which neither engine is hopeless."""
    jobs = [PatternJob("Lidka", write_pattern(lab, "lidka", LIDKA), 30_000)]
    for rule, side, generations in (
        ("B3/S23", 1024, 30_000),
        ("B3/S23", 4000, 2000),
        ("B2/S", 50, 1500),
        ("B3/S12345", 30, 9000),
        ("B3678/S34678", 1000, 5000),
        ("B2-a/S12", 500, 2000),
        ("/2/3", 200, 2000),
        ("ox", 500, 500),
        ("R5,C0,M1,S34..58,B34..45,NM", 500, 2000),
        ("R5,C0,M1,S34..58,B34..45,NM", 500, 20_000),
    ):
        jobs.append(
            PatternJob(f"a {side:,} x {side:,} soup of {rule}", write_soup(lab, side, rule), generations)
        )
    if lab.tools.bgolly:
        for name, generations in (
            ("HashLife/mosquito5.mc", 2**14),
            ("HashLife/puzzle.mc", 2**14),
            ("HashLife/triple-Snark-wick-extruder.rle.gz", 2**12),
            ("HashLife/unlimited-novelty.mc", 2**15),
            ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 2**15),
        ):
            source = collection_of(lab.tools.bgolly) / name
            jobs.append(PatternJob(source.name, source, generations))
    for job in jobs:
        show_cost_of_auto(lab, job)
