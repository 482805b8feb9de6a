"""Compares sim with Golly's bgolly, on random rules and grids, and on Golly's collection of patterns."""

import argparse
import gzip
import hashlib
import random
import re
import resource
import signal
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product, zip_longest
from pathlib import Path
from typing import NamedTuple

from random_golly_cases import FAMILIES, GRIDS, is_comparable, pattern

# bgolly runs only the algorithm that it is given, so each is tried in turn.
ALGORITHMS = ["QuickLife", "HashLife", "Generations", "Larger than Life", "JvN", "RuleLoader"]
ENGINES = ["auto", "tiles", "hashlife"]
# bgolly 3.3 has no algorithm that takes a macrocell under the first two. Under a MAP rule, it steps even
# its own macrocell otherwise than the same pattern in RLE.
WITHOUT_MACROCELLS = ["Larger than Life", "B0", "MAP"]
BGOLLY_SECONDS = 10
SIM_SECONDS = 600
COLLECTION_GENERATIONS = 30
OTHER_FILES_GENERATIONS = 300
# The quick mode leaves out files of this size or more.
QUICK_BYTES = 20_000
GZIP_MAGIC = b"\x1f\x8b"

# These are the outcomes that are no fault of sim.
EQUAL = "equal"
TOO_SLOW = f"bgolly takes over {BGOLLY_SECONDS} s"
UNREADABLE = "bgolly can't read it"

# A run in RLE is an optional count and then a tag, such as "3o", "$" or "2pA".
RUN = re.compile(r"(\d*)([p-y][A-X]|\D)")
DEAD = "."
# Two-state RLE has its own tags. The end of a row counts as dead cells.
STATE_OF_TAG = {"o": "A", "b": DEAD, "$": DEAD}


class StateChange(NamedTuple):
    """A place where the cells of an RLE pattern, in reading order, change to another state."""

    x: int
    y: int
    state: str


def rle_body(rle: str) -> str:
    """The runs alone, without the comments, the header and the line ends."""
    without_header = re.sub(r"(?m)^(#|x ?=).*$", "", rle)
    return without_header.split("!")[0].replace("\n", "")


def state_changes(body: str) -> Iterator[StateChange]:
    """Decodes RLE without any help from sim's own reader.

    The places count from the first live cell, because bgolly writes no position.
    """
    x = 0
    y = 0
    origin: StateChange | None = None
    previous_state = DEAD
    # The extra "$" ends the last row like all the others.
    for run in RUN.finditer(body + "$"):
        digits, tag = run.groups()
        count = int(digits) if digits else 1
        state = STATE_OF_TAG.get(tag, tag)
        if state != previous_state:
            if origin is None:
                origin = StateChange(x, y, state)
            yield StateChange(x - origin.x, y - origin.y, state)
            previous_state = state
        if tag == "$":
            x = 0
            y += count
        else:
            x += count


def have_the_same_cells(our_rle: str, their_rle: str) -> bool:
    """Whether two patterns are equal, apart from their position."""
    our_body = rle_body(our_rle)
    their_body = rle_body(their_rle)
    if our_body == their_body:
        return True
    pairs = zip_longest(state_changes(our_body), state_changes(their_body))
    return all(ours == theirs for ours, theirs in pairs)


def first_generation(file: Path) -> int:
    """The generation that a pattern file says it is at."""
    text = file.read_bytes()
    if text.startswith(GZIP_MAGIC):
        text = gzip.decompress(text)
    found = re.search(rb"(?m)^(?:#CXRLE.*Gen=|#G )(\d+)", text)
    return int(found[1]) if found else 0


def limit_cpu_time() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (BGOLLY_SECONDS, BGOLLY_SECONDS))


@dataclass(frozen=True)
class Comparison:
    """How one file fared."""

    outcome: str
    # This is what sim printed, if it failed.
    sim_message: str = ""


