"""Scores that take passes over the whole graph, made for a few sources at a time."""

from collections.abc import Iterator

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Csr, Floats, Ints, comparable, unsigned
from lpgraph.core.memory import require_memory
from lpgraph.core.topology import Topology
from lpgraph.scoring import blocks
from lpgraph.scoring.lists import Lists
from lpgraph.scoring.scorer import Evidence, Scorer, best_of, entries
from lpgraph.scoring.shapes.parallel import share
lazy from lpgraph.kernels.iteration import Sparse, multiply, scaled, sum_squares, to_rows
lazy from lpgraph.kernels.lanes import WIDTH

# Up to this many sources are quicker one by one than in a block with idle lanes.
FEW_SOURCES = 3
ARCS_PER_PART = 250_000
# A pass spends about as long on a node as on this many arcs.
ARCS_PER_NODE = 8
# Rough, and fixed so that the same work is refused on every machine.
SECONDS_PER_ARC = 4e-10


class Columns(Scorer):
    """A subclass writes `columns`. The reach is the entries that are not 0.

    A score is an entry times `unit` times a[x] b[y] + b[x] a[y], for the vectors in `ends`.
    """

    wanted_blocks = 1
    """Smaller blocks would leave lanes idle."""
    unit = 1.0
    passes = 30.0
    """About how many passes over the links a source takes."""
    vectors = 7
    """How many it holds for each source that is under way."""
    way_out = "use a method of bounded reach, such as superposed_random_walk"

    def __init__(self, graph: Topology, ends: tuple[Floats, Floats] | None = None) -> None:
        super().__init__(graph)
        self.ends = ends or (np.full(graph.size, 0.5), np.ones(graph.size))
        chunk = WIDTH * max(graph.size, 1)
        self.block_work = chunk * max(1, 2**18 // chunk)

    def columns(self, sources: Ints) -> Floats:
        """A block with a lane for each source of one of the `chunks`."""
        raise NotImplementedError

    def rows(self, sources: Ints) -> Floats:
        rows = np.empty((len(sources), self.graph.size))
        for chunk in chunks(len(sources)):
            self.to_rows(self.columns(sources[chunk]), sources[chunk], rows[chunk])
        return rows

    def to_rows(self, block: Floats, sources: Ints, out: Floats | None = None) -> Floats:
        out = np.empty((len(sources), self.graph.size)) if out is None else out
        to_rows(by_lane(block), unsigned(sources), self.unit, self.ends[0], self.ends[1], out)
        return out

    def top(self, sources: Ints, k: int, allowed: Allowed) -> Lists:
        return Lists.join([self.chunk_top(sources[chunk], k, allowed) for chunk in chunks(len(sources))])

    def chunk_top(self, sources: Ints, k: int, allowed: Allowed) -> Lists:
        return best_of(sources, self.rows(sources), k, allowed)

    def pairs(self, sources: Ints, targets: Ints) -> Floats:
        distinct, lanes = np.unique(sources, return_inverse=True)
        order, scores = np.argsort(lanes, kind="stable"), np.empty(len(sources))
        starts = np.searchsorted(lanes[order], np.arange(len(distinct) + 1))
        for chunk in chunks(len(distinct)):
            rows = order[starts[chunk.start] : starts[chunk.stop]]
            scores[rows] = self.chunk_pairs(distinct[chunk], lanes[rows] - chunk.start, targets[rows])
        return scores

    def chunk_pairs(self, sources: Ints, lanes: Ints, targets: Ints) -> Floats:
        return entries(self.rows(sources), lanes, targets, 0.0)

    def top_work(self, sources: Ints) -> Floats:
        self._require_room(len(sources))
        return self.work(sources)

    def pair_work(self, sources: Ints, targets: Ints) -> Floats:
        changes = np.diff(sources, prepend=-1) != 0
        self._require_room(int(changes.sum()))
        return np.asarray(1 + self.work(sources) * changes)

    def _require_room(self, count: int) -> None:
        memory = 8.0 * self.vectors * self.graph.size * min(count, WIDTH * blocks.thread_count())
        require_memory(memory, f"scoring {count:,} sources", f"lower LPGRAPH_THREADS, or {self.way_out}")
        seconds = count * self.passes * pass_seconds(self.graph)
        blocks.require_scoring_time(seconds, count, f"ask for fewer nodes at a time, or {self.way_out}")


def pass_seconds(graph: Topology) -> float:
    """The time of one pass over the links, for one source among many, on one core."""
    return (2 * graph.link_count + ARCS_PER_NODE * graph.size) * SECONDS_PER_ARC


def chunks(count: int) -> Iterator[slice]:
    """The sources that share a block. There is always at least one."""
    start = 0
    while start < max(count, 1):
        width = WIDTH if count - start > FEW_SOURCES else 1
        yield slice(start, min(start + width, count))
        start += width


def new_block(size: int, lanes: int) -> Floats:
    """Zeros for this many sources, with rows that start on a cache line."""
    if lanes <= 1:
        return np.zeros(size)
    memory = np.zeros(size * WIDTH + 8)
    start = -memory.ctypes.data % 64 // 8
    return memory[start : start + size * WIDTH].reshape(size, WIDTH)


def by_lane(block: Floats) -> Floats:
    """A view with a column per lane."""
    return block if block.ndim == 2 else block.reshape(len(block), 1)


def indicators(size: int, sources: Ints, value: float = 1.0) -> Floats:
    """The block with a value at each lane's source."""
    block = new_block(size, len(sources))
    by_lane(block)[sources, np.arange(len(sources))] = value
    return block


def sparse(matrix: csr_array, by_row: Floats | float = 1.0, by_column: Floats | float = 1.0) -> Sparse:
    """A matrix or a pattern as the kernels take it, with its rows and columns scaled."""
    values, ones = np.empty(0) if matrix.dtype == bool else matrix.data, np.ones(matrix.shape[0])
    return Sparse(*Csr.of(matrix), scaled(*Csr.of(matrix), values, by_row * ones, by_column * ones))


def times(matrix: Sparse, block: Floats, out: Floats | None = None) -> Floats:
    """The product. For a lone source on a large graph, the threads share its rows."""
    indptr, indices, values = matrix
    product = new_block(len(block), by_lane(block).shape[1]) if out is None else out
    if block.ndim == 2 or len(indices) < 2 * ARCS_PER_PART:
        multiply(indptr, indices, values, block, product)
        return product
    parts = len(indices) // ARCS_PER_PART
    cuts = [*indptr.searchsorted(np.arange(parts, dtype=np.uint32) * (len(indices) // parts)), len(block)]

    def part(number: int) -> None:
        start, stop = cuts[number : number + 2]
        multiply(indptr[start:], indices, values, block, product[start:stop])

    share(part, parts)
    return product


def sums_of_squares(block: Floats) -> Floats:
    sums = new_block(1, by_lane(block).shape[1])
    sum_squares(block, sums)
    return sums.ravel()


def arrivals(matrix: Sparse, before: Floats, source: int, target: int, score: float) -> Evidence:
    """A score shared among the terms of the target's row of `matrix` times `before`.

    What comes straight from the source, or stays at the target, is left to the remainder.
    """
    arcs = slice(matrix.indptr[target], matrix.indptr[target + 1])
    nodes = matrix.indices[arcs]
    shares = matrix.values[arcs] * before[nodes]
    shown = (shares != 0) & (nodes != source) & (nodes != target) & (shares.sum() != 0)
    return Evidence(nodes[shown].tolist(), score * (shares[shown] / shares.sum()))


def at_least(lists: Lists, floor: float) -> Lists:
    """The rows whose `comparable` score reaches the floor."""
    rows = comparable(lists.scores) >= floor
    counts = np.diff(np.append(0, np.cumsum(rows))[np.append(0, np.cumsum(lists.counts))])
    return Lists(lists.sources, counts, lists.targets[rows], lists.scores[rows])
