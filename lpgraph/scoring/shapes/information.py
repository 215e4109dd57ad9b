"""The scorer behind `mutual_information`."""

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core import quantities
from lpgraph.core.arrays import Csr, Floats, Ints
from lpgraph.core.topology import Topology
from lpgraph.scoring.formula import Formula
from lpgraph.scoring.scorer import Evidence, Scorer
from lpgraph.scoring.shapes.neighbourhood import Neighbourhood
lazy from lpgraph.kernels.information import link_information, mean_among_neighbours


class MutualInformation(Scorer):
    """What the common neighbours tell of a link, less its self-information, which depends on the degrees."""

    out_of_reach = -np.inf

    def __init__(self, graph: Topology) -> None:
        super().__init__(graph)
        degrees, self.classes = np.unique(quantities.degrees(graph), return_inverse=True)
        self.prior = link_information(degrees, quantities.link_count(graph))
        means = mean_among_neighbours(Csr.of(quantities.neighbours(graph)), self.classes, self.prior)
        clustering = quantities.clustering(graph)
        told = np.where(clustering > 0, means + np.log2(np.maximum(clustering, 1e-300)), 0.0)
        self.sums = Neighbourhood(graph, Formula("sum(tz)"), t=told)
        self.block_work = self.sums.block_work

    def rows(self, sources: Ints) -> csr_array:
        rows = self.sums.rows(sources)
        own = np.repeat(self.classes[sources] * len(self.prior), quantities.row_sizes(rows))
        rows.data -= self.prior.take(own + self.classes.take(rows.indices))
        return rows

    def pairs(self, sources: Ints, targets: Ints) -> Floats:
        prior: Floats = self.prior[self.classes[sources], self.classes[targets]]
        return self.sums.pairs(sources, targets) - prior

    def work(self, sources: Ints) -> Floats:
        return self.sums.work(sources)

    def explain(self, source: int, target: int) -> Evidence:
        return self.sums.explain(source, target)
