"""The suites that measure the kernels on one core, beside the ceiling and beside other programs."""

import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from . import peers
from .ceiling import show_share_of_ceiling
from .lab import OX, Job, Lab, Trial, require_same_file, timed
from .table import NOT_MEASURED, Target, at_least, show_rates, show_ratio, show_text, show_times

LIFE = Job("life", rows=8192, cols=8192, generations=1000)
OTHER_LIFE_LIKE_RULES = ["B36/S23", "B2/S34H"]
TWO_STATE_COURSE_RULES = ["cs3361-fall2020", "cs3361-fall2022", "cs3361-spring2023", "cs3361-spring2024"]


def ceiling(lab: Lab) -> None:
    """Compares a small, a middling and a large circuit with what the CPU's logic allows."""
    jobs = {"Life": LIFE, "`ox`": OX, "`cs3361-spring2026`": replace(OX, rule="cs3361-spring2026")}
    for name, job in jobs.items():
        for kernel in ("avx512", "avx2"):
            show_share_of_ceiling(lab, name, job, kernel)


def ox(lab: Lab) -> None:
    """Compares the default rule with numba and numpy."""
    # numpy is too slow for all the generations.
    numpy_job = replace(OX, generations=4)
    trials = {"stepping": lab.stepping(OX), "whole": lab.whole_process(OX)}
    trials["numba"] = peers.stepping(lab, peers.with_numba, OX)
    trials["numpy"] = peers.stepping(lab, peers.with_numpy, numpy_job)
    medians = lab.medians(trials)

    rate = OX.rate(medians["stepping"])
    times = f"{medians['numba']:.3f} / {medians['whole']:.3f} s"
    target = at_least(4) if lab.has_kernel("avx512") else None
    show_ratio("numba's stepping, over our whole process", times, medians["numba"] / medians["whole"], target)
    show_rates("`ox` stepping, over numpy", rate, numpy_job.rate(medians["numpy"]), decimals=2)


