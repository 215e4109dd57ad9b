"""The scorer behind `local_cooccurrence`."""

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core import quantities
from lpgraph.core.arrays import Csr, Floats, Ints, unsigned
from lpgraph.core.topology import Topology
from lpgraph.scoring.scorer import Evidence, Scorer
lazy from lpgraph.kernels.cooccurrence import Events, choose, scores


class Cooccurrence(Scorer):
    """Events are the shared nodes of a `through` network, and otherwise the links."""

    def __init__(self, graph: Topology, max_length: int, size: int) -> None:
        super().__init__(graph)
        events = _links_as_events(graph) if graph.events is None else graph.events
        links = Csr.of(quantities.neighbours(graph))
        self.events = Events(links, Csr.of(events.T.tocsr()), events.shape[0], max_length, size)

    def pairs(self, sources: Ints, targets: Ints) -> Floats:
        return scores(self.events, unsigned(sources), unsigned(targets))

    def pair_work(self, sources: Ints, targets: Ints) -> Floats:
        return np.full(len(sources), 32.0 * 2**self.events.size)

    def explain(self, source: int, target: int) -> Evidence:
        central = np.empty(self.events.size + self.events.max_length, np.int64)
        ends = unsigned(np.array([source, target]))
        count = choose(self.events, ends[0], ends[1], central, np.zeros(self.graph.size + 1, np.uint8))
        return Evidence(
            central[2:count].tolist(),
            np.repeat(self.pairs(ends[:1], ends[1:]) / max(count - 2, 1), count - 2),
        )


def _links_as_events(graph: Topology) -> csr_array:
    members = np.column_stack(quantities.undirected_links(graph)).ravel()
    starts = np.arange(0, len(members) + 1, 2, dtype=np.int32)
    return csr_array((np.ones(len(members), bool), members, starts), shape=(len(starts) - 1, graph.size))
