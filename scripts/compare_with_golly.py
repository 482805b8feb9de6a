"""Compares sim with Golly's bgolly on random rules and grids, and on any pattern files given."""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

Cells = set[tuple[int, int, str]]


def live_cells(rle: str) -> Cells:
    """From the bounding box's corner, as bgolly writes no position. It owes nothing to sim's reader."""
    body = re.sub(r"(?m)^(#|x ?=).*$|\s", "", rle).split("!")[0]
    cells: Cells = set()
    x = y = 0
    for digits, tag in re.findall(r"(\d*)([p-y][A-X]|\D)", body):
        count = int(digits or 1)
        if tag not in "$b.":
            cells |= {(x + step, y, "A" if tag == "o" else tag) for step in range(count)}
        x, y = (0, y + count) if tag == "$" else (x + count, y)
    left, top = min((x for x, _, _ in cells), default=0), min((y for _, y, _ in cells), default=0)
    return {(x - left, y - top, state) for x, y, state in cells}


def random_pattern(dice: random.Random) -> str:
    window, neighbours = dice.choice([("", 8), ("", 8), ("V", 4), ("H", 6)])

    def counts(least: int) -> str:
        return "".join(str(count) for count in range(least, neighbours + 1) if dice.random() < 0.4)

    # Golly emulates B0 rather than running it, so it is no oracle there.
    born, survives, states = counts(1), counts(0), dice.choice([2, 2, 2, 3, 5, 30, 256])
    rule = f"B{born}/S{survives}{window}" if states == 2 else f"{survives}/{born}/{states}{window}"
    width, height = dice.randint(1, 40), dice.randint(1, 40)
    grid = f"{width + dice.randint(0, 90)},{height + dice.randint(0, 9)}"
    suffix = dice.choice(["", f":P{grid}", f":T{grid}"])
    tags = ["b", "o"] if states == 2 else [".", "A", "A", "B"] + ["pA"] * (states > 25)
    rows = ["".join(dice.choices(tags, k=width)) for _ in range(height)]
    return f"x = {width}, y = {height}, rule = {rule}{suffix}\n" + "$\n".join(rows) + "!\n"


def agrees(sim: str, bgolly: str, pattern: Path, generations: int, workers: int, folder: Path) -> bool:
    options = ["-g", str(generations), "-p", str(workers), "--to", "rle", "-q"]
    ours = subprocess.check_output([sim, "-i", str(pattern), "-o", "-", *options], text=True)
    algorithm = "Generations" if re.search(r"rule = \d*/\d*/\d", ours) else "QuickLife"
    theirs = folder / "theirs.rle"
    theirs.unlink(missing_ok=True)
    command = [bgolly, "-a", algorithm, "-m", str(generations), "-q", "-q", "-o", str(theirs), str(pattern)]
    subprocess.run(command, check=True, capture_output=True)
    return live_cells(ours) == live_cells(theirs.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sim")
    parser.add_argument("bgolly")
    parser.add_argument("patterns", nargs="*", type=Path)
    parser.add_argument("--cases", type=int, default=300)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for seed in range(arguments.cases):
            dice, pattern = random.Random(seed), folder / "start.rle"
            pattern.write_text(random_pattern(dice))
            generations = 140 if seed % 20 == 0 else dice.randint(1, 45)
            if not agrees(arguments.sim, arguments.bgolly, pattern, generations, dice.randint(1, 5), folder):
                sys.exit(f"sim and bgolly differ after {generations} generations of:\n{pattern.read_text()}")
        for pattern in arguments.patterns:
            if not agrees(arguments.sim, arguments.bgolly, pattern, 300, 3, folder):
                sys.exit(f"sim and bgolly differ on {pattern}")
    print(f"sim agrees with bgolly on {arguments.cases} random cases and {len(arguments.patterns)} files")


main()
