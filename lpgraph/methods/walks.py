"""Global methods that add up walks of any length."""

from typing import Annotated

import numpy as np

from lpgraph.core import quantities, spectrum
from lpgraph.core.arrays import Floats
from lpgraph.core.duration import MOST_SETUP_SECONDS, require_time
from lpgraph.core.topology import Topology
from lpgraph.scoring.method import ANY_KIND, Needs, method
from lpgraph.scoring.parameters import Count, Grid, Range
from lpgraph.scoring.scorer import Scorer
lazy from lpgraph.scoring.shapes.columns import sparse
lazy from lpgraph.scoring.shapes.push import Push
lazy from lpgraph.scoring.shapes.salsa import Salsa
lazy from lpgraph.scoring.shapes.solve import Ridge, Solve
lazy from lpgraph.scoring.shapes.stepping import SimRank, StoppedWalk

SOLVE = "tens of passes over all links"
Continuation = Annotated[float, Range(above=0, below=1), Grid(0.15, 0.5, 0.7, 0.85)]


def _resolvent(
    graph: Topology,
    damping: float,
    diagonal: Floats | float,
    a: Floats | float,
    b: Floats | float,
    weighted: bool,
    approximate: bool | None,
) -> Scorer:
    """(a[x] b[y] + b[x] a[y]) times the entry of (I - damping Q)^-1, where Q is A over the diagonal's roots.

    `approximate` is None if the method does not offer it.
    """
    ones = np.ones(graph.size)
    links = quantities.adjacency(graph, False, True) if weighted else quantities.neighbours(graph)
    scale = quantities.inverse(np.sqrt(diagonal * ones))
    if approximate:
        return Push(graph, links, damping * scale**2, (damping * a * scale, b * scale))
    solve = Solve(graph, sparse(links, damping * scale, scale), (a * ones, b * ones))
    if approximate is not None:
        solve.way_out = "pass approximate=True"
    return solve


@method(reference="Katz 1953", cost=SOLVE, kinds=ANY_KIND)
def katz(
    graph: Topology,
    beta: Annotated[float | None, Range(above=0), Grid(None, 0.003, 0.01, 0.03, 0.1)] = None,
    weighted: bool = False,
    approximate: bool = False,
) -> Scorer:
    """All walks between the two, damped by `beta` for each step.

    `beta` must be below 1 over the largest eigenvalue. By default it is 0.001, or half that limit if less.
    """
    return _resolvent(graph, spectrum.katz_beta(graph, beta, weighted), 1.0, 0.5, 1.0, weighted, approximate)


@method(reference="Leicht, Holme and Newman 2006", cost=SOLVE, kinds=ANY_KIND)
def global_lhn(
    graph: Topology,
    phi: Annotated[float, Range(above=0, below=1), Grid(0.1, 0.5, 0.9)] = 0.1,
    approximate: bool = False,
) -> Scorer:
    """Katz's walks over the number that the degrees would lead one to expect. It favours low degrees.

    The survey's iteration drops the division by the degrees, which leaves only `katz`.
    """
    largest, per_link = spectrum.largest_eigenvalue(graph), quantities.inverse(quantities.degrees(graph))
    scale = quantities.link_count(graph) * largest
    return _resolvent(graph, phi / (largest or 1), 1.0, scale * per_link, per_link, False, approximate)


@method(reference="Tong, Faloutsos and Pan 2006", cost=SOLVE, kinds=ANY_KIND)
def random_walk_restart(
    graph: Topology, alpha: Continuation = 0.5, weighted: bool = False, approximate: bool = False
) -> Scorer:
    """Personalised PageRank, added both ways: the time that a walker from one node spends at the other.

    At each step the walker goes on with chance `alpha`, and otherwise returns to its start.
    """
    degrees = quantities.degrees(graph, False, weighted)
    roots = np.sqrt(degrees)
    return _resolvent(
        graph, alpha, degrees, (1 - alpha) * roots, quantities.inverse(roots), weighted, approximate
    )


@method(reference="Vanunu and Sharan 2008", cost=SOLVE, kinds=ANY_KIND)
def flow_propagation(
    graph: Topology, alpha: Continuation = 0.5, weighted: bool = False, approximate: bool = False
) -> Scorer:
    """`random_walk_restart` with each link scaled by the roots of both degrees, which favours hubs less."""
    degrees = quantities.degrees(graph, False, weighted)
    return _resolvent(graph, alpha, degrees, 1 - alpha, 1.0, weighted, approximate)