@dataclass(frozen=True)
class Programs:
    """The two programs, and the folders that they use."""

    sim: Path
    bgolly: Path
    # This folder holds Golly's Patterns and Rules.
    golly: Path
    scratch: Path
    cache: Path

    def run_bgolly(self, file: Path, generations: int) -> str:
        """Returns the RLE that bgolly writes, or else TOO_SLOW or UNREADABLE."""
        output = self.scratch / "theirs.rle"
        # bgolly wants the generation to stop at, and not the number of steps.
        last_generation = first_generation(file) + generations
        options = ["-s", f"{file.parent}/", "-m", str(last_generation), "-q", "-q", "-o", str(output)]
        for algorithm in ALGORITHMS:
            output.unlink(missing_ok=True)
            command = [str(self.bgolly), "-a", algorithm, *options, str(file)]
            ran = subprocess.run(
                command, check=False, capture_output=True, cwd=self.golly, preexec_fn=limit_cpu_time
            )
            if ran.returncode == 0:
                return output.read_text()
            # A negative code is the signal that ended the process.
            if -ran.returncode in (signal.SIGXCPU, signal.SIGKILL):
                return TOO_SLOW
        return UNREADABLE

    def run_bgolly_cached(self, file: Path, generations: int) -> str:
        """Like `run_bgolly`, but it keeps the result under a hash of the file."""
        cached = self.cache / f"{hashlib.sha256(file.read_bytes()).hexdigest()}-{generations}.gz"
        if not cached.exists():
            result = self.run_bgolly(file, generations)
            cached.write_bytes(gzip.compress(result.encode(), compresslevel=1))
        return gzip.decompress(cached.read_bytes()).decode()

    def run_sim(self, file: Path, options: list[str]) -> subprocess.CompletedProcess[str]:
        command = [str(self.sim), "-q", "-i", str(file), f"--rules-dir={self.golly}/Rules", *options]
        return subprocess.run(
            command, check=False, capture_output=True, errors="replace", timeout=SIM_SECONDS
        )

    def compare(self, file: Path, generations: int, workers: int, bgolly_result: str) -> Comparison:
        """Runs sim on `file`, on each engine that takes it, and compares its cells with bgolly's."""
        if bgolly_result in (TOO_SLOW, UNREADABLE):
            return Comparison(bgolly_result)
        options = [f"-g{generations}", f"-p{workers}", "--to=rle", "-o", "-"]
        for engine in ENGINES:
            try:
                ran = self.run_sim(file, [*options, f"--engine={engine}"])
            except subprocess.TimeoutExpired:
                return Comparison(f"{engine} takes over {SIM_SECONDS} s")
            if engine != "auto" and "choose the engine auto" in ran.stderr:
                continue
            if ran.returncode != 0:
                return Comparison(f"{engine} fails", ran.stderr)
            if not have_the_same_cells(ran.stdout, bgolly_result):
                return Comparison(f"different on {engine}")
        return Comparison(EQUAL)

    def compare_through_macrocell(self, file: Path, generations: int) -> Comparison:
        """Has bgolly carry on from a macrocell that sim writes halfway, and compares the two ends."""
        halfway = self.scratch / "halfway.mc"
        first_half = generations // 2
        ran = self.run_sim(file, [f"-g{first_half}", "-o", str(halfway)])
        if ran.returncode != 0:
            return Comparison("writing a macrocell fails", ran.stderr)
        bgolly_result = self.run_bgolly(halfway, generations - first_half)
        if bgolly_result in (TOO_SLOW, UNREADABLE):
            return Comparison(f"{bgolly_result}: our macrocell")
        whole_run = self.run_sim(file, [f"-g{generations}", "--to=rle", "-o", "-"])
        return Comparison(
            EQUAL if have_the_same_cells(whole_run.stdout, bgolly_result) else "different from a macrocell"
        )


def summarize(subject: str, outcomes: Counter[str]) -> None:
    counts = "; ".join(f"{outcome}: {count}" for outcome, count in outcomes.most_common())
    print(f"{outcomes.total()} {subject}. {counts}", flush=True)


def compare_random_case(programs: Programs, name: str, family: str, grid: str) -> str:
    """Makes a case with `name` as its seed, and returns the outcome. A case that fails is printed."""
    dice = random.Random(name)
    rule = FAMILIES[family](dice)
    (programs.scratch / "Random.rule").write_text(rule.file)
    file = programs.scratch / "start.rle"
    file.write_text(pattern(dice, rule, grid))

    generation_choices = [1, 2, 7, 20, 45]
    # A longer range could spread too far in so many generations.
    if rule.range == 1:
        generation_choices.append(140)
    generations = dice.choice(generation_choices)
    workers = dice.randint(1, 5)

    comparison = programs.compare(file, generations, workers, programs.run_bgolly(file, generations))
    if comparison.outcome == EQUAL and family not in WITHOUT_MACROCELLS:
        comparison = programs.compare_through_macrocell(file, generations)
    if comparison.outcome != EQUAL:
        print(f"{name}, {generations} generations: {comparison.outcome}")
        print(comparison.sim_message + file.read_text() + rule.file)
    return comparison.outcome


