"""What is measured, against what, and the target for each ratio."""

import argparse
import filecmp
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

from . import peers
from .lab import OX, Job, Lab, Trial, fill, require, show, show_times, timed

LIFE = Job("life", 8192, 8192, 1000)
NOT_MEASURED = "not measured"


def ceiling(arguments: argparse.Namespace, rule: str) -> dict[str, Trial]:
    def trial() -> float:
        lines = subprocess.check_output(shlex.split(arguments.ceiling), text=True).splitlines()
        return float(dict(line.split() for line in lines)[rule])

    return {"ceiling": trial} if arguments.ceiling else {}


def show_share(work: str, rate: float, of: float | None, target: str) -> None:
    if of is None:
        show(work, f"{rate:.1f} Gcell/s; the ceiling is {NOT_MEASURED}")
    else:
        show(f"{work}, over the ceiling", f"{rate:.1f} / {of:.1f} Gcell/s", rate / of, target)


def python_peer(lab: Lab, stepper: peers.Stepper, job: Job) -> Trial:
    start, expected = peers.read(lab.grid(job)), peers.read(lab.expected(job))
    return lambda: peers.checked_seconds(stepper, start, job.generations, expected)


def ox(lab: Lab, arguments: argparse.Namespace) -> None:
    brief = replace(OX, generations=4)
    trials = {"stepping": lab.stepping(OX), "whole": lab.whole(OX), **ceiling(arguments, "ox")}
    trials |= {
        "numba": python_peer(lab, peers.with_numba, OX),
        "numpy": python_peer(lab, peers.with_numpy, brief),
    }
    got = lab.medians(trials)
    rate, numpy = OX.rate(got["stepping"]), brief.rate(got["numpy"])
    show_share("`ox` stepping", rate, got.get("ceiling"), ">= 0.85")
    show_share("`ox` whole process", OX.rate(got["whole"]), got.get("ceiling"), ">= 0.72")
    times = f"{got['numba']:.3f} / {got['whole']:.3f} s"
    show(
        "numba's stepping, over our whole process",
        times,
        got["numba"] / got["whole"],
        ">= 4" if lab.has_kernel("avx512") else "",
    )
    show("`ox` stepping, over numpy", f"{rate:.1f} / {numpy:.2f} Gcell/s", rate / numpy)


