"""The cheap scorer that tells a learned method which pairs are worth a look."""

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core import quantities
from lpgraph.core.arrays import Csr, Floats, Ints, unsigned
from lpgraph.core.topology import Topology
from lpgraph.scoring.learning.recency import recent_arcs
from lpgraph.scoring.scorer import Scorer
lazy from lpgraph.kernels import nearby

POPULAR = 128
# The arcs that third steps may follow: from all sources together, and at least from each.
ALL_THIRD_STEPS = 2**24
LEAST_THIRD_STEPS = 2**11
# The pairs that all nodes' lists may score together, and the bounds of a shortlist if they cannot score all.
MOST_PAIRS = 2**20
SHORTLISTS = (40, 256)


def shortlist_size(graph: Topology, asked: int | None) -> int:
    """How many candidates of each source a learned method scores."""
    if asked is None and graph.size**2 > MOST_PAIRS:
        return int(np.clip(MOST_PAIRS // graph.size, *SHORTLISTS))
    return asked or graph.size


class Nearby(Scorer):
    """The chance that a walk is at the target after one, two or three steps, plus its share of recent links.

    The first two steps ignore direction, so followers and fellow followers are reached too. A row is scaled
    by the source's degree, which makes the rows comparable.
    """

    def __init__(self, graph: Topology) -> None:
        super().__init__(graph)
        arcs = recent_arcs(graph)["recent"] if recent_arcs(graph) else graph.arcs
        received = np.asarray(arcs.sum(axis=0), dtype=np.float64)
        self.prior = received / max(received.sum(), 1e-300)
        self.popular = unsigned(np.argsort(-self.prior, kind="stable")[:POPULAR])
        self.budget = max(ALL_THIRD_STEPS // max(graph.size, 1), LEAST_THIRD_STEPS)

    def rows(self, sources: Ints) -> csr_array:
        links, onward = Csr.of(quantities.neighbours(self.graph)), Csr.of(self.graph.arcs)
        most = int(self.work(sources).sum())
        parts = nearby.rows(links, onward, self.prior, self.popular, self.budget, unsigned(sources), most)
        return csr_array(parts, shape=(len(sources), self.graph.size))

    def work(self, sources: Ints) -> Floats:
        near = quantities.degrees(self.graph)[sources] + quantities.two_step_paths(self.graph)[sources]
        return np.minimum(near + self.budget + POPULAR, self.graph.size)
