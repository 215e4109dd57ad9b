"""A network in a few figures."""

import numpy as np

from lpgraph.core import quantities
from lpgraph.core.topology import Topology


def describe(graph: Topology) -> dict[str, str | int | float]:
    """Degrees, components and clustering are those of the undirected view."""
    degrees = quantities.degrees(graph)
    clustering = quantities.clustering(graph)[degrees >= 2]
    mutual = graph.arcs.multiply(quantities.incoming(graph)).nnz
    return {
        "kind": graph.kind,
        "nodes": graph.size,
        "links": graph.link_count,
        "mean_degree": float(degrees.mean()) if graph.size else 0.0,
        "largest_degree": int(degrees.max(initial=0)),
        "components": int(quantities.components(graph).max(initial=-1)) + 1,
        "mean_clustering": float(clustering.mean()) if len(clustering) else 0.0,
        "reciprocity": mutual / graph.arcs.nnz if graph.kind == "directed" and graph.arcs.nnz else np.nan,
    }
