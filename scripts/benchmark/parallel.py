"""What many workers cost: beside other programs, on thin bands, and projected to many cores."""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from .lab import OX, Job, Lab, Trial, show, show_times


@contextmanager
def busy_loops() -> Iterator[None]:
    """Another program for each CPU, as on a shared server."""
    loops = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in os.sched_getaffinity(0)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


def crowded(lab: Lab, _: argparse.Namespace) -> None:
    job, transports = Job("ox", 2000, 2000, 1500), ("shm", "pipe")
    trials = {
        f"{way} {p}": lab.whole(job, f"-p {p} --transport {way}") for way in transports for p in (2, 16)
    }
    quiet = lab.medians(trials)
    with busy_loops():
        busy = lab.medians(trials)
    for way in transports:
        work = f"2,000 square by {way}, `-p 16` over `-p 2`"
        show_times(f"{work}, quiet", quiet, f"{way} 16", f"{way} 2", "")
        show_times(f"{work}, beside a busy loop a CPU", busy, f"{way} 16", f"{way} 2", "<= 2.5")


def thin(lab: Lab, _: argparse.Namespace) -> None:
    low, small = replace(OX, rows=1250, generations=800, edges="wrap"), Job("ox", 125, 1000, 20_000, "wrap")
    trials = {
        "low": lab.phase(low, "-p 2", "step"),
        "high": lab.phase(replace(OX, edges="wrap"), "-p 2", "step"),
    }
    got = lab.medians(trials | {"1": lab.whole(small, "-p 1"), "2": lab.whole(small, "-p 2")})
    rates = f"{low.rate(got['low']):.1f} / {OX.rate(got['high']):.1f} Gcell/s"
    show("two 625-row bands over two 5,000-row bands, on a torus", rates, got["high"] / got["low"], ">= 0.95")
    show_times("125 x 1,000 on a torus, 20,000 generations, `-p 1` over `-p 2`", got, "1", "2", ">= 1.4")


def coordinator_seconds(lab: Lab, workers: int) -> float:
    """The CPU time of the coordinator alone: all of it is serial."""
    process = subprocess.Popen(lab.command(replace(OX, generations=0), lab.vacant(), f"-p {workers}"))
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    nanoseconds = int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0])
    process.wait()
    return nanoseconds / 1e9


def projection(lab: Lab, _: argparse.Namespace) -> None:
    """Each part is measured on two bands of the height that so many workers would have, on a torus."""
    parts = ("start", "read", "step", "write")
    for workers, target in ((16, ">= 11"), (64, "")):
        pair = replace(OX, rows=2 * -(-OX.rows // workers), edges="wrap")
        trials: dict[str, Trial] = {part: lab.phase(pair, "-p 2", part) for part in parts}
        trials |= {"coordinator": partial(coordinator_seconds, lab, workers), "one": lab.whole(OX)}
        got = replace(lab, rounds=3 * lab.rounds).medians(trials)
        each = {part: got[part] for part in ("coordinator", *parts)}
        figures = " + ".join(f"{1000 * seconds:.1f} {part}" for part, seconds in each.items())
        work = f"projected: `-p 1` over `-p {workers}` on {workers} cores"
        show(work, f"{1000 * got['one']:.1f} / ({figures}) ms", got["one"] / sum(each.values()), target)


def observers(lab: Lab, _arguments: argparse.Namespace) -> None:
    file = lab.path("observed")
    options = {
        "`--trace`": (f"--trace {file}", "<= 1.02"),
        "`--populations --every 100`": (f"--populations {file} --every 100", "<= 1.1"),
        "`--populations` at every generation": (f"--populations {file}", "<= 3"),
        "`--schedule lockstep`": ("--schedule lockstep", ""),
    }
    trials = {name: lab.whole(OX, f"-p 2 {option}") for name, (option, _) in options.items()}
    got = replace(lab, rounds=3 * lab.rounds).medians(trials | {"plain": lab.whole(OX, "-p 2")})
    for name, (_, target) in options.items():
        show_times(f"{name}, over a plain `-p 2`", got, name, "plain", target)
