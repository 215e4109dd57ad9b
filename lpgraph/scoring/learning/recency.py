"""How recent the links of a timed network are.

An age is the share of all relationships that came later, so it means the same in a holdout and in the whole.
"""

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core.arrays import Floats
from lpgraph.core.topology import Topology, memoised

HALF_LIVES = {"latest": 0.005, "recent": 0.04, "lately": 0.2}


@memoised
def ages(graph: Topology) -> Floats | None:
    """The age of each relationship, from 0 to 1, if there are times. One without a time is the oldest."""
    if graph.links is None or graph.links.times is None:
        return None
    times = np.nan_to_num(graph.links.times, nan=-np.inf)
    return 1 - np.searchsorted(np.sort(times), times, side="right") / len(times)


@memoised
def recent_arcs(graph: Topology) -> dict[str, csr_array]:
    """For each half-life, the arcs weighed by their relationships' ages. It is empty without times."""
    if (age := ages(graph)) is None or graph.links is None:
        return {}
    ends = (graph.links.sources.astype(np.int32), graph.links.targets.astype(np.int32))
    # A fixed order of summing, so that the order in which links were loaded changes no bit.
    order = np.lexsort((age, ends[1], ends[0]))
    matrices = {}
    for name, half_life in HALF_LIVES.items():
        weights = np.exp2(-np.minimum(age[order] / half_life, 30))
        arcs = csr_array((weights, (ends[0][order], ends[1][order])), shape=graph.arcs.shape)
        matrices[name] = arcs + arcs.T.tocsr() if graph.kind == "undirected" else arcs
    return matrices