def compare_random_cases(programs: Programs, rounds: int, only: str) -> bool:
    """Returns whether all the cases agree. It tries those whose names match the regex `only`."""
    outcomes: Counter[str] = Counter()
    for family, grid, seed in product(FAMILIES, GRIDS, range(rounds)):
        name = f"{family}, {grid}, seed {seed}"
        if is_comparable(family, grid) and re.search(only, name):
            outcomes[compare_random_case(programs, name, family, grid)] += 1
    summarize("random cases", outcomes)
    return outcomes[EQUAL] == outcomes.total()


def unzip_flat(archive_path: Path, folder: Path) -> None:
    """Extracts all files straight into `folder`, where every pattern finds the archive's rules."""
    with zipfile.ZipFile(archive_path) as archive:
        for member in archive.infolist():
            if not member.is_dir():
                member.filename = Path(member.filename).name
                archive.extract(member, folder)


def patterns_in(folder: Path, scratch: Path) -> Iterator[Path]:
    """All the pattern files below `folder`. Those in zip archives are extracted into `scratch`."""
    for file in sorted(folder.rglob("*")):
        if file.suffix == ".zip":
            unzip_flat(file, scratch / file.stem)
            yield from patterns_in(scratch / file.stem, scratch)
        elif re.search(r"\.(rle|lif|mc|mcl)(\.gz)?$", file.name) and not file.name.startswith("."):
            yield file


def is_quick(file: Path) -> bool:
    """Whether a pattern is surely small. A gzip file or a macrocell may expand to a great many cells."""
    return file.suffix not in (".gz", ".mc") and file.stat().st_size < QUICK_BYTES


def compare_files(programs: Programs, subject: str, files: list[Path], generations: int) -> bool:
    """Returns whether sim agrees on all the files that bgolly can run."""
    outcomes: Counter[str] = Counter()
    for file in files:
        bgolly_result = programs.run_bgolly_cached(file, generations)
        comparison = programs.compare(file, generations, workers=2, bgolly_result=bgolly_result)
        outcomes[comparison.outcome] += 1
        if comparison.outcome != EQUAL:
            print(f"{file}: {comparison.outcome}\n{comparison.sim_message}", end="", flush=True)
    summarize(f"{subject}, at {generations} generations", outcomes)

    # If bgolly could run none of the files, nothing has been shown.
    if files and outcomes[EQUAL] == 0:
        return False
    return all(outcome in (EQUAL, TOO_SLOW, UNREADABLE) for outcome in outcomes)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sim", type=Path)
    parser.add_argument("bgolly", type=Path, help="scripts/get-bgolly prints its path")
    parser.add_argument(
        "patterns",
        nargs="*",
        type=Path,
        help=f"further files, compared at {OTHER_FILES_GENERATIONS} generations",
    )
    parser.add_argument("--quick", action="store_true", help="only the collection's small files")
    parser.add_argument("--rounds", type=int, default=3, help="random cases for each family and grid")
    parser.add_argument("--only", default="", metavar="REGEX", help="of the files and random cases to run")
    parser.add_argument(
        "--golly", type=Path, help="the folder of Patterns and Rules (default: beside bgolly)"
    )
    parser.add_argument("--cache", type=Path, help="a folder that keeps bgolly's results for the files")

    arguments = parser.parse_intermixed_args()
    # bgolly runs in Golly's folder, so the paths that it gets must be absolute.
    arguments.bgolly = arguments.bgolly.resolve()
    arguments.patterns = [file.resolve() for file in arguments.patterns]
    if arguments.golly is None:
        arguments.golly = arguments.bgolly.parent.parent / "share/golly"
    arguments.golly = arguments.golly.resolve()
    if not (arguments.golly / "Patterns").is_dir():
        parser.error(f"there is no {arguments.golly}/Patterns; name Golly's folder with --golly")
    return arguments


def compare_all(arguments: argparse.Namespace, scratch: Path) -> bool:
    """Returns whether everything agrees. A difference doesn't stop the later comparisons."""
    cache = arguments.cache or scratch
    cache.mkdir(parents=True, exist_ok=True)
    programs = Programs(arguments.sim, arguments.bgolly, arguments.golly, scratch, cache)

    collection = []
    for file in patterns_in(programs.golly / "Patterns", scratch):
        if arguments.quick and not is_quick(file):
            continue
        if re.search(arguments.only, str(file)):
            collection.append(file)

    agreements = [
        compare_random_cases(programs, arguments.rounds, arguments.only),
        compare_files(programs, "files of Golly's collection", collection, COLLECTION_GENERATIONS),
    ]
    if arguments.patterns:
        agreements.append(compare_files(programs, "other files", arguments.patterns, OTHER_FILES_GENERATIONS))
    return all(agreements)


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        if not compare_all(arguments, Path(scratch)):
            sys.exit("sim and bgolly don't agree")


if __name__ == "__main__":
    main()
