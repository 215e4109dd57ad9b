"""The approximate form of `Solve`, whose cost per source does not grow with the graph."""

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core import quantities
from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Csr, Floats, Ints, unsigned
from lpgraph.core.topology import Topology
from lpgraph.scoring.lists import Lists
from lpgraph.scoring.scorer import Evidence, Scorer
from lpgraph.scoring.shapes.columns import arrivals, sparse
lazy from lpgraph.kernels import push
lazy from lpgraph.kernels.push import Pushes

BUDGET = 750
GATHERING = 32
FUSED_GAIN = 16


class Push(Scorer):
    """The sum over all walks of their weights and `inner` of the nodes between, times `ends` as in `Columns`.

    Scores are too low, and far pairs get 0.
    """

    def __init__(
        self,
        graph: Topology,
        links: csr_array,
        inner: Floats,
        ends: tuple[Floats, Floats],
        budget: int = BUDGET,
        gathering: int = GATHERING,
    ) -> None:
        super().__init__(graph)
        self.links, self.inner, self.ends = links, inner, ends
        urgency = np.sqrt(inner * quantities.inverse(quantities.row_sizes(links).astype(float)))
        weights = np.empty(0) if links.dtype == bool else links.data
        self.pushes = Pushes(
            Csr.of(links),
            weights,
            np.column_stack([inner, urgency, *ends]),
            budget,
            min(gathering, graph.size),
        )
        self.approximate = (
            f"beyond two steps, only the heaviest walks were followed, about {budget:,} links for each source"
        )
        self.block_work = max(2**21, 4 * graph.size)

    def work(self, sources: Ints) -> Floats:
        degrees = quantities.degrees(self.graph)
        two_steps = degrees[sources] + quantities.two_step_paths(self.graph, False)[sources]
        return np.asarray(
            np.minimum(1 + two_steps + 2 * self.pushes.budget + degrees.max(initial=0), self.graph.size)
        )

    def top_work(self, sources: Ints) -> Floats:
        return (quantities.two_step_paths(self.graph, False)[sources] + self.pushes.budget) / FUSED_GAIN

    def top(self, sources: Ints, k: int, allowed: Allowed) -> Lists:
        return Lists.from_kernel(sources, push.top(self.pushes, unsigned(sources), allowed, k))

    def rows(self, sources: Ints) -> csr_array:
        parts = push.rows(self.pushes, unsigned(sources), int(self.work(sources).sum()))
        return csr_array(parts, shape=(len(sources), self.graph.size))

    def explain(self, source: int, target: int) -> Evidence:
        (a, b), scores = self.ends, self.rows(np.array([source])).toarray().ravel()
        sent = scores * quantities.inverse(a[source] * b + b[source] * a) * self.inner
        sent[source] += 1
        return arrivals(sparse(self.links), sent, source, target, scores[target])
