"""The methods that are compared when the user names none."""

from lpgraph.core.topology import Topology
from lpgraph.scoring.spec import Spec

# Methods that go three steps, or over the whole network, cost about nodes times links.
THREE_STEPS_UP_TO = 1e10
GLOBAL_UP_TO = 2e8

_LOCAL = {
    "undirected": ["common_neighbors", "adamic_adar", "resource_allocation", "jaccard"],
    "directed": ["directed_resource_allocation", "resource_allocation", "reciprocity"],
    "two_sided": [],
}
_THREE_STEPS = {
    "undirected": ["ra_cni", "superposed_random_walk", "l3"],
    "directed": ["directed_propflow", "superposed_random_walk"],
    "two_sided": ["superposed_random_walk", "l3"],
}
_GLOBAL = ["katz", "random_walk_restart", "auto"]


def default_methods(graph: Topology) -> list[Spec]:
    """What `predict` would use, and the strongest of each family that the network's size affords."""
    cost = graph.size * graph.link_count
    names = _LOCAL[graph.kind] + _THREE_STEPS[graph.kind] * (cost <= THREE_STEPS_UP_TO)
    names += _GLOBAL * (cost <= GLOBAL_UP_TO)
    specs = [Spec.default(graph.kind, graph.weighted), *map(Spec, names)]
    if graph.weighted and "weighted" in specs[0].method.parameters:
        specs.append(Spec.of(specs[0], weighted=False))
    return [spec for spec in dict.fromkeys(specs) if graph.kind in spec.kinds]
