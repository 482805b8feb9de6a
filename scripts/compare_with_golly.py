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

from random_golly_cases import FAMILIES, GRIDS, is_comparable, pattern

# bgolly runs only the algorithm that it is given, so each is tried in turn.
ALGORITHMS = ["QuickLife", "HashLife", "Generations", "Larger than Life", "JvN", "RuleLoader"]
BGOLLY_SECONDS, SIM_SECONDS = 10, 600
EQUAL, TOO_SLOW, UNREAD = "equal", f"bgolly takes over {BGOLLY_SECONDS} s", "bgolly can't read it"
# The quick mode leaves out larger files, and those that unpack to a great many cells.
QUICK_BYTES = 20_000


def body(rle: str) -> str:
    return re.sub(r"(?m)^(#|x ?=).*$", "", rle).split("!")[0].replace("\n", "")


def runs(text: str) -> Iterator[tuple[int, int, str]]:
    """Where each run of one state starts, from the first live cell, as bgolly writes no position.

    It owes nothing to sim's reader.
    """
    x = y = 0
    first: tuple[int, int] | None = None
    before = "."
    for match in re.finditer(r"(\d*)([p-y][A-X]|\D)", text + "$"):
        count, state = int(match[1] or 1), {"o": "A", "b": ".", "$": "."}.get(match[2], match[2])
        if state != before:
            first, before = first or (x, y), state
            yield x - first[0], y - first[1], state
        x, y = (0, y + count) if match[2] == "$" else (x + count, y)


def have_the_same_cells(ours: str, theirs: str) -> bool:
    ours, theirs = body(ours), body(theirs)
    return ours == theirs or all(a == b for a, b in zip_longest(runs(ours), runs(theirs)))


def first_generation(file: Path) -> int:
    data = file.read_bytes()
    text = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    found = re.search(rb"(?m)^(?:#CXRLE.*Gen=|#G )(\d+)", text)
    return int(found[1]) if found else 0


@dataclass
class Programs:
    sim: Path
    bgolly: Path
    # It holds Patterns and Rules.
    golly: Path
    folder: Path
    cache: Path

    def by_bgolly(self, file: Path, generations: int) -> str:
        """The RLE that it writes, or else TOO_SLOW or UNREAD."""
        output, last = self.folder / "theirs.rle", first_generation(file) + generations
        for algorithm in ALGORITHMS:
            output.unlink(missing_ok=True)
            options = [
                "-a",
                algorithm,
                "-s",
                f"{file.parent}/",
                "-m",
                str(last),
                "-q",
                "-q",
                "-o",
                str(output),
            ]
            ran = subprocess.run(
                [self.bgolly, *options, file],
                check=False,
                capture_output=True,
                cwd=self.golly,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (BGOLLY_SECONDS, BGOLLY_SECONDS)),
            )
            if ran.returncode == 0:
                return output.read_text()
            if -ran.returncode in (signal.SIGXCPU, signal.SIGKILL):
                return TOO_SLOW
        return UNREAD

    def by_bgolly_once(self, file: Path, generations: int) -> str:
        kept = self.cache / f"{hashlib.sha256(file.read_bytes()).hexdigest()}-{generations}.gz"
        if not kept.exists():
            kept.write_bytes(gzip.compress(self.by_bgolly(file, generations).encode(), 1))
        return gzip.decompress(kept.read_bytes()).decode()

    def compare(self, file: Path, generations: int, workers: int, theirs: str) -> tuple[str, str]:
        """The outcome, and what sim said if it failed."""
        if theirs in (TOO_SLOW, UNREAD):
            return theirs, ""
        options = [f"-g{generations}", f"-p{workers}", "--to=rle", "-q", f"--rules-dir={self.golly}/Rules"]
        command = [str(self.sim), "-i", str(file), "-o", "-", *options]
        try:
            ran = subprocess.run(
                command, check=False, capture_output=True, errors="replace", timeout=SIM_SECONDS
            )
        except subprocess.TimeoutExpired:
            return f"sim takes over {SIM_SECONDS} s", ""
        if ran.returncode != 0:
            return "sim fails", ran.stderr
        return EQUAL if have_the_same_cells(ran.stdout, theirs) else "different", ""


