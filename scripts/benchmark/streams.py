"""Grids that come through pipes, or go into gzip files."""

import argparse
import filecmp
import shlex
import subprocess
from dataclasses import replace

from .lab import OX, Lab, Trial, require, show, show_times, timed


def shell(script: str) -> float:
    return timed(["bash", "-o", "pipefail", "-c", script])


def pipes(lab: Lab, _: argparse.Namespace) -> None:
    sim, grid, out = (shlex.quote(str(path)) for path in (lab.sim, lab.grid(OX), lab.vacant()))
    expected = lab.expected(OX)

    def piped_in() -> float:
        output = lab.vacant()
        seconds = shell(f"cat {grid} | {sim} -i - -o {out} -p 2")
        require(filecmp.cmp(output, expected, shallow=False), "-i -")
        return seconds

    shell(f"{sim} -i {grid} -o - -p 2 | cmp - {shlex.quote(str(expected))}")
    trials: dict[str, Trial] = {
        "file": lab.whole(OX, "-p 2"),
        "cat": lambda: shell(f"cat {grid} | cat > /dev/null"),
        "-i -": piped_in,
        "-o -": lambda: shell(f"{sim} -i {grid} -o - -p 2 | cat > /dev/null"),
    }
    got = lab.medians(trials)
    got["both"] = got["file"] + got["cat"]
    for way in ("-i -", "-o -"):
        show_times(f"files plus `cat \\| cat`, over `{way}` at `-p 2`", got, "both", way, ">= 0.85")


def gzip(lab: Lab, _: argparse.Namespace) -> None:
    copy, ours, theirs = replace(OX, generations=0), lab.path("ours.gz"), lab.path("theirs.gz")
    grid = lab.grid(copy)
    trials: dict[str, Trial] = {
        "sim": lambda: timed(lab.command(copy, lab.vacant(ours.name), "-p 2")),
        "gzip": lambda: shell(f"gzip -1 < {shlex.quote(str(grid))} > {shlex.quote(str(theirs))}"),
    }
    got = lab.medians(trials)
    require(subprocess.check_output(["gzip", "-cd", ours]) == grid.read_bytes(), "-o .gz")
    show_times("`gzip -1`, over `-g 0 -p 2` to `.gz`", got, "gzip", "sim", ">= 2")
    sizes = [path.stat().st_size for path in (ours, theirs)]
    show(
        "that file, over its file",
        f"{sizes[0] / 1e6:.1f} / {sizes[1] / 1e6:.1f} MB",
        sizes[0] / sizes[1],
        "<= 1",
    )
