"""The few scores that need a dense matrix."""

from functools import partial

import numpy as np
lazy from scipy.linalg.lapack import dtrtri
lazy from scipy.sparse import csr_array

from lpgraph.core import quantities
from lpgraph.core.arrays import Floats, Ints
from lpgraph.core.blas import one_blas_thread
from lpgraph.core.errors import InputError
from lpgraph.core.progress import progress
from lpgraph.core.topology import Topology
from lpgraph.scoring.scorer import Evidence, Scorer
from lpgraph.scoring.shapes.parallel import each, share

TILE = 128
# Rough, for one core.
SECONDS_PER_FLOP = 4e-11


def tiles(size: int) -> list[slice]:
    return [slice(start, min(start + TILE, size)) for start in range(0, size, TILE)]


def inverse_seconds(size: float) -> float:
    return size**3 * SECONDS_PER_FLOP


def invert(matrix: Floats) -> None:
    """Replace a positive definite matrix with its inverse, by sweeping its lower triangle a tile at a time.

    Unlike one call to LAPACK it shows progress, stops on Ctrl-C, and gives the same bits on any number of
    threads. It raises `LinAlgError` if rounding leaves the matrix singular.
    """
    spans = tiles(len(matrix))

    def sweep(column: Floats, half: Floats, root: Floats, number: int) -> None:
        rows = spans[number]
        matrix[rows, : rows.stop] -= half[rows] @ half[: rows.stop].T
        column[rows] = half[rows] @ root

    with one_blas_thread(), progress("Inverting a matrix", len(spans)) as advance:
        for pivot in spans:
            column = np.vstack([matrix[pivot, : pivot.start].T, matrix[pivot.start :, pivot]])
            # The pivot's inverse is root' root. Applying it a half at a time loses far fewer digits.
            root = dtrtri(np.linalg.cholesky(column[pivot]), lower=True)[0]
            share(partial(sweep, column, column @ root.T, root), len(spans))
            column[pivot] = -(root.T @ root)
            matrix[pivot, : pivot.start] = column[: pivot.start].T
            matrix[pivot.start :, pivot] = column[pivot.start :]
            advance(1)
    for rows in spans:
        matrix[: rows.start, rows] = matrix[rows, : rows.start].T
    np.negative(matrix, out=matrix)


class Dense(Scorer):
    """Scores that are already a dense matrix."""

    def __init__(self, graph: Topology, scores: Floats) -> None:
        super().__init__(graph)
        self.scores = scores

    def rows(self, sources: Ints) -> Floats:
        return self.scores[sources]

    def pairs(self, sources: Ints, targets: Ints) -> Floats:
        return self.scores[sources, targets]


class Ease(Scorer):
    """A B, where B says how much having one target tells of having another."""

    def __init__(self, graph: Topology, l2: float) -> None:
        super().__init__(graph)
        self.targets = np.flatnonzero(quantities.in_degrees(graph))
        self.columns = np.full(graph.size, -1)
        self.columns[self.targets] = np.arange(len(self.targets))
        self.has: csr_array = quantities.adjacency(graph, True)[:, self.targets]
        self.tells, held_by = np.empty((len(self.targets),) * 2), self.has.T.tocsr()
        spans = tiles(len(self.targets))

        def count_shared(number: int) -> None:
            (held_by[spans[number]] @ self.has).toarray(out=self.tells[spans[number]])

        list(each(count_shared, len(spans), "Counting shared sources"))
        np.fill_diagonal(self.tells, self.tells.diagonal() + l2)
        try:
            invert(self.tells)
        except np.linalg.LinAlgError:
            raise InputError(
                f"l2={l2:g} is lost in rounding beside this network's counts; raise it"
            ) from None
        self.tells /= -self.tells.diagonal().copy()
        np.fill_diagonal(self.tells, 0.0)

    def rows(self, sources: Ints) -> Floats:
        rows, scores = np.full((len(sources), self.graph.size), -np.inf), self.has[sources] @ self.tells
        rows[:, self.targets] = np.where(scores == 0, -np.inf, scores)
        return rows

    def explain(self, source: int, target: int) -> Evidence:
        own = self.has[[source]].indices if self.columns[target] >= 0 else self.targets[:0]
        own = own[self.tells[own, self.columns[target]] != 0]
        return Evidence(self.targets[own].tolist(), self.tells[own, self.columns[target]])