def avx2(lab: Lab, _: argparse.Namespace) -> None:
    if not lab.has_kernel("avx2"):
        show("AVX2", NOT_MEASURED)
        return
    start, expected, term = lab.grid(OX), lab.expected(OX), replace(OX, rule="cs3361-spring2026")
    # numba chooses its instructions as it is imported, so this peer needs a process of its own.
    peer = [sys.executable, "-m", "benchmark.peers", str(start), str(expected), str(OX.generations)]
    held = os.environ | {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+fma,+bmi,+bmi2"}
    trials = {name: lab.stepping(job, "--kernel avx2") for name, job in (("ox", OX), ("term", term))}
    trials |= {"whole": lab.whole(OX, "--kernel avx2")}
    got = lab.medians(trials | {"numba": lambda: float(subprocess.check_output(peer, env=held))})
    ours, slower, numba = (OX.rate(got[name]) for name in ("ox", "term", "numba"))
    show("AVX2: `ox` stepping, over numba", f"{ours:.1f} / {numba:.1f} Gcell/s", ours / numba, ">= 2")
    show_times("AVX2: numba's stepping, over our whole process", got, "numba", "whole", ">= 3.5")
    show(f"AVX2: `{term.rule}`, over `ox`", f"{slower:.1f} / {ours:.1f} Gcell/s", slower / ours, ">= 0.25")


def life_peer(lab: Lab, name: str, template: str, job: Job) -> Trial:
    """The peer reads and writes RLE. Its live cells must be ours, wherever it puts them."""

    def live_cells(source: Path, target: Path) -> Path:
        body = re.sub(r"(?m)^[#x].*\n", "", source.read_text())
        subprocess.run(
            [lab.sim, "-i-", "--from=rle", "-g0", "--to=matrix", "-o", target],
            input=body.encode(),
            check=True,
        )
        return target

    start, end = lab.path(name, "start.rle"), lab.path(name, "end.rle")
    timed(lab.command(replace(job, generations=0), start, ""))
    timed(lab.command(job, end, ""))
    expected = live_cells(end, lab.path(name, "expected"))

    def trial() -> float:
        output = lab.vacant("peer.rle")
        empty = timed(fill(template, input=start, output=output, generations=0))
        full = timed(fill(template, input=start, output=output, generations=job.generations))
        require(filecmp.cmp(live_cells(output, lab.vacant()), expected, shallow=False), name)
        return full - empty

    return trial


def life(lab: Lab, arguments: argparse.Namespace) -> None:
    others = [replace(LIFE, rule=rule) for rule in ("B36/S23", "B2/S34H")]
    names = ("fall2020", "fall2022", "spring2023", "spring2024")
    terms = [replace(LIFE, rule=f"cs3361-{name}") for name in names]
    rivals = {name: (template, LIFE) for name, template in arguments.peer}
    if arguments.bgolly:
        template = (
            f"{shlex.quote(arguments.bgolly)} -a QuickLife -m {{generations}} -q -q -o {{output}} {{input}}"
        )
        rivals["bgolly"] = (template, Job("life", 2048, 2048, 300))
    trials = {job.rule: lab.stepping(job) for job in [LIFE, *others, *terms]} | ceiling(arguments, "life")
    trials |= {name: life_peer(lab, name, template, job) for name, (template, job) in rivals.items()}
    trials |= {"avx2": lab.stepping(LIFE, "--kernel avx2")} if lab.has_kernel("avx2") else {}
    got = lab.medians(trials)
    show_share("Life stepping", LIFE.rate(got["life"]), got.get("ceiling"), ">= 0.6")
    for job in others:
        show_share(f"{job.rule} stepping", job.rate(got[job.rule]), got.get("ceiling"), ">= 0.25")
    for job in terms:
        rate, life_rate = job.rate(got[job.rule]), LIFE.rate(got["life"])
        show(f"`{job.rule}`, over Life", f"{rate:.1f} / {life_rate:.1f} Gcell/s", rate / life_rate, ">= 0.6")
    for name, (_, job) in rivals.items():
        for kernel, label, target in (("life", "Life", ">= 2"), ("avx2", "Life on AVX2", ">= 1")):
            if kernel in got:
                ours, theirs = LIFE.rate(got[kernel]), job.rate(got[name])
                figures = f"{ours:.1f} / {theirs:.2f} Gcell/s"
                show(f"{label}, over {name}", figures, ours / theirs, "" if name == "bgolly" else target)


def eight_states(lab: Lab) -> str:
    """A rule with shared weights and no pattern in its table: the hardest of its size."""
    symbols, text = ".abcdefg", ""
    for state, weight in enumerate([0, 1, 1, 3, -3, 2, -1, -2]):
        changes = [
            f'{{ when = "sum % {n + state} == 1", to = "{symbols[(state + n) % 8]}" }}' for n in (7, 5, 3, 2)
        ]
        text += f'[[states]]\nsymbol = "{symbols[state]}"\nweight = {weight}\nnext = [{", ".join(changes)}]\n'
    path = lab.path("eight.toml")
    path.write_text(text)
    return str(path)


def against_ox(lab: Lab, jobs: dict[str, tuple[Job, str]]) -> None:
    got = lab.medians({"ox": lab.stepping(OX)} | {name: lab.stepping(job) for name, (job, _) in jobs.items()})
    for name, (job, target) in jobs.items():
        rate, square = job.rate(got[name]), OX.rate(got["ox"])
        show(f"{name}, over square `ox`", f"{rate:.1f} / {square:.1f} Gcell/s", rate / square, target)


def rules(lab: Lab, _: argparse.Namespace) -> None:
    targets = {"cs3361-2025": 0.5, "cs3361-fall2023": 0.5, "345/2/4": 0.5, "cs3361-spring2026": 0.25}
    jobs = {f"`{rule}`": (replace(OX, rule=rule), f">= {target}") for rule, target in targets.items()}
    jobs["8 states, weights -3 to 3"] = (replace(OX, rule=eight_states(lab)), ">= 0.5")
    # The targets are for AVX-512.
    against_ox(
        lab, jobs if lab.has_kernel("avx512") else {name: (job, "") for name, (job, _) in jobs.items()}
    )


def shapes(lab: Lab, _: argparse.Namespace) -> None:
    jobs = {}
    for rows, cols in ((100, 1_000_000), (1_000_000, 100)):
        jobs[f"`ox` {rows:,} x {cols:,}"] = (Job("ox", rows, cols, 100), ">= 0.25")
        jobs[f"Life {rows:,} x {cols:,}"] = (Job("life", rows, cols, 400), "")
    against_ox(lab, jobs)


def workers(lab: Lab, _: argparse.Namespace) -> None:
    options = {"1": "-p 1", "2": "-p 2", "shm": "-p 16", "pipe": "-p 16 --transport pipe"}
    got = lab.medians({name: lab.whole(OX, option) for name, option in options.items()})
    show_times("`ox` whole process, `-p 1` over `-p 2`", got, "1", "2", ">= 1.7")
    for transport in ("shm", "pipe"):
        show_times(f"`-p 16` by {transport}, over `-p 2`", got, transport, "2", "<= 1.2")


def files(lab: Lab, _: argparse.Namespace) -> None:
    copy = replace(OX, generations=0)

    def serial_share() -> float:
        seconds = lab.report(copy, "-p 2")["seconds"]
        return float(seconds["serial"] / seconds["total"])

    got = lab.medians(
        {
            "sim": lab.whole(copy, "-p 2"),
            "one": lab.whole(copy, "-p 1"),
            "cp": lambda: timed(["cp", "--reflink=never", lab.grid(copy), lab.vacant()]),
            "serial": serial_share,
        }
    )
    show_times("`-g 0 -p 2`, over `cp`", got, "sim", "cp", "<= 1.5")
    show_times("`-g 0`, `-p 1` over `-p 2`", got, "one", "sim", ">= 1.45")
    show("the coordinator's serial share of that", "", got["serial"], "<= 0.1")


def startup(lab: Lab, _: argparse.Namespace) -> None:
    nothing = shutil.which("true") or "/bin/true"

    def empty_processes() -> float:
        start = time.perf_counter()
        for pid in [os.posix_spawn(nothing, [nothing], {}) for _ in range(16)]:
            os.waitpid(pid, 0)
        return time.perf_counter() - start

    trials = {"sim": lab.whole(Job("ox", 100, 100, 100), "-p 16"), "empty": empty_processes}
    got = replace(lab, rounds=10 * lab.rounds).medians(trials)
    show_times("100 x 100 at `-p 16`, over 16 empty processes", got, "sim", "empty", "<= 3")


def size(lab: Lab, _: argparse.Namespace) -> None:
    for small, bytes_a_cell in ((OX, 1.25), (replace(OX, rule="life"), 0.2)):
        large = replace(small, rows=32_000, cols=32_000)
        for job, count in ((small, 1), (small, 16), (large, 1), (large, 16)):
            used, allowed = (
                lab.peak_memory(job, f"-p {count}"),
                bytes_a_cell * job.rows * job.cols + 8e6 * count,
            )
            work = f"`{job.rule}` {job.rows:,} square at `-p {count}`, memory over its bound"
            show(work, f"{used / 1e6:.0f} / {allowed / 1e6:.0f} MB", used / allowed, "<= 1")
        for part, trial in (("whole process", lab.whole), ("stepping by `--report`", lab.reported_stepping)):
            got = lab.medians({"small": trial(small), "large": trial(large)})
            slow, fast = large.rate(got["large"]), small.rate(got["small"])
            work = f"`{small.rule}` time a cell, 32,000 over 10,000, {part}"
            show(work, f"{slow:.1f} and {fast:.1f} Gcell/s", fast / slow, "<= 1.2")


def mpi(lab: Lab, arguments: argparse.Namespace) -> None:
    if not arguments.mpi_sim:
        show("2 MPI ranks, over `-p 2`", NOT_MEASURED)
        return
    ranks, launcher = replace(lab, sim=arguments.mpi_sim), [*shlex.split(arguments.mpirun), "-n", "2"]
    full, empty = (ranks.whole(job, "--transport mpi", launcher) for job in (OX, Job("ox", 1, 1, 100)))
    got = lab.medians({"ranks": lambda: full() - empty(), "workers": lab.whole(OX, "-p 2")})
    show_times("2 MPI ranks less `mpirun`'s start, over `-p 2`", got, "ranks", "workers", "<= 1.25")
    for cols, generations in ((64, 20_000), (1_000_000, 200)):
        command = ranks.command(Job("ox", 2, cols, generations), lab.vacant(), "--transport mpi --report -")
        worker = json.loads(subprocess.check_output([*launcher, *command]))["workers"][0]
        show(
            f"an MPI exchange of {cols:,} bytes",
            f"{1e6 * worker['wait_seconds'] / worker['messages']:.1f} us",
        )