@method(reference="Burda et al. 2009; Li, Yu and Liu 2011", cost=SOLVE, kinds=ANY_KIND)
def max_entropy_random_walk(graph: Topology, alpha: Continuation = 0.5, weighted: bool = False) -> Scorer:
    """`random_walk_restart` for a walker that picks neighbours in proportion to their eigenvector centrality.

    The survey gives only the walker; the restart and the two-way sum are ours. Centrality is per component.
    """
    centrality, settled = spectrum.perron(graph, weighted)
    growth = quantities.adjacency(graph, False, weighted) @ centrality / centrality
    roots = np.sqrt(growth / growth.max(initial=1e-300)) * centrality
    scorer = _resolvent(graph, alpha, growth, (1 - alpha) * roots, quantities.inverse(roots), weighted, None)
    if not settled:
        scorer.approximate = f"the centralities had not settled after {spectrum.MOST_POWER_STEPS:,} steps"
    return scorer


@method(reference="Chebotarev and Shamis 2006", cost="hundreds of passes over all links", kinds=ANY_KIND)
def random_forest_kernel(graph: Topology, weighted: bool = False, approximate: bool = False) -> Scorer:
    """The share of spanning forests in which one node is the root of the other's tree: (I + L)^-1."""
    diagonal = 1 + quantities.degrees(graph, False, weighted)
    return _resolvent(graph, 1.0, diagonal, 0.5 * diagonal**-0.5, diagonal**-0.5, weighted, approximate)


@method(
    reference="Pech et al. 2019",
    cost="hundreds of passes over all links",
    kinds=ANY_KIND,
    symmetric=lambda kind: kind == "undirected",
)
def linear_optimization(
    graph: Topology, alpha: Annotated[float, Range(above=0, at_most=10**6), Grid(0.001, 0.01, 0.1)] = 0.01
) -> Scorer:
    """The links as a ridge regression on the neighbours' links predicts them: odd walks, with changing sign.

    A larger `alpha` fits the known links more closely; it is worth tuning. It follows the arcs' direction.
    """
    return Ridge(graph, alpha)


@method(reference="Pearson 1905", cost="some passes over all links", kinds=ANY_KIND, symmetric=False)
def random_walk(
    graph: Topology,
    tol: Annotated[float, Range(at_least=0), Grid(0.01, 0.001, 0.0001)] = 0.001,
    max_steps: Annotated[int, Range(at_least=1, at_most=10_000)] = 150,
    lazy: bool = True,
    weighted: bool = False,
) -> Scorer:
    """The chance that a walker from the source is at the target, once a step changes that little.

    It stops when the squared changes add up to less than `tol`; the true limit forgets the source. A `lazy`
    walker may also stay put. The survey prints the other kind, which oscillates on bipartite graphs.
    """
    return StoppedWalk(graph, tol, max_steps, lazy, weighted)


def _simrank_needs(graph: Topology, iterations: int, approximate: bool) -> Needs:
    seconds = 0 if approximate else SimRank.seconds(graph, iterations)
    require_time(seconds, f"simrank on {graph.size:,} nodes", "pass approximate=True", MOST_SETUP_SECONDS)
    return Needs(256.0 * graph.size * (iterations + 3), seconds, "lower iterations")


@method(reference="Jeh and Widom 2002", cost="ten passes over all links", needs=_simrank_needs)
def simrank(
    graph: Topology,
    decay: Annotated[float, Range(above=0, below=1), Grid(0.2, 0.5, 0.8)] = 0.8,
    iterations: Annotated[int, Range(at_least=1, at_most=50)] = 5,
    directed: bool = False,
    approximate: bool = False,
) -> Scorer:
    """Two nodes are similar if their neighbours are, or with `directed` their followers.

    It is exact up to some tens of thousands of nodes. The survey ran it with `decay=0.001, iterations=3`,
    which ranks almost as `local_lhn` does.
    """
    return SimRank(graph, decay, iterations, directed, approximate)


@method(reference="Gupta et al. 2013", cost="hundreds of passes over all links", symmetric=False)
def wtf_salsa(
    graph: Topology,
    circle: Annotated[Count, Grid(50, 500)] = 500,
    restart: Annotated[float, Range(above=0, at_most=1), Grid(0.2, 0.5)] = 0.2,
    approximate: bool = False,
) -> Scorer:
    """Twitter's Who To Follow: whom the user's circle of trust follows, weighed by SALSA.

    The circle is the `circle` nodes of highest personalised PageRank along the arcs. The two stages are the
    published design, and the details are ours.
    """
    return Salsa(graph, circle, restart, approximate)
