"""Scores that come from multiplying a source's vector by a matrix, step after step."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
lazy from scipy.sparse import eye_array

from lpgraph.core import quantities, spectrum
from lpgraph.core.arrays import Floats, Ints
from lpgraph.core.blas import one_blas_thread
from lpgraph.core.topology import Topology
from lpgraph.scoring import blocks
from lpgraph.scoring.scorer import Evidence
from lpgraph.scoring.shapes.columns import (
    Columns,
    arrivals,
    by_lane,
    chunks,
    indicators,
    pass_seconds,
    sparse,
    sums_of_squares,
    times,
)
lazy from lpgraph.kernels.iteration import Sparse
lazy from lpgraph.kernels.lanes import WIDTH

# A norm that would take longer than this to add up is estimated.
NORM_SECONDS = 10.0


def steps(matrix: Sparse, block: Floats) -> Iterator[Floats]:
    """The block, its product with the matrix, the product of that, and so on."""
    while True:
        yield block
        block = times(matrix, block)


class Stepping(Columns):
    """Columns that are the product of `matrix` with the block that a subclass's `before_last_step` gives."""

    matrix: Sparse

    def before_last_step(self, sources: Ints) -> Floats:
        raise NotImplementedError

    def columns(self, sources: Ints) -> Floats:
        return times(self.matrix, self.before_last_step(sources))

    def explain(self, source: int, target: int) -> Evidence:
        sources = np.array([source])
        score = self.pairs(sources, np.array([target]))[0]
        return arrivals(self.matrix, self.before_last_step(sources), source, target, score)

    def from_each(self, sources: Ints, matrix: Sparse) -> Iterator[Floats]:
        return steps(matrix, indicators(self.graph.size, sources))


class StoppedWalk(Stepping):
    """Where a walker is after the first step that changes little."""

    def __init__(self, graph: Topology, tol: float, max_steps: int, lazy: bool, weighted: bool) -> None:
        super().__init__(graph)
        links = quantities.adjacency(graph, False, weighted)
        links = links + eye_array(graph.size, format="csr") if lazy else links
        self.matrix = sparse(
            links, 1.0, quantities.inverse(quantities.degrees(graph, False, weighted) + lazy)
        )
        self.tol, self.max_steps, self.passes = tol, max_steps, min(max_steps, 20.0)

    def before_last_step(self, sources: Ints) -> Floats:
        walk = self.from_each(sources, self.matrix)
        before = kept = next(walk)
        going = np.ones(by_lane(kept).shape[1], dtype=bool)
        for after in islice(walk, self.max_steps - 1):
            going &= sums_of_squares(after - before) >= self.tol
            if not going.any():
                break
            np.copyto(by_lane(kept), by_lane(after), where=going)
            before = after
        return kept


class SimRank(Stepping):
    """S = the sum over t of decay^t M^t H[K - t] M'^t, where H[j] is what step j adds to the diagonal.

    The exact diagonals take walks from every node, but no dense matrix. The first is known in closed form,
    and `approximate` uses it for all.
    """

    def __init__(
        self, graph: Topology, decay: float, iterations: int, directed: bool, approximate: bool
    ) -> None:
        super().__init__(graph)
        behind = quantities.incoming(graph) if directed else quantities.neighbours(graph)
        split = quantities.inverse(quantities.row_sizes(behind).astype(float))
        self.matrix, self.back = (
            sparse(behind, decay * split),
            sparse(quantities.neighbours(graph, directed), 1.0, split),
        )
        self.decay, self.passes, self.vectors = decay, 3.0 * iterations, iterations + 4
        self.diagonals = [np.ones(graph.size), 1 - decay * split][:iterations]
        nodes = np.arange(graph.size, dtype=np.int32)
        while len(self.diagonals) < iterations:
            if approximate:
                self.approximate = "each step's correction of the diagonal was taken to be the first one's"
                self.diagonals.append(self.diagonals[1])
            else:
                parts = blocks.run(
                    self, SimRank._reset, (nodes,), work=self.work(nodes), description="SimRank"
                )
                self.diagonals.append(np.concatenate(list(parts)))

    @staticmethod
    def seconds(graph: Topology, iterations: int) -> float:
        """What the exact diagonals take."""
        return graph.size * sum(range(2, iterations)) * 1.5 * pass_seconds(graph)

    def _reset(self, sources: Ints) -> Floats:
        """The next diagonal, at these nodes."""
        added = np.ones(len(sources))
        for chunk in chunks(len(sources)):
            walk = islice(self.from_each(sources[chunk], self.back), 1, len(self.diagonals) + 1)
            for t, block in enumerate(walk, 1):
                meetings = np.einsum("i,ij->j", self.diagonals[-t], by_lane(block) ** 2)
                added[chunk] -= self.decay**t * meetings[: chunk.stop - chunk.start]
        return added

    def before_last_step(self, sources: Ints) -> Floats:
        walk = list(islice(self.from_each(sources, self.back), 1, len(self.diagonals) + 1))
        total = walk.pop()
        for diagonal in self.diagonals[1:]:
            total = times(self.matrix, total)
            by_lane(total)[:] += diagonal[:, None] * by_lane(walk.pop())
        return total


class NormalisedPower(Stepping):
    """A power of the adjacency matrix, over its Frobenius norm."""

    way_out = "pass approximate=True"

    def __init__(self, graph: Topology, power: int) -> None:
        super().__init__(graph)
        bound = spectrum.eigenvalue_bound(graph)  # at most its square root too high, so nothing underflows
        self.matrix = sparse(quantities.neighbours(graph), 1 / (bound or 1))
        self.power = self.passes = power
        if graph.size * power * pass_seconds(graph) <= NORM_SECONDS:
            nodes = np.arange(graph.size, dtype=np.int32)
            square = sum(blocks.run(self, NormalisedPower._square, (nodes,), work=self.work(nodes)))
        else:
            square = self._estimated_square()
            self.approximate = "the norm that divides every score was estimated; the order is exact"
        self.unit = square**-0.5 if square else 0.0

    def before_last_step(self, sources: Ints) -> Floats:
        return next(islice(self.from_each(sources, self.matrix), self.power - 1, None))

    def _square(self, sources: Ints) -> float:
        return float(
            sum(sums_of_squares(self.columns(sources[chunk])).sum() for chunk in chunks(len(sources)))
        )

    def _estimated_square(self) -> float:
        """Hutch++: exact on the leading directions, and by random signs on the rest."""

        def image(block: Floats) -> Floats:
            return next(islice(steps(self.matrix, np.ascontiguousarray(block)), self.power, None))

        first, second = np.random.default_rng(0).choice([-1.0, 1.0], (2, self.graph.size, WIDTH))
        with one_blas_thread():
            leading = np.linalg.qr(image(first))[0]
            rest = second - leading @ (leading.T @ second)
        return float(sums_of_squares(image(leading)).sum() + sums_of_squares(image(rest)).mean())
