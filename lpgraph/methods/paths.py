"""Methods that score a pair by the short walks between them, or by the shortest."""

import math
from typing import Annotated

import numpy as np

from lpgraph.core import quantities
from lpgraph.core.arrays import Floats
from lpgraph.core.topology import Kind, Topology
from lpgraph.methods.local import ra_cni
from lpgraph.scoring.method import ANY_KIND, ONE_SIDED, method
from lpgraph.scoring.parameters import Count, Grid, Range
from lpgraph.scoring.scorer import Scorer
lazy from lpgraph.scoring.shapes.distance import Distance
lazy from lpgraph.scoring.shapes.hebb import Hebb
lazy from lpgraph.scoring.shapes.neighbourhood import Neighbourhood
lazy from lpgraph.scoring.shapes.series import Series, Sum

SHORT_WALKS = "three-step walks"
Length = Annotated[int, Range(at_least=2, at_most=20), Grid(2, 3, 4)]
Steps = Annotated[int, Range(at_least=1, at_most=100), Grid(2, 3, 4, 5)]
Damping = Annotated[float, Range(above=0, at_most=1), Grid(0.001, 0.01, 0.1)]


def _length(max_length: int) -> int:
    return max_length


def _kinds(max_length: int) -> tuple[Kind, ...]:
    return ANY_KIND if max_length >= 3 else ONE_SIDED


def _even_split(graph: Topology, weighted: bool = False, directed: bool = False) -> Floats:
    return quantities.inverse(quantities.degrees(graph, directed, weighted))


@method(reference="Lü, Jin and Zhou 2009", cost=SHORT_WALKS, kinds=_kinds, hops=_length, rim=False)
def local_path(
    graph: Topology, beta: Damping = 0.001, max_length: Length = 3, weighted: bool = False
) -> Scorer:
    """Common neighbours, plus the longer walks up to `max_length`, damped by `beta` for each further step."""
    return Series(graph, {i: beta ** (i - 2) for i in range(2, max_length + 1)}, weighted=weighted)


def _random_walks(graph: Topology, steps: int, weighted: bool, earlier: float) -> Scorer:
    """`earlier` is the weight of the steps before the last."""
    per_link = 1 / (quantities.link_count(graph, weighted) or 1)
    by_length = dict.fromkeys(range(1, steps), earlier * per_link) | {steps: per_link}
    return Series(graph, by_length, _even_split(graph, weighted), weighted=weighted)


@method(
    reference="Liu and Lü 2010",
    cost=SHORT_WALKS,
    kinds=lambda steps: ANY_KIND if steps >= 3 and steps % 2 else ONE_SIDED,
    hops=lambda steps: steps,
    rim=False,
    totals=True,
)
def local_random_walk(graph: Topology, steps: Steps = 3, weighted: bool = False) -> Scorer:
    """The chance that a walker from one node is at the other after exactly `steps`, weighted by its degree.

    A pair with common neighbours but no walk of that length scores 0.
    """
    return _random_walks(graph, steps, weighted, earlier=0)


@method(
    reference="Liu and Lü 2010",
    cost=SHORT_WALKS,
    kinds=lambda steps: _kinds(steps),
    hops=lambda steps: steps,
    rim=False,
    totals=True,
)
def superposed_random_walk(graph: Topology, steps: Steps = 3, weighted: bool = False) -> Scorer:
    """The local random walk, added up over 1 to `steps` steps. It was the survey's best method overall."""
    return _random_walks(graph, steps, weighted, earlier=1)


@method(reference="Zhang et al. 2014", cost=SHORT_WALKS, kinds=ANY_KIND, hops=3, rim=False)
def ora_cni(graph: Topology, beta: Damping = 0.001) -> Scorer:
    """`ra_cni`, plus `beta` times the resource that arrives along paths of three steps."""
    return Sum(Neighbourhood(graph, ra_cni()), Series(graph, {3: beta}, _even_split(graph), paths=True))


def _friendlink(graph: Topology, max_length: int, directed: bool) -> Scorer:
    n = quantities.node_count(graph)
    lengths = range(2, min(max_length, n - 1) + 1)
    return Series(graph, {i: 1 / ((i - 1) * math.perm(n - 2, i - 1)) for i in lengths}, directed=directed)


