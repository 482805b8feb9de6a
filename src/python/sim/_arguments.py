"""From what a caller passes to what the native module takes."""

import operator
import os
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Cells = NDArray[np.uint8]
Edges = Literal["dead", "wrap", "unbounded"]
FilePath = str | os.PathLike[str]


def cells(grid: ArrayLike) -> Cells:
    """`grid` as bytes in row order: the array itself, if it is that already."""
    array = np.asarray(grid)
    if array.ndim != 2:
        raise ValueError(f"a grid has rows and columns, and this array's shape is {array.shape}")
    if array.dtype == np.uint8 and array.flags.c_contiguous:
        return array
    if array.dtype.kind not in "biu" and array.size > 0:
        raise ValueError(
            f"a cell is a state number, and this array holds {array.dtype}\nhelp: use .astype(int)"
        )
    states = _native.empty(*array.shape)
    if array.size > 0 and not 0 <= int(array.min()) <= int(array.max()) <= 255:
        raise ValueError(
            f"states are numbered from 0 to 255, and this array has {array.min()} to {array.max()}"
        )
    states[...] = array
    return states


def count(name: str, number: int) -> int:
    number = operator.index(number)
    if not 0 <= number < 2**64:
        raise ValueError(f"{number} can't be a number of {name}")
    return number


_remembered_rule = lru_cache(maxsize=16)(_native.Rule)


def rule(name: FilePath) -> _native.Rule:
    """Building a rule's table takes longer than stepping a small grid. A file may have changed, though."""
    text = os.fspath(name)
    remembered = _remembered_rule(text)
    if remembered.is_from_file:
        _remembered_rule.cache_clear()
    return remembered
