"""Sparse products and conjugate gradients on blocks: see `lanes`."""

from typing import NamedTuple

import numpy as np

from lpgraph.core.arrays import Array, Floats
from lpgraph.kernels import int64, kernel, uint64
from lpgraph.kernels.batches import prefetch
from lpgraph.kernels.lanes import WIDTH, load, repeated, store

RESIDUAL, GOAL, SUM, STEP, BUSY, KEPT = range(6)
# How many arcs ahead a product asks for the row that it will need.
AHEAD = 32


class Sparse(NamedTuple):
    """A square matrix: a `Csr` with its values."""

    indptr: Array
    indices: Array
    values: Floats


@kernel
def multiply(indptr: Array, indices: Array, values: Floats, block: Floats, out: Floats) -> None:
    """The product of some consecutive rows of a `Sparse`, given by their part of `indptr`."""
    last = uint64(len(indices) - 1)
    for row in range(uint64(len(out))):
        total = repeated(block, 0.0)
        for arc in range(uint64(indptr[row]), uint64(indptr[row + uint64(1)])):
            if block.ndim == 2:
                later = int64(indices[min(arc + uint64(AHEAD), last)]) * WIDTH
                for line in range(0, WIDTH, 8):
                    prefetch(block, later + line)
            total = total + repeated(block, values[arc]) * load(block, indices[arc])
        store(out, row, total)


@kernel
def sum_squares(block: Floats, out: Floats) -> None:
    total = repeated(block, 0.0)
    for row in range(len(block)):
        total = total + load(block, row) * load(block, row)
    store(out, 0, total)


@kernel
def descend(solution: Floats, residual: Floats, direction: Floats, image: Floats, numbers: Floats) -> bool:
    """A step of conjugate gradients on (I - N) u = b, given the direction's `image` under N.

    `numbers` is a block with an entry for each of `RESIDUAL` to `KEPT`, the first two as sums of squares.
    A lane that meets its goal rests. Say whether any still does not.
    """
    lanes, size = numbers.reshape(len(numbers), -1), uint64(len(solution))
    total = repeated(direction, 0.0)
    for row in range(size):
        along = load(direction, row)
        total = total + along * (along - load(image, row))
    store(numbers, SUM, total)
    for lane in range(lanes.shape[1]):
        lanes[BUSY, lane] = lanes[RESIDUAL, lane] > lanes[GOAL, lane]
        lanes[STEP, lane] = lanes[RESIDUAL, lane] / lanes[SUM, lane] if lanes[BUSY, lane] else 0.0
    step, total = load(numbers, STEP), repeated(direction, 0.0)
    for row in range(size):
        left = load(residual, row) - step * (load(direction, row) - load(image, row))
        store(residual, row, left)
        total = total + left * left
    store(numbers, SUM, total)
    unfinished = False
    for lane in range(lanes.shape[1]):
        lanes[KEPT, lane] = lanes[SUM, lane] / lanes[RESIDUAL, lane] if lanes[BUSY, lane] else 1.0
        lanes[RESIDUAL, lane] = lanes[SUM, lane]
        unfinished |= lanes[RESIDUAL, lane] > lanes[GOAL, lane]
    busy, kept = load(numbers, BUSY), load(numbers, KEPT)
    for row in range(size):
        along = load(direction, row)
        store(solution, row, load(solution, row) + step * along)
        store(direction, row, busy * load(residual, row) + kept * along)
    return unfinished


@kernel
def scaled(indptr: Array, indices: Array, values: Floats, by_row: Floats, by_column: Floats) -> Floats:
    """A matrix's values, or ones if they are empty, times a factor for each row and each column."""
    out = np.empty(len(indices))
    for row in range(len(by_row)):
        for arc in range(uint64(indptr[row]), uint64(indptr[row + 1])):
            out[arc] = by_row[row] * (values[arc] if len(values) else 1.0) * by_column[indices[arc]]
    return out


@kernel
def to_rows(columns: Floats, sources: Array, unit: float, a: Floats, b: Floats, out: Floats) -> None:
    """Columns as rows of scores: an entry times `unit` times a[x] b[y] + b[x] a[y]. 0 is out of reach."""
    for start in range(0, len(columns), 256):  # a tile at a time stays in the cache
        for lane, x in enumerate(sources):
            ax, bx = a[x], b[x]
            for y in range(uint64(start), uint64(min(start + 256, len(columns)))):
                entry = columns[y, lane] * unit
                out[lane, y] = entry * (ax * b[y] + bx * a[y]) if entry else -np.inf
