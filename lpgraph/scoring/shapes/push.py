"""The approximate form of `Solve`, whose cost per source does not grow with the graph."""

from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from lpgraph.core import quantities
from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Floats, Ints, unsigned
from lpgraph.core.topology import Topology
from lpgraph.scoring.lists import Lists
from lpgraph.scoring.scorer import Evidence, Scorer
from lpgraph.scoring.shapes.columns import arrivals

if TYPE_CHECKING:
    from lpgraph.kernels.iteration import Sparse

BUDGET = 2000
FUSED_GAIN = 16


class Push(Scorer):
    """Rows of (I - N)^-1 with `ends` as in `Columns`. Scores are too low, and far pairs get 0."""

    def __init__(
        self,
        graph: Topology,
        matrix: "Sparse",
        ends: tuple[Floats, Floats],
        urgency: Floats,
        budget: int = BUDGET,
    ) -> None:
        from lpgraph.kernels.push import Pushes

        super().__init__(graph)
        self.pushes = Pushes(matrix, urgency, *ends, budget)
        self.approximate = (
            f"beyond two steps, only the heaviest walks were followed, about {budget:,} links for each source"
        )
        self.block_work = max(2**21, 4 * graph.size)

    def work(self, sources: Ints) -> Floats:
        degrees = quantities.degrees(self.graph)
        two_steps = degrees[sources] + quantities.two_step_paths(self.graph, False)[sources]
        return np.minimum(1 + two_steps + 2 * self.pushes.budget + degrees.max(initial=0), self.graph.size)

    def top_work(self, sources: Ints) -> Floats:
        return (quantities.two_step_paths(self.graph, False)[sources] + self.pushes.budget) / FUSED_GAIN

    def top(self, sources: Ints, k: int, allowed: Allowed) -> Lists:
        from lpgraph.kernels.push import top

        return Lists.from_kernel(sources, top(self.pushes, unsigned(sources), allowed, k))

    def rows(self, sources: Ints) -> csr_array:
        from lpgraph.kernels.push import rows

        parts = rows(self.pushes, unsigned(sources), int(self.work(sources).sum()))
        return csr_array(parts, shape=(len(sources), self.graph.size))

    def explain(self, source: int, target: int) -> Evidence:
        matrix, _, a, b, _ = self.pushes
        scores = self.rows(np.array([source])).toarray().ravel()
        entries = scores * quantities.inverse(a[source] * b + b[source] * a)
        return arrivals(matrix, entries, source, target, scores[target])
