"""Sparse products and conjugate gradients on blocks: see `lanes`."""

from typing import Any, NamedTuple

import numpy as np

from lpgraph.core.arrays import Array, Floats
from lpgraph.kernels import inlined, kernel
from lpgraph.kernels.lanes import load, repeated, store

RESIDUAL, GOAL, SUM, STEP, FRESH, KEPT = range(6)


class Sparse(NamedTuple):
    """A square matrix: a `Csr` with its values."""

    indptr: Array
    indices: Array
    values: Floats


class Gradients(NamedTuple):
    """The state of conjugate gradients, as blocks."""

    solution: Floats
    residual: Floats
    direction: Floats
    image: Floats
    between: Floats
    """The product with the first of two factors."""
    numbers: Floats
    """An entry for each of `RESIDUAL` to `KEPT`. The residual and its goal are sums of squares."""


@inlined
def _row_times(indptr: Array, indices: Array, values: Floats, row: Any, block: Floats) -> Any:
    total = repeated(block, 0.0)
    for arc in range(np.uint64(indptr[row]), np.uint64(indptr[row + np.uint64(1)])):
        total = total + repeated(block, values[arc]) * load(block, indices[arc])
    return total


@kernel
def multiply(matrix: Sparse, block: Floats, out: Floats) -> None:
    indptr, indices, values = matrix
    for row in range(np.uint64(len(out))):
        store(out, row, _row_times(indptr, indices, values, row, block))


@kernel
def sum_squares(block: Floats, out: Floats) -> None:
    total = repeated(block, 0.0)
    for row in range(len(block)):
        total = total + load(block, row) * load(block, row)
    store(out, 0, total)


@kernel
def descend(matrix: Sparse, first: Sparse, state: Gradients, most: int) -> int:
    """Solve (I - N) u = b, where N is `matrix`, times `first` unless that has no rows.

    A lane rests once it meets its goal. Stop when all do or after `most` steps, and say how many were taken.
    """
    indptr, indices, values = matrix
    solution, residual, direction, image, between, numbers = state
    lanes, size = numbers.reshape(len(numbers), -1), np.uint64(len(solution))
    for taken in range(most):
        busy = lanes[RESIDUAL] > lanes[GOAL]
        if not busy.any():
            return taken
        if len(first.indptr):
            multiply(first, direction, between)
        factor = between if len(first.indptr) else direction
        total = repeated(direction, 0.0)
        for row in range(size):
            along = load(direction, row)
            product = along - _row_times(indptr, indices, values, row, factor)
            store(image, row, product)
            total = total + along * product
        store(numbers, SUM, total)
        for lane in range(len(busy)):
            lanes[STEP, lane] = lanes[RESIDUAL, lane] / lanes[SUM, lane] if busy[lane] else 0.0
        step, total = load(numbers, STEP), repeated(direction, 0.0)
        for row in range(size):
            left = load(residual, row) - step * load(image, row)
            store(residual, row, left)
            total = total + left * left
        store(numbers, SUM, total)
        for lane in range(len(busy)):
            lanes[FRESH, lane] = busy[lane]
            lanes[KEPT, lane] = lanes[SUM, lane] / lanes[RESIDUAL, lane] if busy[lane] else 1.0
            lanes[RESIDUAL, lane] = lanes[SUM, lane]
        fresh, kept = load(numbers, FRESH), load(numbers, KEPT)
        for row in range(size):
            along = load(direction, row)
            store(solution, row, load(solution, row) + step * along)
            store(direction, row, fresh * load(residual, row) + kept * along)
    return most


@kernel
def scaled(indptr: Array, indices: Array, values: Floats, by_row: Floats, by_column: Floats) -> Floats:
    """A matrix's values, or ones if they are empty, times a factor for each row and each column."""
    out = np.empty(len(indices))
    for row in range(len(by_row)):
        for arc in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            out[arc] = by_row[row] * (values[arc] if len(values) else 1.0) * by_column[indices[arc]]
    return out


@kernel
def to_rows(columns: Floats, sources: Array, unit: float, a: Floats, b: Floats, out: Floats) -> None:
    """Columns as rows of scores: an entry times `unit` times a[x] b[y] + b[x] a[y]. 0 is out of reach."""
    for start in range(0, len(columns), 256):  # a tile at a time stays in the cache
        for lane, x in enumerate(sources):
            ax, bx = a[x], b[x]
            for y in range(np.uint64(start), np.uint64(min(start + 256, len(columns)))):
                entry = columns[y, lane] * unit
                out[lane, y] = entry * (ax * b[y] + bx * a[y]) if entry else -np.inf
