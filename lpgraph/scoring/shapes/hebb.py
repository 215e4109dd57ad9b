"""The scorer behind `ch2_l3` and `ch3_l3`, whose terms differ for every pair."""

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core import quantities
from lpgraph.core.arrays import Csr, Floats, Ints, unsigned
from lpgraph.core.topology import Topology
from lpgraph.scoring.blocks import require_scoring_time
from lpgraph.scoring.scorer import Evidence, Scorer
from lpgraph.scoring.shapes.series import Series
lazy from lpgraph.kernels import hebb

SECONDS_PER_WORK = 1e-7
STEPS_PER_WORK = 32


class Hebb(Scorer):
    def __init__(self, graph: Topology, reward: bool) -> None:
        super().__init__(graph)
        self.reward, self.reach = reward, Series(graph, {3: 1.0}, paths=True)
        self.costs = 1 + quantities.two_step_paths(graph, False) / STEPS_PER_WORK

    def rows(self, sources: Ints) -> csr_array:
        rows = self.reach.rows(sources)
        starts = sources[quantities.row_numbers(rows)]
        apart = starts != rows.indices
        rows.data[apart] = self.pairs(starts[apart], rows.indices[apart])
        return rows

    def pairs(self, sources: Ints, targets: Ints, by_last: Floats | None = None) -> Floats:
        links = Csr.of(quantities.neighbours(self.graph))
        by_last = np.empty(self.graph.size) if by_last is None else by_last
        return hebb.pairs(links, self.reward, unsigned(sources), unsigned(targets), by_last)

    def work(self, sources: Ints) -> Floats:
        degrees = np.diff(self.reach.walks.links.indptr).astype(float)
        usual = float(self.costs @ degrees) / max(degrees.sum(), 1)  # a walk tends to end at a hub
        return np.asarray(self.reach.work(sources) * (usual + self.costs[sources]) / 2)

    def top_work(self, sources: Ints) -> Floats:
        work = self.work(sources)
        require_scoring_time(work.sum() * SECONDS_PER_WORK, len(sources), "pass shortlist=100")
        return work

    def pair_work(self, sources: Ints, targets: Ints) -> Floats:
        return np.asarray(self.costs[sources] + self.costs[targets])

    def explain(self, source: int, target: int) -> Evidence:
        by_last = np.zeros(self.graph.size)
        self.pairs(np.array([source]), np.array([target]), by_last)
        return Evidence(np.flatnonzero(by_last).tolist(), by_last[by_last > 0])
