"""The module's functions and classes."""

import os
import warnings
from dataclasses import dataclass, field

from numpy.typing import ArrayLike

from . import _arguments, _native
from ._arguments import Edges, FilePath
from ._grid import Grid, with_setting


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """What becomes of a pattern, as `sim analyze` says it."""

    outcome: str
    """One of extinct, still, oscillator, spaceship, settled and unsettled."""
    generation: int
    """The first at which that holds; if it is unsettled, the last one that was stepped."""
    period: int | None
    dx: int | None
    """How far east a spaceship moves in one period."""
    dy: int | None
    """How far south."""
    population: int
    """The live cells at `generation`."""
    ships: int | None
    """How many leave a settled pattern."""
    growth: float | None
    """The cells that an unsettled pattern gains a generation, if it keeps growing."""
    _description: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._description


class Simulation:
    """A grid that is stepped bit by bit. In a notebook it shows as a picture.

    `edges` is "dead", "wrap" (a torus) or "unbounded" (the infinite plane); None takes the grid's own,
    or else the rule's. Without a `rule`, a Grid runs under its own, and any other array as ox; one of only
    0 and 1 raises ValueError, as it could be Life.
    Several `workers` are threads that each step a band of the grid. They never change the result.
    """

    def __init__(
        self, grid: ArrayLike, rule: FilePath | None = None, edges: Edges | None = None, workers: int = 1
    ) -> None:
        cells, workers = _arguments.cells(grid), _arguments.count("workers", workers)
        setting, position = (grid._setting, grid.position) if isinstance(grid, Grid) else (None, None)
        chosen = None if rule is None else _arguments.rule(rule)
        self._native = _native.Simulation(cells, setting, position, chosen, edges, workers)

    @classmethod
    def open(
        cls, path: FilePath, rule: FilePath | None = None, edges: Edges | None = None, workers: int = 1
    ) -> "Simulation":
        """Starts from a file in any format that the command reads, by default with its own rule and edges."""
        simulation, chosen = cls.__new__(cls), None if rule is None else _arguments.rule(rule)
        simulation._native = _native.Simulation.open(
            os.fsdecode(path), chosen, edges, _arguments.count("workers", workers)
        )
        simulation._warn()
        return simulation

    def step(self, generations: int = 1) -> None:
        """Steps on. After Ctrl-C, `generation` says how far it got."""
        self._native.step(_arguments.count("generations", generations))

    @property
    def generation(self) -> int:
        """How many generations it has been stepped."""
        return self._native.generation()

    @property
    def grid(self) -> Grid:
        """A new array of the cells. On the infinite plane, it is the live cells' bounding box."""
        cells, position = self._native.grid()
        return with_setting(cells, self._native.setting(), position)

    @property
    def population(self) -> int:
        """How many cells aren't dead."""
        return sum(self.populations[1:])

    @property
    def populations(self) -> list[int]:
        """How many cells are in each state. On the infinite plane, state 0 counts as none."""
        return self._native.populations()

    def analyze(self, generations: int = 100_000) -> Analysis:
        """Steps a copy until the pattern's fate is known, by `generations` at most."""
        return Analysis(**self._native.analyze(_arguments.count("generations", generations)))

    def save(self, path: FilePath) -> None:
        """Writes the grid in the format that the extension names, such as .rle or .png, or as it came."""
        self._native.save(os.fsdecode(path))
        self._warn()

    def _warn(self) -> None:
        for warning in self._native.take_warnings():
            warnings.warn(warning, stacklevel=3)

    def _repr_png_(self) -> bytes:
        return self._native.png()

    def __repr__(self) -> str:
        setting = self._native.setting()
        return (
            f"<sim.Simulation of {setting.rule} with {setting.edges} edges, at generation {self.generation}>"
        )


def load(path: FilePath, rule: FilePath | None = None) -> Grid:
    """Reads a grid file as state numbers. Give the `rule` if its symbols aren't those of ox or Life."""
    return Simulation.open(path, rule).grid


def run(
    grid: ArrayLike,
    rule: FilePath | None = None,
    generations: int = 100,
    edges: Edges | None = None,
    workers: int = 1,
) -> Grid:
    """Returns `grid` after so many generations, as a new array. The arguments are those of Simulation."""
    generations = _arguments.count("generations", generations)
    simulation = Simulation(grid, rule, edges, workers)
    simulation.step(generations)
    return simulation.grid


def save(path: FilePath, grid: ArrayLike, rule: FilePath | None = None, edges: Edges | None = None) -> None:
    """Writes `grid` in the format that the extension names, or else as rows of the rule's symbols."""
    Simulation(grid, rule, edges).save(path)