def numba_on_avx2(start: Path, expected: Path) -> float:
    """Times numba with AVX2 only. It chooses its instructions on import, so it needs its own process."""
    command = [sys.executable, "-m", "benchmark.peers", str(start), str(expected), str(OX.generations)]
    environment = os.environ | {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+fma,+bmi,+bmi2"}
    return float(subprocess.check_output(command, env=environment))


def avx2(lab: Lab) -> None:
    """Shows what a CPU without AVX-512 gets."""
    if not lab.has_kernel("avx2"):
        show_text("AVX2", NOT_MEASURED)
        return
    five_by_five = replace(OX, rule="cs3361-spring2026")
    medians = lab.medians(
        {
            "ox": lab.stepping(OX, "--kernel avx2"),
            "5x5": lab.stepping(five_by_five, "--kernel avx2"),
            "whole": lab.whole_process(OX, "--kernel avx2"),
            "numba": partial(numba_on_avx2, lab.grid(OX), lab.expected(OX)),
        }
    )
    rate = OX.rate(medians["ox"])
    show_rates("AVX2: `ox` stepping, over numba", rate, OX.rate(medians["numba"]), at_least(2))
    work = "AVX2: numba's stepping, over our whole process"
    show_times(work, medians["numba"], medians["whole"], at_least(3.5))
    work = f"AVX2: `{five_by_five.rule}`, over `ox`"
    show_rates(work, five_by_five.rate(medians["5x5"]), rate, at_least(0.25))


@dataclass(frozen=True)
class LifePeer:
    """Another Life program, which reads and writes RLE."""

    # This is its command, with {input}, {output} and {generations}.
    template: str
    job: Job

    def command(self, start: Path, output: Path, generations: int) -> list[str]:
        words = shlex.split(self.template)
        return [word.format(input=start, output=output, generations=generations) for word in words]


def life_peers(lab: Lab) -> dict[str, LifePeer]:
    """The programs of `--peer`, and bgolly, by name."""
    programs = {name: LifePeer(template, LIFE) for name, template in lab.tools.life_peers.items()}
    if lab.tools.bgolly:
        template = shlex.quote(lab.tools.bgolly) + " -a QuickLife -m {generations} -q -q -o {output} {input}"
        programs["bgolly"] = LifePeer(template, Job("life", rows=2048, cols=2048, generations=300))
    return programs


def write_live_cells(lab: Lab, rle: Path, matrix: Path) -> None:
    """Writes the bounding box of a pattern's live cells. Without its header, the position is lost."""
    body = re.sub(r"(?m)^[#x].*\n", "", rle.read_text())
    command = [str(lab.sim), "-i-", "--from=rle", "-g0", "--to=matrix", "-o", str(matrix)]
    subprocess.run(command, input=body.encode(), check=True)


def life_peer_stepping(lab: Lab, name: str, peer: LifePeer) -> Trial:
    """A trial of the peer's stepping. Its live cells must be ours, wherever it puts them."""
    start = lab.path(name, "start.rle")
    end = lab.path(name, "end.rle")
    expected = lab.path(name, "expected")
    lab.write_as_rle(peer.job, start, end)
    write_live_cells(lab, end, expected)

    def trial() -> float:
        output = lab.fresh_path("peer.rle")
        empty_seconds = timed(peer.command(start, output, 0))
        full_seconds = timed(peer.command(start, output, peer.job.generations))
        actual = lab.fresh_path()
        write_live_cells(lab, output, actual)
        require_same_file(actual, expected, name)
        return full_seconds - empty_seconds

    return trial


def life(lab: Lab) -> None:
    """Compares the two-state rules with each other, and with other Life programs."""
    programs = life_peers(lab)
    trials: dict[str, Trial] = {}
    for rule in ["life", *OTHER_LIFE_LIKE_RULES, *TWO_STATE_COURSE_RULES]:
        trials[rule] = lab.stepping(replace(LIFE, rule=rule))
    for name, peer in programs.items():
        trials[name] = life_peer_stepping(lab, name, peer)
    if lab.has_kernel("avx2"):
        trials["avx2"] = lab.stepping(LIFE, "--kernel avx2")
    medians = lab.medians(trials)

    life_rate = LIFE.rate(medians["life"])
    for rule in OTHER_LIFE_LIKE_RULES + TWO_STATE_COURSE_RULES:
        show_rates(f"`{rule}`, over Life", LIFE.rate(medians[rule]), life_rate, at_least(0.6))
    for name, peer in programs.items():
        peer_rate = peer.job.rate(medians[name])
        has_targets = name != "bgolly"
        target = at_least(2) if has_targets else None
        show_rates(f"Life, over {name}", life_rate, peer_rate, target, decimals=2)
        if "avx2" in medians:
            target = at_least(1) if has_targets else None
            avx2_rate = LIFE.rate(medians["avx2"])
            show_rates(f"Life on AVX2, over {name}", avx2_rate, peer_rate, target, decimals=2)


@dataclass(frozen=True)
class Variant:
    """A job to compare with the square `ox` job, and the share of that job's rate that it should reach."""

    name: str
    job: Job
    target: Target | None


def compare_with_ox(lab: Lab, variants: list[Variant]) -> None:
    trials = {"ox": lab.stepping(OX)}
    for variant in variants:
        trials[variant.name] = lab.stepping(variant.job)
    medians = lab.medians(trials)

    ox_rate = OX.rate(medians["ox"])
    for variant in variants:
        rate = variant.job.rate(medians[variant.name])
        show_rates(f"{variant.name}, over square `ox`", rate, ox_rate, variant.target)


def write_eight_state_rule(lab: Lab) -> Path:
    """Writes a rule with shared weights and no pattern in its table, which is the hardest of its size."""
    symbols = ".abcdefg"
    weights = [0, 1, 1, 3, -3, 2, -1, -2]
    text = ""
    for state, weight in enumerate(weights):
        changes = []
        for jump in (7, 5, 3, 2):
            next_symbol = symbols[(state + jump) % len(symbols)]
            changes.append(f'{{ when = "sum % {state + jump} == 1", to = "{next_symbol}" }}')
        text += "[[states]]\n"
        text += f'symbol = "{symbols[state]}"\n'
        text += f"weight = {weight}\n"
        text += f"next = [{', '.join(changes)}]\n"
    path = lab.path("eight.toml")
    path.write_text(text)
    return path


def rules(lab: Lab) -> None:
    """Compares other rules of many states with `ox`."""
    eight_states = str(write_eight_state_rule(lab))
    variants = [
        Variant("`cs3361-2025`", replace(OX, rule="cs3361-2025"), at_least(0.5)),
        Variant("`cs3361-fall2023`", replace(OX, rule="cs3361-fall2023"), at_least(0.5)),
        Variant("`345/2/4`", replace(OX, rule="345/2/4"), at_least(0.5)),
        Variant("`cs3361-spring2026`", replace(OX, rule="cs3361-spring2026"), at_least(0.25)),
        Variant("8 states, weights -3 to 3", replace(OX, rule=eight_states), at_least(0.5)),
    ]
    # The targets hold only for AVX-512.
    if not lab.has_kernel("avx512"):
        variants = [replace(variant, target=None) for variant in variants]
    compare_with_ox(lab, variants)


def shapes(lab: Lab) -> None:
    """Compares a very wide grid and a very tall one with the square."""
    variants = []
    for rows, cols in ((100, 1_000_000), (1_000_000, 100)):
        shape = f"{rows:,} x {cols:,}"
        variants.append(Variant(f"`ox` {shape}", Job("ox", rows, cols, generations=100), at_least(0.25)))
        variants.append(Variant(f"Life {shape}", Job("life", rows, cols, generations=400), target=None))
    compare_with_ox(lab, variants)
