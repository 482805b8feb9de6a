"""The suites that measure reading and writing: plain files, pipes and gzip."""

import shlex
import subprocess
from pathlib import Path

from .lab import OX, OX_COPY, Lab, Trial, require, require_same_file, timed
from .table import at_least, at_most, show_ratio, show_times


def timed_shell(script: str) -> float:
    """Runs a pipeline and returns its seconds. If any of its commands fails, the benchmark ends."""
    return timed(["bash", "-o", "pipefail", "-c", script])


def quoted(path: Path) -> str:
    return shlex.quote(str(path))


def serial_share(lab: Lab) -> float:
    """The share of a copy by two workers in which only the coordinator works."""
    seconds = lab.report(OX_COPY, lab.fresh_path(), "-p 2")["seconds"]
    return float(seconds["serial"] / seconds["total"])


def files(lab: Lab) -> None:
    """Compares reading and writing a grid with `cp`."""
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

    our_size = ours.stat().st_size
    their_size = theirs.stat().st_size
    sizes = f"{our_size / 1e6:.1f} / {their_size / 1e6:.1f} MB"
    show_ratio("that file, over its file", sizes, our_size / their_size, at_most(1))
