"""The methods that are compared when the user names none."""

from lpgraph.core.topology import Topology
from lpgraph.scoring.spec import Spec

# Methods that go three steps, or over the whole network, cost up to nodes times links.
THREE_STEPS_UP_TO = 1e9
GLOBAL_UP_TO = 2e8
LEARNED_UP_TO_LINKS = 250_000
DENSE_UP_TO_NODES = 5_000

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


def default_methods(graph: Topology) -> list[Spec]:
    """What `predict` would use, and the strongest of each family that the network's size affords."""
    cost, names = graph.size * graph.link_count, [*_LOCAL[graph.kind]]
    if cost <= THREE_STEPS_UP_TO:
        names += _THREE_STEPS[graph.kind]
    if cost <= GLOBAL_UP_TO:
        names += ["katz", "random_walk_restart"]
        if graph.kind != "undirected" and graph.size <= DENSE_UP_TO_NODES:
            names.append("ease")
    if graph.link_count <= LEARNED_UP_TO_LINKS:
        names.append("auto")
    specs = [Spec.default(graph.kind, graph.weighted), *map(Spec, names)]
    if graph.weighted and "weighted" in specs[0].method.parameters:
        specs.append(Spec.of(specs[0], weighted=False))
    return list(dict.fromkeys(specs))
