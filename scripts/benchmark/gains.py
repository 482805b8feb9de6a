"""The suites that time whole processes on one core, as a gain over the release f843529."""

from dataclasses import dataclass, replace
from pathlib import Path

from .golly_rules import BOSCO, FIXTURES
from .lab import OX, Job, Lab
from .one_core import LIFE
from .table import NOT_MEASURED, at_least, show_text, show_times

NO_SLOWER = 1.0
# Noise alone can make one program seem this much slower than itself.
NO_SLOWER_BUT_FOR_NOISE = 0.9

# No circuit is stored for this rule. It has the weights of `ox`, and other conditions.
NEW_TERM = {
    ".": (0, [("sum > 0 && fibonacci(sum)", "o"), ("prime(-sum)", "x")]),
    "o": (1, [("sum < 1", "."), ("sum >= 7", "O")]),
    "O": (2, [("prime(sum)", "."), ("sum < 9", "o")]),
    "x": (-1, [("sum > 1", "."), ("sum <= -6", "X")]),
    "X": (-2, [("power_of_two(abs(sum))", "."), ("sum > -11", "x")]),
}
# A cell with four grains or more gives one to each of its four neighbours.
SANDPILE = {
    str(grains): (grains // 4, [(f"sum == {gained}", str(grains % 4 + gained)) for gained in range(5)])
    for grains in range(8)
}
MANY_LETTERS = "B2ce3aiky4cnqt5ek6in/S1c2ak3-cq4iwz5jr6c"


@dataclass(frozen=True)
class Gain:
    """A job, and how many times as fast as the release it should be with AVX-512 and with AVX2."""

    name: str
    job: Job
    avx512: float
    avx2: float


def write_rule(
    lab: Lab, name: str, heading: str, states: dict[str, tuple[int, list[tuple[str, str]]]]
) -> str:
    """Writes a rule file, in which each symbol has a weight and pairs of a condition and a next symbol."""
    text = heading + "\n"
    for symbol, (weight, changes) in states.items():
        clauses = ", ".join(f'{{ when = "{when}", to = "{to}" }}' for when, to in changes)
        text += f'[[states]]\nsymbol = "{symbol}"\nweight = {weight}\nnext = [{clauses}]\n'
    path = lab.path(name)
    path.write_text(text)
    return str(path)


def wanted_gains(lab: Lab) -> list[Gain]:
    new_term = write_rule(lab, "term.toml", "", NEW_TERM)
    sandpile = write_rule(lab, "sandpile.toml", 'neighbors = "von-neumann"', SANDPILE)

    def like_life(rule: str) -> Job:
        return replace(LIFE, rule=rule)

    def smaller(rule: str) -> Job:
        """The release is slow on these rules, so their grid is a quarter of Life's."""
        return Job(rule, rows=4096, cols=4096, generations=1000)

    return [
        Gain("`ox`", OX, 1.7, 1.25),
        Gain("`cs3361-2025`", replace(OX, rule="cs3361-2025"), 1.5, 1.25),
        Gain("`cs3361-spring2026`", replace(OX, rule="cs3361-spring2026"), 1.5, NO_SLOWER),
        Gain("a new term's rule", replace(OX, rule=new_term), 1.2, NO_SLOWER),
        Gain("Life", LIFE, 1.1, NO_SLOWER),
        Gain("HighLife", like_life("highlife"), 1.5, 2),
        Gain("Day & Night", like_life("daynight"), 1.5, 2),
        Gain("`B358/S2467`", like_life("B358/S2467"), 1.5, 2),
        Gain("`B2-a/S12`", smaller("B2-a/S12"), 3.5, 3),
        Gain("a Hensel rule with many letters", smaller(MANY_LETTERS), 1.8, 1.5),
        Gain("Brian's Brain", smaller("briansbrain"), 4, 2.5),
        Gain("Star Wars", smaller("starwars"), 2.5, 2.5),
        Gain("`3457/357/5`", smaller("3457/357/5"), 2.5, 2.5),
        Gain("`12/34/25`", smaller("12/34/25"), 2.5, 2.5),
        Gain("WireWorld", smaller(str(FIXTURES / "WireWorld.rule")), 4, 4),
        Gain("a sandpile", replace(smaller(sandpile), generations=20), 15, 10),
        Gain("Bosco's rule", replace(smaller(BOSCO.rule), generations=100), 1.5, NO_SLOWER),
        Gain(
            "Majority, of range 4",
            replace(smaller("R4,C0,M1,S41..81,B41..81,NM"), generations=100),
            1.5,
            NO_SLOWER,
        ),
    ]


def show_gain(lab: Lab, release: Path, name: str, job: Job, options: str, target: float) -> None:
    """Both programs must give the same file."""
    trials = {
        "release": replace(lab, sim=release).whole_process(job, options),
        "now": lab.whole_process(job, options),
    }
    medians = lab.medians(trials)
    method = lab.report(job, lab.fresh_path(), options)["method"]
    work = f"f843529 over now: {name} {options} ({method})"
    show_times(work, medians["release"], medians["now"], at_least(target))


def gains(lab: Lab) -> None:
    """Times a few rules of each family, on each kernel that has targets."""
    if lab.tools.release is None:
        show_text("gains over f843529", NOT_MEASURED)
        return
    for gain in wanted_gains(lab):
        for kernel, target in (("avx512", gain.avx512), ("avx2", gain.avx2)):
            if lab.has_kernel(kernel):
                show_gain(lab, lab.tools.release, gain.name, gain.job, f"--kernel {kernel}", target)
    small = replace(wanted_gains(lab)[3].job, rows=50, cols=50)
    work = "a new term's rule on 50 x 50"
    show_gain(lab.with_more_rounds(10), lab.tools.release, work, small, "", NO_SLOWER_BUT_FOR_NOISE)


def collection(lab: Lab) -> None:
    """Times each rule file that comes with Golly. None may have become slower."""
    if lab.tools.release is None or lab.tools.bgolly is None:
        show_text("Golly's rule files", NOT_MEASURED)
        return
    # The program is in usr/bin or usr/games, and the rules are in usr/share.
    folder = Path(lab.tools.bgolly).parents[1] / "share/golly/Rules"
    for path in sorted(folder.glob("*.rule")):
        job = Job(str(path), rows=1024, cols=2048, generations=50)
        show_gain(lab, lab.tools.release, path.stem, job, "", NO_SLOWER_BUT_FOR_NOISE)
