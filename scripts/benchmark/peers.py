"""The `ox` rule in numpy and in numba: our own, and as fast as we know how to write them."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from .lab import require

Cells = NDArray[np.int8]
Stepper = Callable[[Cells, int], Cells]

# A cell is its weight.
WEIGHTS = {".": 0, "o": 1, "O": 2, "x": -1, "X": -2}


def read(path: Path) -> Cells:
    """The grid inside a frame of dead cells."""
    text = np.fromfile(path, dtype=np.uint8)
    cols = int(np.argmax(text == ord("\n")))
    weights = np.zeros(256, dtype=np.int8)
    for symbol, weight in WEIGHTS.items():
        weights[ord(symbol)] = weight
    return np.pad(weights[text.reshape(-1, cols + 1)[:, :cols]], 1)


def next_weight(cell: Any, total: Any) -> Any:
    """No branch and no table, so that it runs on whole arrays and vectorises in a loop."""
    size = np.int8(np.abs(total))
    prime = (size == 2) | (size == 3) | (size == 5) | (size == 7) | (size == 11) | (size == 13)
    lasts = ((size != 1) & (size != 2) & (size != 4) & (size != 8) & (size != 16)) | (
        (cell == 2) & (total < 0)
    )
    dead, weak_o, strong_o, weak_x, strong_x = cell == 0, cell == 1, cell == 2, cell == -1, cell == -2
    is_o = (dead & prime & (total > 0)) | (weak_o & (total > 0)) | (strong_o & lasts)
    is_strong_o = (weak_o & (total >= 8)) | (strong_o & lasts & (total >= 10))
    is_x = (dead & prime & (total < 0)) | (weak_x & (total < 1)) | (strong_x & lasts)
    is_strong_x = (weak_x & (total <= -8)) | (strong_x & lasts & (total <= -10))
    return np.int8(np.int8(is_o) + np.int8(is_strong_o) - np.int8(is_x) - np.int8(is_strong_x))


def with_numpy(cells: Cells, generations: int) -> Cells:
    totals = np.arange(-16, 17, dtype=np.int8)
    table = np.concatenate([next_weight(np.int8(cell), totals) for cell in range(-2, 3)])
    cells = cells.copy()
    for _ in range(generations):
        columns = cells[:-2] + cells[1:-1] + cells[2:]
        nine = columns[:, :-2] + columns[:, 1:-1] + columns[:, 2:]
        # Entry 33 * (cell + 2) + (nine - cell + 16), in arithmetic that wraps.
        cells[1:-1, 1:-1] = table[(nine + 32 * cells[1:-1, 1:-1] + 82).view(np.uint8)]
    return cells


compiled_next_weight = numba.njit(inline="always")(next_weight)


def step_by_rows(now: Cells, following: Cells) -> None:
    for y in range(1, now.shape[0] - 1):
        above, level, below, out = now[y - 1], now[y], now[y + 1], following[y]
        # Counting from 0 lets the compiler drop its checks for negative indices.
        for x in range(now.shape[1] - 2):
            ends = above[x] + above[x + 1] + above[x + 2] + below[x] + below[x + 1] + below[x + 2]
            out[x + 1] = compiled_next_weight(level[x + 1], np.int8(ends + level[x] + level[x + 2]))


compiled_step = numba.njit()(step_by_rows)


def with_numba(cells: Cells, generations: int) -> Cells:
    now, following = cells.copy(), np.zeros_like(cells)
    for _ in range(generations):
        compiled_step(now, following)
        now, following = following, now
    return now


def checked_seconds(stepper: Stepper, start: Cells, generations: int, expected: Cells) -> float:
    """The time of the stepping alone: that of no generations is taken off."""
    stepper(start[:3, :3].copy(), 1)
    began = time.perf_counter()
    stepper(start, 0)
    copied = time.perf_counter()
    cells = stepper(start, generations)
    seconds = time.perf_counter() - copied - (copied - began)
    require(np.array_equal(cells, expected), stepper.__name__)
    return seconds


if __name__ == "__main__":
    print(checked_seconds(with_numba, read(Path(sys.argv[1])), int(sys.argv[3]), read(Path(sys.argv[2]))))
