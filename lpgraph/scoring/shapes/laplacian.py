"""Scores from the pseudoinverse L+ of the Laplacian, within each component, in three ways by size."""

from typing import Literal

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core import quantities
from lpgraph.core.arrays import Floats, Ints, positions
from lpgraph.core.duration import require_time
from lpgraph.core.errors import LpgraphError, TooLargeError
from lpgraph.core.topology import Topology
from lpgraph.scoring.method import Needs
from lpgraph.scoring.scorer import Evidence, Scorer
from lpgraph.scoring.shapes.columns import (
    by_lane,
    chunks,
    indicators,
    new_block,
    pass_seconds,
    sparse,
)
from lpgraph.scoring.shapes.dense import inverse_seconds, invert, tiles
from lpgraph.scoring.shapes.factors import Factors
from lpgraph.scoring.shapes.parallel import each
from lpgraph.scoring.shapes.solve import TOLERANCE, Solver
lazy from lpgraph.kernels.lanes import WIDTH

Measure = Literal["cosine", "conductance"]

MOST_DENSE_NODES = 20_000
# An inverse this large has lost most of its digits.
WORST_CONDITION = 1e10
DIMENSIONS = 256
SKETCH_TOLERANCE = 1e-4
SECONDS_PER_SKETCHED_PAIR = 3e-8
PASSES = 500
WAY_OUT = "pass approximate=True, or shortlist=100 to score a few candidates exactly"


def laplacian_needs(graph: Topology, approximate: bool) -> Needs:
    if approximate:
        return Needs(12.0 * DIMENSIONS * graph.size, DIMENSIONS * PASSES / 2 * pass_seconds(graph))
    if not _fits_dense(graph):
        return Needs()
    sizes = np.bincount(quantities.components(graph)).astype(float)
    return Needs(8 * sizes @ sizes, sum(map(inverse_seconds, sizes)), "pass approximate=True")


def laplacian_scorer(graph: Topology, measure: Measure, weighted: bool, approximate: bool) -> Scorer:
    shape = Sketched if approximate else Inverted if _fits_dense(graph) else Solved
    return shape(graph, measure, weighted)


def _fits_dense(graph: Topology) -> bool:
    sizes = np.bincount(quantities.components(graph)).astype(float)
    return bool((sizes**3).sum() <= 1.01 * MOST_DENSE_NODES**3)


class Laplacian(Scorer):
    """A subclass writes `entries` and `rows`."""

    def __init__(self, graph: Topology, measure: Measure, weighted: bool) -> None:
        super().__init__(graph)
        self.measure, self.links = measure, quantities.adjacency(graph, False, weighted)
        self.components = quantities.components(graph)
        self.sizes = np.bincount(self.components)
        self.scale = quantities.inverse(np.sqrt(quantities.degrees(graph, False, weighted)))
        self.matrix = sparse(self.links, self.scale, self.scale)
        self.means = csr_array(
            (1 / self.sizes[self.components], (self.components, np.arange(graph.size))),
            shape=(len(self.sizes), graph.size),
        )

    def finish(self, xx: Floats, yy: Floats, xy: Floats) -> Floats:
        """Scores from the entries of L+."""
        if self.measure == "cosine":
            return np.clip(xy * quantities.inverse(np.sqrt(xx)) * quantities.inverse(np.sqrt(yy)), -1, 1)
        return quantities.inverse(xx + yy - 2 * xy)

    def potentials(self, currents: Floats, tolerance: float = TOLERANCE) -> Floats:
        """L+ times a block, whose memory it uses."""
        columns = by_lane(currents)
        columns -= (self.means @ columns)[self.components]
        columns *= self.scale[:, None]
        solver = Solver(self.matrix, currents)
        solver.reach(solver.residuals * tolerance)
        found = by_lane(solver.solution) * self.scale[:, None]
        return np.asarray(found - (self.means @ found)[self.components])

    def pairs(self, sources: Ints, targets: Ints) -> Floats:
        scores, joined = np.zeros(len(sources)), self.components[sources] == self.components[targets]
        scores[joined] = self.finish(*self.entries(sources[joined], targets[joined]))
        return scores

    def entries(self, sources: Ints, targets: Ints) -> tuple[Floats, Floats, Floats]:
        """L+ at (x, x), (y, y) and (x, y), for pairs within a component."""
        raise NotImplementedError

    def explain(self, source: int, target: int) -> Evidence:
        """The score, shared as a current from the source arrives through the target's neighbours."""
        if self.components[source] != self.components[target]:
            return Evidence([], np.empty(0))
        currents, arcs = np.zeros(self.graph.size), self.links[[target]]
        currents[[source, target]] = 1, -1
        potentials = self.potentials(currents).ravel()
        shares = arcs.data * (potentials[arcs.indices] - potentials[target])
        shown = (shares > 1e-9) & (arcs.indices != source)
        score = self.pairs(np.array([source]), np.array([target]))[0]
        return Evidence(arcs.indices[shown].tolist(), score * shares[shown])


