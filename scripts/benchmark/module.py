"""The Python module, beside the command and other Python programs."""

import argparse
import importlib
import time
import timeit
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from . import peers
from .lab import OX, Lab, Trial, require, show, show_times


def checked(name: str, compute: Callable[[], Any], expected: Any) -> Trial:
    def trial() -> float:
        start = time.perf_counter()
        result = compute()
        seconds = time.perf_counter() - start
        require(np.array_equal(result, expected), name)
        return seconds

    return trial


def python(lab: Lab, _: argparse.Namespace) -> None:
    sim, cellpylib = importlib.import_module("sim"), importlib.import_module("cellpylib")
    start, expected = sim.load(lab.grid(OX)), sim.load(lab.expected(OX))
    framed = peers.read(lab.grid(OX)), peers.read(lab.expected(OX))
    trials: dict[str, Trial] = {
        "module": checked("sim.run", lambda: sim.run(start), expected),
        "command": lab.whole(OX),
        "numba": lambda: peers.checked_seconds(peers.with_numba, framed[0], OX.generations, framed[1]),
    }
    got = lab.medians(trials)
    show_times("`sim.run`, over the command", got, "module", "command", "<= 1.2")
    show_times("numba, over `sim.run`", got, "numba", "module", "")

    soup = sim.load(lab.grid(replace(OX, rule="life", rows=100, cols=100)))
    after = sim.run(soup, "life", 10, "wrap")

    def with_cellpylib() -> Any:
        return cellpylib.evolve2d(np.array([soup]), 11, cellpylib.game_of_life_rule, memoize="recursive")[-1]

    tiny = np.ascontiguousarray(start[:10, :10])
    trials = {
        "module": checked("sim.run", lambda: sim.run(soup, "life", 10, "wrap"), after),
        "cellpylib": checked("cellpylib", with_cellpylib, after),
        "call": lambda: timeit.timeit(lambda: sim.run(tiny, generations=1), number=2000) / 2000,
    }
    got = lab.medians(trials)
    show_times("cellpylib, over `sim.run`: Life, 100 square, 10 generations", got, "cellpylib", "module", "")
    show("`sim.run` on 10 x 10 for one generation, in microseconds", "", 1e6 * got["call"], "<= 100")
