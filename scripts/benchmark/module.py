"""The suite that compares the Python module with the command, and with other Python programs."""

import importlib
import time
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np

from . import peers
from .lab import OX, Job, Lab, Trial, require
from .table import at_most, show_ratio, show_times

SMALL_LIFE = Job("life", rows=100, cols=100, generations=10)
# One call on a tiny grid is too short to time, so this many are timed together.
TINY_CALLS = 2000


def checked(name: str, compute: Callable[[], Any], expected: Any) -> Trial:
    """A trial that times `compute`, and checks the array that it returns."""

    def trial() -> float:
        start = time.perf_counter()
        result = compute()
        seconds = time.perf_counter() - start
        require(np.array_equal(result, expected), name)
        return seconds

    return trial


def large_grid(lab: Lab, sim: Any) -> None:
    start = sim.load(lab.grid(OX))
    expected = sim.load(lab.expected(OX))
    medians = lab.medians(
        {
            "module": checked("sim.run", lambda: sim.run(start), expected),
            "command": lab.whole_process(OX),
            "numba": peers.stepping(lab, peers.with_numba, OX),
        }
    )
    show_times("`sim.run`, over the command", medians["module"], medians["command"], at_most(1.2))
    show_times("numba, over `sim.run`", medians["numba"], medians["module"])


def small_grids(lab: Lab, sim: Any, cellpylib: Any) -> None:
    soup = sim.load(lab.grid(SMALL_LIFE))
    tiny = np.ascontiguousarray(sim.load(lab.grid(OX))[:10, :10])

    def with_sim() -> Any:
        return sim.run(soup, rule="life", generations=SMALL_LIFE.generations, edges="wrap")

    def with_cellpylib() -> Any:
        # cellpylib counts the start as a time step, and returns all the steps.
        steps = SMALL_LIFE.generations + 1
        history = cellpylib.evolve2d(
            np.array([soup]), steps, cellpylib.game_of_life_rule, memoize="recursive"
        )
        return history[-1]

    def tiny_call_seconds() -> float:
        return timeit.timeit(lambda: sim.run(tiny, generations=1), number=TINY_CALLS) / TINY_CALLS

    expected = with_sim()
    medians = lab.medians(
        {
            "module": checked("sim.run", with_sim, expected),
            "cellpylib": checked("cellpylib", with_cellpylib, expected),
            "tiny": tiny_call_seconds,
        }
    )
    work = "cellpylib, over `sim.run`: Life, 100 square, 10 generations"
    show_times(work, medians["cellpylib"], medians["module"])
    work = "`sim.run` on 10 x 10 for one generation, in microseconds"
    show_ratio(work, "", 1e6 * medians["tiny"], at_most(100))


def python(lab: Lab) -> None:
    # These are imported late, so that the other suites run without them.
    sim = importlib.import_module("sim")
    cellpylib = importlib.import_module("cellpylib")
    large_grid(lab, sim)
    small_grids(lab, sim, cellpylib)
