"""An array of cells that remembers where it came from."""

from typing import Any

import numpy as np

from . import _native


class Grid(np.ndarray[Any, np.dtype[np.uint8]]):
    """A NumPy array that keeps its rule, edges and position, so that `run` and `save` need not be told.

    Copies and slices keep the rule and the edges too. `numpy.asarray` gives a plain array.
    """

    _setting: _native.Setting | None
    _position: tuple[int, int] | None

    @property
    def rule(self) -> str | None:
        """The name of its rule."""
        return self._setting.rule if self._setting else None

    @property
    def edges(self) -> str | None:
        """Such as "dead", "wrap" or "unbounded"."""
        return self._setting.edges if self._setting else None

    @property
    def position(self) -> tuple[int, int] | None:
        """The x and y of its top-left cell. An array of another shape that is made from it has none."""
        return self._position

    def __array_finalize__(self, parent: Any) -> None:
        self._setting = getattr(parent, "_setting", None)
        has_same_shape = getattr(parent, "shape", None) == self.shape
        self._position = getattr(parent, "_position", None) if has_same_shape else None

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        # A sum is a number, and no grid.
        return array[()] if array.ndim == 0 else super().__array_wrap__(array, context)

    def __reduce__(self) -> tuple[Any, ...]:
        return with_setting, (np.asarray(self), self._setting, self._position)


def with_setting(
    cells: np.ndarray[Any, Any], setting: _native.Setting | None, position: tuple[int, int] | None
) -> Grid:
    grid = cells.view(Grid)
    grid._setting = setting
    grid._position = position
    return grid
