"""The suite that compares Golly's other families of rules with bgolly and with `ox`."""

from dataclasses import dataclass, replace
from pathlib import Path

from compare_with_golly import have_the_same_cells

from .lab import Command, Job, Lab, Trial, require, timed
from .table import NOT_MEASURED, at_least, show_rates, show_text

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
SIDE = 2048
HENSEL = Job("B2-a/S12", SIDE, SIDE, generations=100)
WIREWORLD = Job(str(FIXTURES / "WireWorld.rule"), SIDE, SIDE, generations=10)
BOSCO = Job("R5,C0,M1,S34..58,B34..45,NM", SIDE, SIDE, generations=100)


@dataclass(frozen=True)
class Contest:
    """A job, and those of bgolly's algorithms that can run it."""

    name: str
    job: Job
    algorithms: list[str]


CONTESTS = [
    Contest("a Hensel rule", HENSEL, ["QuickLife", "HashLife"]),
    Contest("WireWorld", WIREWORLD, ["RuleLoader"]),
    Contest("Bosco's rule", BOSCO, ["Larger than Life"]),
]


def bgolly_stepping(lab: Lab, bgolly: str, algorithm: str, job: Job) -> Trial:
    """A trial of bgolly's time, minus its time for no generations. Its live cells must be ours."""
    start = lab.path("golly", job.rule, "start.rle")
    expected = lab.path("golly", job.rule, "end.rle")
    lab.write_as_rle(job, start, expected)

    def command(generations: int) -> Command:
        return [bgolly, "-a", algorithm, "-s", f"{FIXTURES}/", "-m", str(generations), "-q", "-q"]

    output = lab.fresh_path("golly.rle")
    timed([*command(job.generations), "-o", output, start])
    require(have_the_same_cells(expected.read_text(), output.read_text()), job.rule)

    def trial() -> float:
        # The timed runs write nothing, because the random start takes longer to write than the result.
        full_seconds = timed([*command(job.generations), start])
        empty_seconds = timed([*command(0), start])
        return full_seconds - empty_seconds

    return trial


def fastest(trials: dict[str, Trial]) -> str:
    """The name of the fastest trial. One run of each decides, so a hopeless one is not timed again."""
    if len(trials) == 1:
        return list(trials)[0]
    seconds = {name: trial() for name, trial in trials.items()}
    return min(seconds, key=lambda name: seconds[name])


def compare_with_bgolly(lab: Lab, bgolly: str, contest: Contest) -> None:
    job = contest.job
    trials = {algorithm: bgolly_stepping(lab, bgolly, algorithm, job) for algorithm in contest.algorithms}
    algorithm = fastest(trials)
    medians = lab.medians({"sim": lab.reported_stepping(job), "bgolly": trials[algorithm]})
    work = f"{contest.name} stepping, over bgolly's {algorithm}"
    show_rates(work, job.rate(medians["sim"]), job.rate(medians["bgolly"]), at_least(10), decimals=3)


def golly_rules(lab: Lab) -> None:
    for contest in CONTESTS:
        if lab.tools.bgolly:
            compare_with_bgolly(lab, lab.tools.bgolly, contest)
        else:
            show_text(f"{contest.name} stepping, over bgolly", NOT_MEASURED)

    hensel = replace(HENSEL, generations=2000)
    ox = replace(hensel, rule="ox")
    medians = lab.medians({"hensel": lab.stepping(hensel), "ox": lab.stepping(ox)})
    work = "a Hensel rule stepping, over `ox`"
    show_rates(work, hensel.rate(medians["hensel"]), ox.rate(medians["ox"]), at_least(0.25))
