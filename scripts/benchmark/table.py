"""The Markdown table of results, which is printed a row at a time."""

from dataclasses import dataclass
from typing import Literal

NOT_MEASURED = "not measured"


@dataclass(frozen=True)
class Target:
    """A bound that a ratio should keep, such as `>= 0.6`."""

    sign: Literal[">=", "<="]
    limit: float

    def is_met_by(self, ratio: float) -> bool:
        if self.sign == ">=":
            return ratio >= self.limit
        return ratio <= self.limit

    def __str__(self) -> str:
        return f"{self.sign} {self.limit:g}"


def at_least(limit: float) -> Target:
    return Target(">=", limit)


def at_most(limit: float) -> Target:
    return Target("<=", limit)


def show_headings() -> None:
    print("| work | figures | ratio | target | |")
    print("| --- | --- | ---: | --- | --- |")


def show_text(work: str, text: str) -> None:
    """Prints a row that has no ratio."""
    print(f"| {work} | {text} |  |  |  |", flush=True)


def show_ratio(work: str, figures: str, ratio: float, target: Target | None = None) -> None:
    """Prints a row with `ratio`, and says whether it meets its target."""
    if target is None:
        verdict = ""
    elif target.is_met_by(ratio):
        verdict = "met"
    else:
        verdict = "MISSED"
    print(f"| {work} | {figures} | {ratio:.2f} | {target or ''} | {verdict} |", flush=True)


def show_times(work: str, seconds: float, other_seconds: float, target: Target | None = None) -> None:
    """Prints two times, and the first divided by the second."""
    figures = f"{1000 * seconds:.1f} / {1000 * other_seconds:.1f} ms"
    show_ratio(work, figures, seconds / other_seconds, target)


def show_rates(
    work: str, rate: float, other_rate: float, target: Target | None = None, *, decimals: int = 1
) -> None:
    """Prints two rates, and the first divided by the second. A slow `other_rate` needs more `decimals`."""
    figures = f"{rate:.1f} / {other_rate:.{decimals}f} Gcell/s"
    show_ratio(work, figures, rate / other_rate, target)
