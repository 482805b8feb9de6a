"""The suites that measure reading and writing: plain files, other formats, pipes and gzip."""

import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .lab import OX, OX_COPY, Job, Lab, Trial, require, require_same_file, timed
from .table import NOT_MEASURED, Target, at_least, at_most, show_ratio, show_text, show_times

LIFE_COPY = Job("life", rows=4000, cols=4000, generations=0)


@dataclass(frozen=True)
class Conversion:
    """A run of no generations. Its two files are known by their extensions, and `txt` is a plain matrix."""

    name: str
    source: str
    result: str
    target: Target | None = None


CONVERSIONS = [
    Conversion("RLE in", "rle", "txt", at_least(4)),
    Conversion("RLE out", "txt", "rle", at_least(2.5)),
    Conversion("`cells` in", "cells", "txt"),
    Conversion("`cells` out", "txt", "cells"),
    Conversion("spaced cells in", "csv", "txt"),
    Conversion("PNG out", "txt", "png"),
]


def timed_shell(script: str) -> float:
    """Runs a pipeline and returns its seconds. If any of its commands fails, the benchmark ends."""
    return timed(["bash", "-o", "pipefail", "-c", script])


def quoted(path: Path) -> str:
    return shlex.quote(str(path))


def serial_share(lab: Lab) -> float:
    """The share of a copy by two workers in which only the coordinator works."""
    seconds = lab.report(OX_COPY, lab.fresh_path(), "-p 2")["seconds"]
    return float(seconds["serial"] / seconds["total"])


def life_file(lab: Lab, extension: str) -> Path:
    """The grid of `LIFE_COPY` in the format of `extension`, which is made on first use."""
    path = lab.path(f"life.{extension}")
    if not path.exists():
        timed(lab.command(LIFE_COPY, path))
        os.sync()
    return path


def converting(lab: Lab, sim: Path, source: str, result: str) -> Trial:
    """A trial in which `sim` converts between the formats of two extensions. A text result is checked."""
    start = life_file(lab, source)
    expected = life_file(lab, result)
    options = ["--to", "matrix"] if result == "txt" else []

    def trial() -> float:
        output = lab.fresh_path(f"out.{result}")
        seconds = timed([sim, "-q", "-g0", "-i", start, "-o", output, *options])
        # The same pixels can be compressed in many ways.
        if result != "png":
            require_same_file(output, expected, f"{sim}, from {source} to {result}")
        return seconds

    return trial


def formats(lab: Lab) -> None:
    """Times the formats that pass through the coordinator, as a gain over the release f843529."""
    # The release can't write separators.
    medians = lab.medians({result: converting(lab, lab.sim, "txt", result) for result in ("csv", "txt")})
    show_times("spaced cells out, over a plain matrix", medians["csv"], medians["txt"])

    release = lab.tools.release
    if release is None:
        show_text("formats, f843529 over now", NOT_MEASURED)
        return
    for conversion in CONVERSIONS:
        trials = {
            "release": converting(lab, release, conversion.source, conversion.result),
            "now": converting(lab, lab.sim, conversion.source, conversion.result),
        }
        medians = lab.medians(trials)
        work = f"f843529 over now: {conversion.name}"
        show_times(work, medians["release"], medians["now"], conversion.target)

    old_png = lab.path("release.png")
    timed([release, "-q", "-g0", "-i", life_file(lab, "txt"), "-o", old_png])
    show_sizes("that PNG, over the release's", life_file(lab, "png"), old_png)


def show_sizes(work: str, ours: Path, theirs: Path) -> None:
    """Prints the sizes of two files. Ours should not be the larger."""
    our_size = ours.stat().st_size
    their_size = theirs.stat().st_size
    sizes = f"{our_size / 1e6:.1f} / {their_size / 1e6:.1f} MB"
    show_ratio(work, sizes, our_size / their_size, at_most(1))


def files(lab: Lab) -> None:
    """Compares reading and writing a plain matrix with `cp`."""
    trials: dict[str, Trial] = {
        "two": lab.whole_process(OX_COPY, "-p 2"),
        "one": lab.whole_process(OX_COPY, "-p 1"),
        "cp": lambda: timed(["cp", "--reflink=never", lab.grid(OX_COPY), lab.fresh_path()]),
        "serial": lambda: serial_share(lab),
    }
    medians = lab.medians(trials)
    show_times("`-g 0 -p 2`, over `cp`", medians["two"], medians["cp"], at_most(1.5))
    show_times("`-g 0`, `-p 1` over `-p 2`", medians["one"], medians["two"], at_least(1.45))
    show_ratio("the coordinator's serial share of that", "", medians["serial"], at_most(0.1))


def pipes(lab: Lab) -> None:
    """Compares a run on a pipe with a run on files plus the pipe's own cost."""
    sim = quoted(lab.sim)
    grid = quoted(lab.grid(OX))
    expected = lab.expected(OX)

    def from_a_pipe() -> float:
        output = lab.fresh_path()
        seconds = timed_shell(f"cat {grid} | {sim} -i - -o {quoted(output)} -p 2")
        require_same_file(output, expected, "-i -")
        return seconds

    # The timed runs throw this output away, so it is checked once here.
    timed_shell(f"{sim} -i {grid} -o - -p 2 | cmp - {quoted(expected)}")
    trials: dict[str, Trial] = {
        "files": lab.whole_process(OX, "-p 2"),
        "cat": lambda: timed_shell(f"cat {grid} | cat > /dev/null"),
        "-i -": from_a_pipe,
        "-o -": lambda: timed_shell(f"{sim} -i {grid} -o - -p 2 | cat > /dev/null"),
    }
    medians = lab.medians(trials)
    files_plus_cat = medians["files"] + medians["cat"]
    for option in ("-i -", "-o -"):
        work = f"files plus `cat \\| cat`, over `{option}` at `-p 2`"
        show_times(work, files_plus_cat, medians[option], at_least(0.85))


def gzip(lab: Lab) -> None:
    """Compares the speed and the size of a `.gz` output with `gzip -1`."""
    grid = lab.grid(OX_COPY)
    ours = lab.path("ours.gz")
    theirs = lab.path("theirs.gz")
    trials: dict[str, Trial] = {
        "sim": lambda: timed(lab.command(OX_COPY, lab.fresh_path(ours.name), "-p 2")),
        "gzip": lambda: timed_shell(f"gzip -1 < {quoted(grid)} > {quoted(theirs)}"),
    }
    medians = lab.medians(trials)
    require(subprocess.check_output(["gzip", "-cd", ours]) == grid.read_bytes(), "-o .gz")
    show_times("`gzip -1`, over `-g 0 -p 2` to `.gz`", medians["gzip"], medians["sim"], at_least(2))
    show_sizes("that file, over its file", ours, theirs)