def summarize(what: str, outcomes: Counter[str]) -> None:
    counts = "; ".join(f"{outcome}: {count}" for outcome, count in outcomes.most_common())
    print(f"{outcomes.total()} {what}. {counts}", flush=True)


def compare_random(programs: Programs, rounds: int, only: str) -> bool:
    outcomes: Counter[str] = Counter()
    for family, grid, seed in product(FAMILIES, GRIDS, range(rounds)):
        name = f"{family}, {grid}, seed {seed}"
        if not is_comparable(family, grid) or not re.search(only, name):
            continue
        dice, file = random.Random(name), programs.folder / "start.rle"
        rule = FAMILIES[family](dice)
        (programs.folder / "Random.rule").write_text(rule.file)
        file.write_text(pattern(dice, rule, grid))
        generations = dice.choice([1, 2, 7, 20, 45] + [140] * (rule.range == 1))
        outcome, said = programs.compare(
            file, generations, dice.randint(1, 5), programs.by_bgolly(file, generations)
        )
        outcomes[outcome] += 1
        if outcome != EQUAL:
            print(f"{name}, {generations} generations: {outcome}\n{said}{file.read_text()}{rule.file}")
    summarize("random cases", outcomes)
    return set(outcomes) <= {EQUAL}


def patterns_in(folder: Path, scratch: Path) -> Iterator[Path]:
    """Those in archives too."""
    for file in sorted(folder.rglob("*")):
        if file.suffix == ".zip":
            with zipfile.ZipFile(file) as archive:
                for member in archive.infolist():
                    # In one folder, every pattern finds the archive's rules.
                    member.filename = Path(member.filename).name + "/" * member.is_dir()
                    archive.extract(member, scratch / file.stem)
            yield from patterns_in(scratch / file.stem, scratch)
        elif re.search(r"\.(rle|lif|mc|mcl)(\.gz)?$", file.name) and not file.name.startswith("."):
            yield file


def compare_files(programs: Programs, what: str, files: list[Path], generations: int) -> bool:
    outcomes: Counter[str] = Counter()
    for file in files:
        outcome, said = programs.compare(file, generations, 2, programs.by_bgolly_once(file, generations))
        outcomes[outcome] += 1
        if outcome != EQUAL:
            print(f"{file}: {outcome}\n{said}", end="", flush=True)
    summarize(f"{what}, at {generations} generations", outcomes)
    return set(outcomes) <= {EQUAL, TOO_SLOW, UNREAD} and (EQUAL in outcomes or not files)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sim", type=Path)
    parser.add_argument("bgolly", type=Path, help="scripts/get-bgolly prints its path")
    parser.add_argument("patterns", nargs="*", type=Path, help="further files, compared at 300 generations")
    parser.add_argument("--quick", action="store_true", help="only the collection's small files")
    parser.add_argument("--rounds", type=int, default=3, help="random cases for each family and grid")
    parser.add_argument("--only", default="", metavar="REGEX", help="of the files and random cases to run")
    parser.add_argument(
        "--golly", type=Path, help="the folder of Patterns and Rules (default: beside bgolly)"
    )
    parser.add_argument("--cache", type=Path, help="a folder that keeps bgolly's results for the files")
    arguments = parser.parse_intermixed_args()
    bgolly = arguments.bgolly.resolve()
    golly = (arguments.golly or bgolly.parent.parent / "share/golly").resolve()
    if not (golly / "Patterns").is_dir():
        parser.error(f"there is no {golly}/Patterns; name Golly's folder with --golly")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        programs = Programs(arguments.sim, bgolly, golly, folder, arguments.cache or folder)
        programs.cache.mkdir(parents=True, exist_ok=True)
        files = [
            file for file in patterns_in(golly / "Patterns", folder) if re.search(arguments.only, str(file))
        ]
        if arguments.quick:
            files = [
                file
                for file in files
                if file.suffix not in (".gz", ".mc") and file.stat().st_size < QUICK_BYTES
            ]
        passed = compare_random(programs, arguments.rounds, arguments.only)
        passed &= compare_files(programs, "files of Golly's collection", files, 30)
        if arguments.patterns:
            passed &= compare_files(
                programs, "other files", [file.resolve() for file in arguments.patterns], 300
            )
    sys.exit(0 if passed else "sim and bgolly don't agree")


if __name__ == "__main__":
    main()
