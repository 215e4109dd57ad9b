"""A method prepared for one graph: read-only, thread-safe and picklable."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Csr, Floats, Ints, unsigned
from lpgraph.core.topology import Topology
from lpgraph.scoring import blocks
from lpgraph.scoring.lists import Lists
lazy from lpgraph.kernels import selection

type Rows = csr_array | Floats
"""Scores with a row per source and a column per node.

If sparse, the stored entries are the reach, zeros included, in any order. If dense, minus infinity
marks what is out of reach. Entries for the source itself and for its links may hold anything finite.
"""


class Evidence(NamedTuple):
    """What a score is made of. Whatever the contributions leave over is shown as a remainder."""

    via: Sequence[int | tuple[int, ...] | str]
    """Nodes, the inner nodes of paths, or names of features."""
    contributions: Floats
    total: float | None = None
    """What is explained, if that is not the score: the log-odds of a learned method."""


class Scorer:
    """A subclass writes `rows` or `pairs`, and gets the rest. It overrides more only to be faster.

    Each method handles one block, on one thread. `blocks.run` and `score_pairs` cut and spread the work.
    """

    approximate: str | None = None
    """How the scores depart from the exact ones, if they do."""
    note: str | None = None
    """Anything else that the user should be told with the result."""
    out_of_reach: float = 0.0
    """What `pairs` gives for a pair that `rows` leaves out. Minus infinity if that varies."""
    block_work: int = 2**22
    """The most `work` that a block should hold. It bounds memory."""
    wanted_blocks: int = blocks.WANTED_BLOCKS
    """Less work is still cut into about this many blocks. 1 suits a scorer that gains from full ones."""

    def __init__(self, graph: Topology) -> None:
        self.graph = graph

    def rows(self, sources: Ints) -> Rows:
        if type(self).pairs is Scorer.pairs:
            raise NotImplementedError(f"{type(self).__name__} must define rows or pairs")
        size = self.graph.size
        starts, ends = np.repeat(sources, size), np.tile(np.arange(size, dtype=np.int32), len(sources))
        scores = np.full(len(starts), -np.inf)
        apart = starts != ends
        scores[apart] = self.pairs(starts[apart], ends[apart])
        return scores.reshape(len(sources), size)

    def pairs(self, sources: Ints, targets: Ints) -> Floats:
        """The score of each pair, linked or not."""
        distinct, at_rows = np.unique(sources, return_inverse=True)
        return entries(self.rows(distinct), at_rows, targets, self.out_of_reach)

    def top(self, sources: Ints, k: int, allowed: Allowed) -> Lists:
        """The best k allowed targets of each source."""
        return best_of(sources, self.rows(sources), k, allowed)

    def explain(self, source: int, target: int) -> Evidence:
        return Evidence([], np.empty(0))

    def work(self, sources: Ints) -> Floats:
        """The cost of each source's row, roughly in numbers held at once."""
        return np.full(len(sources), float(self.graph.size))

    def top_work(self, sources: Ints) -> Floats:
        """The same for `top`, where a fused kernel holds less."""
        return self.work(sources)

    def pair_work(self, sources: Ints, targets: Ints) -> Floats:
        """The same for `pairs`. By default it is a row for each change of source."""
        if type(self).pairs is not Scorer.pairs:
            return np.full(len(sources), 64.0)
        return np.where(np.diff(sources, prepend=-1), self.work(sources), 0) + 1.0

    def score_pairs(self, sources: Ints, targets: Ints) -> Floats:
        """`pairs` for any number of them, in blocks, on all cores."""
        order = self.pair_order(sources)
        starts, ends = sources[order], targets[order]
        work = self.pair_work(starts, ends)
        parts = blocks.run(self, type(self).pairs, (starts, ends), work=work, description="Scoring pairs")
        scores: Floats = np.concatenate(list(parts))
        if not isinstance(order, slice):
            scores[order] = scores.copy()
        return scores

    def pair_order(self, sources: Ints) -> Ints | slice:
        """The order in which to score pairs: by source, so that a row serves all its pairs."""
        return np.argsort(sources, kind="stable")


def best_of(sources: Ints, rows: Rows, k: int, allowed: Allowed) -> Lists:
    """Mask rows, and cut each to its best k."""
    if isinstance(rows, np.ndarray):
        best = selection.best_of_dense(unsigned(sources), rows, allowed, k)
    else:
        best = selection.best_of_sparse(unsigned(sources), Csr.of(rows), rows.data, allowed, k)
    return Lists.from_kernel(sources, best)


def entries(rows: Rows, at_rows: Ints, at_columns: Ints, out_of_reach: float) -> Floats:
    """Single scores out of a block of rows."""
    if isinstance(rows, np.ndarray):
        scores = rows[at_rows, at_columns]
        return np.where(scores == -np.inf, out_of_reach, scores)
    at = (unsigned(at_rows), unsigned(at_columns))
    return selection.look_up(Csr.of(rows), rows.data, rows.shape[1], *at, float(out_of_reach))