@method(reference="Papadimitriou et al. 2012", cost=SHORT_WALKS, kinds=_kinds, hops=_length, rim=False)
def friendlink(graph: Topology, max_length: Length = 3) -> Scorer:
    """The walks of each length, as a share of the paths that a complete graph would have.

    The survey's product runs to `max_length` for every length, which is a misprint.
    """
    return _friendlink(graph, max_length, directed=False)


@method(
    reference="Yu and Wang 2014",
    cost=SHORT_WALKS,
    symmetric=lambda kind: kind == "undirected",
    hops=_length,
    rim=False,
    cypher="directed_friendlink",
)
def directed_friendlink(graph: Topology, max_length: Length = 3) -> Scorer:
    """`friendlink` along the arcs' direction."""
    return _friendlink(graph, max_length, directed=True)


def _propflow(graph: Topology, max_length: int, weighted: bool, directed: bool) -> Scorer:
    lengths, split = dict.fromkeys(range(1, max_length + 1), 1.0), _even_split(graph, weighted, directed)
    return Series(graph, lengths, split, weighted=weighted, directed=directed, outward=True)


@method(
    reference="Lichtenwalter et al. 2010",
    cost=SHORT_WALKS,
    kinds=_kinds,
    symmetric=False,
    hops=_length,
    rim=False,
)
def propflow(graph: Topology, max_length: Length = 3, weighted: bool = False) -> Scorer:
    """The flow that reaches the target when each node splits what it gets among its neighbours.

    A node passes on only what came from the level before its own, so the result does not depend on the
    order of the nodes, as that of the authors' code does.
    """
    return _propflow(graph, max_length, weighted, directed=False)


@method(
    reference="Yu and Wang 2014",
    cost=SHORT_WALKS,
    symmetric=False,
    hops=_length,
    rim=False,
    cypher="directed_propflow",
)
def directed_propflow(graph: Topology, max_length: Length = 3) -> Scorer:
    """`propflow` along the arcs' direction. Flow ends at a node that follows nobody."""
    return _propflow(graph, max_length, weighted=False, directed=True)


@method(reference="Kovács et al. 2019", cost=SHORT_WALKS, kinds=ANY_KIND, hops=3, rim=False, cypher="l3")
def l3(graph: Topology) -> Scorer:
    """Paths of three steps, each discounted by the root of its inner nodes' degrees.

    It suits networks where unlike nodes link, such as proteins, or users and items.
    """
    return Series(graph, {3: 1.0}, _even_split(graph) ** 0.5, paths=True)


PER_PAIR = "two-step paths of each candidate"


@method(reference="Cannistraci laboratory code", cost=PER_PAIR, kinds=ANY_KIND, hops=3, rim=False)
def ch2_l3(graph: Topology) -> Scorer:
    """Cannistraci-Hebb: favours three-step paths whose inner nodes link to those of other such paths.

    Each pair is worked out on its own, so a large network needs `shortlist`.
    """
    return Hebb(graph, reward=True)


@method(reference="Cannistraci laboratory code", cost=PER_PAIR, kinds=ANY_KIND, hops=3, rim=False)
def ch3_l3(graph: Topology) -> Scorer:
    """`ch2_l3`, counting only the penalty for links that lead away from the paths."""
    return Hebb(graph, reward=False)


@method(
    reference="Liben-Nowell 2005",
    cost="a search to the nearest candidates",
    kinds=lambda max_depth: _kinds(max_depth or 3),
    hops=lambda max_depth: max_depth,
    rim=False,
)
def negated_shortest_path(graph: Topology, max_depth: Count | None = None) -> Scorer:
    """Minus the number of steps between the two, or minus the node count if no path is within `max_depth`."""
    distances = np.arange(1.0, min(max_depth or graph.size, graph.size) + 1)
    return Distance(graph, -distances, out_of_reach=-float(quantities.node_count(graph)))


@method(reference="NetworkX", cost="a search to the nearest candidates", kinds=ANY_KIND)
def common_neighbor_centrality(
    graph: Topology, alpha: Annotated[float, Range(at_least=0, at_most=1), Grid(0.5, 0.8, 0.95)] = 0.8
) -> Scorer:
    """`alpha` times the common neighbours, plus the rest times the node count over the distance."""
    closeness = quantities.node_count(graph) / np.arange(1.0, graph.size + 1)
    return Distance(graph, (1 - alpha) * closeness, per_common=alpha)
