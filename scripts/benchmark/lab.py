"""Grids, checked runs and interleaved timing."""

import filecmp
import json
import os
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Runs something once and returns a figure, usually its seconds.
Trial = Callable[[], float]


def timed(command: Sequence[str | Path]) -> float:
    start = time.perf_counter()
    ran = subprocess.run(command, check=False, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    seconds = time.perf_counter() - start
    if ran.returncode != 0:
        sys.exit(f"bench: {command[0]} failed:\n{ran.stderr}")
    return seconds


def fill(template: str, **values: object) -> list[str]:
    return [word.format(**values) for word in shlex.split(template)]


def require(holds: bool, what: str) -> None:
    if not holds:
        sys.exit(f"bench: wrong result from {what}")


def show(work: str, figure: str, ratio: float | None = None, target: str = "") -> None:
    """Prints a row of a Markdown table. `target` is such as `>= 0.6`."""
    verdict = ""
    if ratio is not None and target:
        sign, limit = target.split()
        verdict = "met" if (ratio >= float(limit) if sign == ">=" else ratio <= float(limit)) else "MISSED"
    shown = "" if ratio is None else f"{ratio:.2f}"
    print(f"| {work} | {figure} | {shown} | {target} | {verdict} |", flush=True)


def show_times(work: str, got: dict[str, float], above: str, below: str, target: str) -> None:
    show(work, f"{1000 * got[above]:.1f} / {1000 * got[below]:.1f} ms", got[above] / got[below], target)


@dataclass(frozen=True)
class Job:
    rule: str
    rows: int
    cols: int
    generations: int
    edges: str | None = None

    def rate(self, seconds: float) -> float:
        """In 10^9 cell updates a second."""
        return self.rows * self.cols * self.generations / seconds / 1e9


OX = Job("ox", 10_000, 10_000, 100)


@dataclass
class Lab:
    sim: Path
    folder: Path
    rounds: int

    def medians(self, trials: Mapping[str, Trial]) -> dict[str, float]:
        """One untimed round, then the trials in turn, so that noise hits all of them alike."""
        figures: dict[str, list[float]] = {name: [] for name in trials}
        for _ in range(self.rounds + 1):
            for name, trial in trials.items():
                figures[name].append(trial())
        return {name: statistics.median(values[1:]) for name, values in figures.items()}

    def path(self, *parts: object) -> Path:
        return self.folder / "-".join(str(part).replace("/", "_") for part in parts)

    def vacant(self, name: str = "out") -> Path:
        path = self.folder / name
        path.unlink(missing_ok=True)
        return path

    def grid(self, job: Job) -> Path:
        path = self.path("grid", job.rule, job.rows, job.cols)
        if not path.exists():
            size = [f"--rows={job.rows}", f"--cols={job.cols}"]
            timed([self.sim, "random", "--rule", job.rule, *size, "--seed=1", "-o", path])
            os.sync()
        return path

    def command(self, job: Job, output: Path, options: str) -> list[str | Path]:
        files: list[str | Path] = ["-i", self.grid(job), "-o", output]
        files += ["--edges", job.edges] if job.edges else []
        return [self.sim, "-q", *files, "--rule", job.rule, f"-g{job.generations}", *options.split()]

    def expected(self, job: Job) -> Path:
        """From another kernel and schedule than those that are timed, where there is one."""
        if job.generations == 0:
            return self.grid(job)
        path = self.path("expected", job.rule, job.rows, job.cols, job.generations, job.edges)
        if not path.exists():
            kernel = "avx2" if self.has_kernel("avx512") else "scalar"
            timed(self.command(job, path, f"-p 3 --halo-depth 3 --kernel {kernel}"))
            os.sync()
        return path

    def has_kernel(self, kernel: str) -> bool:
        command = [str(self.sim), "-i", "-", "-o", "-", "--kernel", kernel]
        return subprocess.run(command, input=b"o\n", capture_output=True, check=False).returncode == 0

    def whole(self, job: Job, options: str = "", launcher: Sequence[str] = ()) -> Trial:
        """The whole process's time, for a run whose result is checked."""
        expected = self.expected(job)

        def trial() -> float:
            output = self.vacant()
            seconds = timed([*launcher, *self.command(job, output, options)])
            require(filecmp.cmp(output, expected, shallow=False), f"{job} {options}")
            return seconds

        return trial

    def stepping(self, job: Job, options: str = "") -> Trial:
        """The whole process's time less that of `-g 0`."""
        full, empty = self.whole(job, options), self.whole(Job(job.rule, job.rows, job.cols, 0), options)
        return lambda: full() - empty()

    def report(self, job: Job, options: str) -> Any:
        return json.loads(subprocess.check_output(self.command(job, self.vacant(), f"{options} --report -")))

    def reported_stepping(self, job: Job) -> Trial:
        """Leaves out the files, whose time varies most when they are large."""
        return self.phase(job, "", "step")

    def phase(self, job: Job, options: str, phase: str) -> Trial:
        """The seconds of one phase in the report, for a run whose result is checked."""
        expected = self.expected(job)

        def trial() -> float:
            seconds = float(self.report(job, options)["seconds"][phase])
            require(filecmp.cmp(self.folder / "out", expected, shallow=False), f"{job} {options}")
            return seconds

        return trial

    def peak_memory(self, job: Job, options: str) -> int:
        """The peak resident bytes of the coordinator and of each worker, added up."""
        peaks: dict[str, int] = {}
        with subprocess.Popen(self.command(job, self.vacant(), options)) as process:
            while process.poll() is None:
                try:
                    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
                    for pid in [str(process.pid), *children]:
                        status = Path(f"/proc/{pid}/status").read_text()
                        peaks[pid] = 1024 * int(status.split("VmHWM:")[1].split()[0])
                except (OSError, IndexError):
                    pass  # A process has just ended.
                time.sleep(0.002)
        return sum(peaks.values())