class Solved(Laplacian):
    """Given pairs only, by a solve for each of their nodes. A whole row would need a solve for every node."""

    def entries(self, sources: Ints, targets: Ints) -> tuple[Floats, Floats, Floats]:
        nodes, places = np.unique(np.concatenate([sources, targets]), return_inverse=True)
        (starts, ends), diagonal, between = np.split(places, 2), np.empty(len(nodes)), np.empty(len(sources))
        for chunk in chunks(len(nodes)):
            columns = self.potentials(indicators(self.graph.size, nodes[chunk]))
            diagonal[chunk] = columns[nodes[chunk], np.arange(len(nodes[chunk]))]
            here = (chunk.start <= starts) & (starts < chunk.stop)
            between[here] = columns[targets[here], starts[here] - chunk.start]
        return diagonal[starts], diagonal[ends], between

    def pair_work(self, sources: Ints, targets: Ints) -> Floats:
        seconds = len(sources) * PASSES * pass_seconds(self.graph)
        require_time(seconds, f"scoring {len(sources):,} pairs", "ask for fewer, or pass approximate=True")
        return np.full(len(sources), self.block_work / 128)

    def work(self, sources: Ints) -> Floats:
        raise TooLargeError(
            f"an exact list needs the inverse of a component of {self.sizes.max():,} nodes, and the limit is "
            f"{MOST_DENSE_NODES:,}; {WAY_OUT}"
        )

    def rows(self, sources: Ints) -> Floats:
        return self.work(sources)


class Inverted(Laplacian):
    """Exact, from a dense matrix for each component."""

    def __init__(self, graph: Topology, measure: Measure, weighted: bool) -> None:
        super().__init__(graph, measure, weighted)
        order = np.argsort(self.components, kind="stable")
        self.members = np.split(order, np.cumsum(self.sizes)[:-1])
        self.places = positions(self.sizes)[np.argsort(order)]
        starts = np.cumsum(self.sizes**2) - self.sizes**2
        self.row_starts = starts[self.components] + self.places * self.sizes[self.components]
        self.flat = np.zeros(self.sizes @ self.sizes)
        rows = quantities.row_numbers(self.links)
        self.flat[self.row_starts[rows] + self.places[self.links.indices]] = -self.matrix.values
        for component in np.flatnonzero(self.sizes > 1).tolist():
            self._invert(self._square(component), self.scale[self.members[component]])
        self.diagonal = self.flat[self.row_starts + self.places]

    def _square(self, component: int) -> Floats:
        """A view of the component's matrix."""
        start, size = self.row_starts[self.members[component][0]], self.sizes[component]
        return self.flat[start : start + size**2].reshape(size, size)

    def _invert(self, matrix: Floats, scale: Floats) -> None:
        """From minus the normalised adjacency to L+, or for resistances any matrix with its differences."""
        null = scale.min() / scale
        null /= np.linalg.norm(null)
        np.fill_diagonal(matrix, 1.0)
        for rows in tiles(len(matrix)):
            matrix[rows] += null[rows, None] * null
        try:
            invert(matrix)
        except np.linalg.LinAlgError:
            matrix[0, 0] = np.nan
        if not (matrix.diagonal().min() > 0 and matrix.diagonal().max() < WORST_CONDITION):
            raise LpgraphError("the weights differ too much to invert the Laplacian; leave out weighted")
        matrix *= scale
        matrix *= scale[:, None]
        if self.measure == "cosine":
            matrix -= matrix.mean(axis=0)
            matrix -= matrix.mean(axis=1, keepdims=True)

    def rows(self, sources: Ints) -> Floats:
        rows = np.full((len(sources), self.graph.size), -np.inf)
        for component in np.unique(components := self.components[sources]):
            at, members = np.flatnonzero(components == component), self.members[component]
            xs = sources[at]
            between = self._square(component)[self.places[xs]]
            rows[at[:, None], members] = self.finish(self.diagonal[xs, None], self.diagonal[members], between)
        return rows

    def entries(self, sources: Ints, targets: Ints) -> tuple[Floats, Floats, Floats]:
        between = self.flat[self.row_starts[sources] + self.places[targets]]
        return self.diagonal[sources], self.diagonal[targets], between


