"""What the report draws of a method, on fixed grids, so that folds can be averaged."""

from typing import NamedTuple

import numpy as np

from lpgraph.core import quantities
from lpgraph.core.arrays import Floats
from lpgraph.core.topology import Topology
from lpgraph.scoring.metrics import Places, Ranking

FALSE_RATES = np.linspace(0, 1, 101) ** 3  # closer together near 0, where the curve bends
RECALLS = np.linspace(0.01, 1, 100)
LONGEST_LIST = 20
DEGREE_BANDS = 33


class Curves(NamedTuple):
    roc: Floats
    """Recall at each of `FALSE_RATES`."""
    precisions: Floats
    """Precision at each of `RECALLS`."""
    by_k: Floats
    """Precision at k = 1 to `LONGEST_LIST`."""
    band_totals: Floats
    """The sum of AP@k over the sources whose degree is 0, 1, 2 to 3, 4 to 7, and so on."""
    band_sizes: Floats

    @classmethod
    def of(cls, ranking: Ranking, places: Places, graph: Topology, k: int) -> Curves:
        bands = np.frexp(quantities.degrees(graph, graph.kind != "undirected")[places.owners])[1]
        return cls(
            ranking.roc(FALSE_RATES),
            ranking.precisions(RECALLS),
            places.precision_by_k(LONGEST_LIST),
            np.bincount(bands, places.by_source(k)["map_at_k"], DEGREE_BANDS).astype(float),
            np.bincount(bands, minlength=DEGREE_BANDS).astype(float),
        )

    @classmethod
    def merged(cls, folds: list[Curves]) -> Curves:
        return cls(*(np.mean(parts, axis=0) for parts in zip(*folds, strict=True)))