class Sketched(Laplacian):
    """From a random vector per node, whose inner products are near L+.

    Only M L+ M' is taken from them, which averages their noise over neighbours. The rest is known exactly:
    L+ = M L+ M' + D^-1 + D^-1 A D^-1, less (1 / kx + 1 / ky) over the component's size.
    """

    approximate = f"the Laplacian's inverse was sketched in {DIMENSIONS} random dimensions"

    def __init__(self, graph: Topology, measure: Measure, weighted: bool) -> None:
        super().__init__(graph, measure, weighted)
        self.split = self.scale**2
        self.offsets = self.split / self.sizes[self.components]
        starts, ends = quantities.undirected_links(graph)
        roots = np.sqrt(self.links.data[quantities.row_numbers(self.links) < self.links.indices] / DIMENSIONS)
        at = (np.concatenate([starts, ends]), np.tile(np.arange(len(roots)), 2))
        incidence = csr_array((np.concatenate([roots, -roots]), at), shape=(graph.size, len(roots)))
        vectors = np.empty((graph.size, DIMENSIONS))

        def fill(number: int) -> None:
            random, currents = np.random.default_rng(number), new_block(graph.size, WIDTH)
            for lane in range(WIDTH):
                currents[:, lane] = incidence @ random.choice([-1.0, 1.0], len(roots))
            averages = self.links @ self.potentials(currents, SKETCH_TOLERANCE) * self.split[:, None]
            vectors[:, number * WIDTH : (number + 1) * WIDTH] = averages

        list(each(fill, DIMENSIONS // WIDTH, "Sketching"))
        self.far = Factors(graph, vectors, vectors)
        self.diagonal = np.einsum("ij,ij->i", vectors, vectors) + self.split - 2 * self.offsets
        self.block_work = self.far.block_work

    def top_work(self, sources: Ints) -> Floats:
        seconds = len(sources) * self.graph.size * SECONDS_PER_SKETCHED_PAIR
        require_time(seconds, f"scoring {len(sources):,} sources", "ask for fewer, or add shortlist=100")
        return self.work(sources)

    def rows(self, sources: Ints) -> Floats:
        rows = self.far.rows(sources)
        for row, x in zip(rows, sources, strict=True):
            arcs = slice(*self.links.indptr[x : x + 2])
            linked = self.links.indices[arcs]
            row[linked] += self.links.data[arcs] * self.split[x] * self.split[linked]
            row[:] = self.finish(self.diagonal[[x]], self.diagonal, row - self.offsets - self.offsets[x])
            row[self.components != self.components[x]] = -np.inf
        return rows

    def entries(self, sources: Ints, targets: Ints) -> tuple[Floats, Floats, Floats]:
        between = self.far.pairs(sources, targets) - self.offsets[sources] - self.offsets[targets]
        if len(sources):
            between += self.links[sources, targets] * self.split[sources] * self.split[targets]
        return self.diagonal[sources], self.diagonal[targets], between
