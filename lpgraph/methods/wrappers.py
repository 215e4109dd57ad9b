"""The survey's preprocessing methods, which change the network or widen it before a `base` method runs."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np

from lpgraph.core import quantities, spectrum
from lpgraph.core.duration import MOST_SETUP_SECONDS, require_time
from lpgraph.core.errors import InputError
from lpgraph.core.links import Links
from lpgraph.core.topology import Topology
from lpgraph.scoring import overall, splits
from lpgraph.scoring.method import ANY_KIND, ONE_SIDED, Needs, method
from lpgraph.scoring.parameters import Count, Grid, Range
from lpgraph.scoring.scorer import Scorer
from lpgraph.scoring.spec import Spec
lazy from lpgraph.scoring.prepare import prepare
lazy from lpgraph.scoring.shapes.factors import Factors
lazy from lpgraph.scoring.shapes.wrapped import Bigrams, Elsewhere, any_other_node

# Smaller entries of unit eigenvectors, and of their products, are rounding noise.
NOISE = 1e-12


def _low_rank_needs(graph: Topology, rank: int, mode: str, base: Spec) -> Needs:
    own = Needs(
        spectrum.eigenpair_bytes(graph.size, rank),
        1e-7 * rank * (graph.size + graph.link_count),
        "lower rank",
    )
    if mode != "graph":
        return own
    seconds, then = 1e-8 * graph.size**2, base.needs(graph)
    require_time(seconds, "scanning all pairs", "use mode=entry", MOST_SETUP_SECONDS)
    return Needs(own.memory + then.memory, own.seconds + seconds + then.seconds)


@method(
    reference="Kunegis and Lommatzsch 2009",
    cost="all nodes, after eigenvectors",
    kinds=lambda mode: ANY_KIND if mode in ("entry", "katz") else ONE_SIDED,
    symmetric=lambda mode, base: mode != "graph" or base.symmetric("undirected"),
    needs=_low_rank_needs,
)
def low_rank(
    graph: Topology,
    rank: Annotated[Count, Grid(8, 16, 32, 64)] = 32,
    mode: Literal["entry", "common_neighbors", "katz", "graph"] = "entry",
    base: Spec = Spec("common_neighbors"),
    beta: Annotated[float | None, Range(above=0)] = None,
) -> Scorer:
    """The network as its `rank` strongest eigenvectors rebuild it. Scores may be negative.

    `mode` takes the rebuilt matrix's entry, its square, or its Katz series with `beta`. Or it makes a graph
    of as many of the largest entries as there are links, and runs `base` on that.
    """
    if (beta is not None and mode != "katz") or (base != Spec("common_neighbors") and mode != "graph"):
        raise InputError(f"beta belongs to mode=katz and base to mode=graph, and the mode is {mode}")
    values, vectors = spectrum.eigenpairs(graph, min(rank, max(graph.size - 1, 1)))
    vectors = np.where(np.abs(vectors) > NOISE, vectors, 0.0)
    if mode == "common_neighbors":
        values = values**2
    elif mode == "katz":
        damped = spectrum.katz_beta(graph, beta) * values
        values = damped / (1 - damped)
    view = graph if mode != "graph" else replace(graph, arcs=quantities.neighbours(graph), kind="undirected")
    scorer = Factors(view, vectors * values, vectors, quantities.components(graph))
    if mode != "graph":
        return scorer
    nodes, count = np.arange(graph.size, dtype=np.int32), max(view.link_count, 1)
    largest = overall.best(scorer, nodes, count, any_other_node(graph)._replace(floor=NOISE), symmetric=True)
    rebuilt = view.with_links(
        Links(largest.sources, largest.targets), decay=None, weight_fault=None, whole=None
    )
    return Elsewhere(graph, prepare(base, rebuilt))


@method(
    reference="Liben-Nowell 2005",
    cost="one query of the base, and one step",
    kinds=lambda base: tuple(kind for kind in base.kinds if kind != "two_sided"),
    symmetric=False,
    needs=lambda graph, base: base.needs(graph),
)
def unseen_bigrams(
    graph: Topology,
    base: Spec = Spec("common_neighbors"),
    size: Annotated[Count, Grid(5, 10, 20)] = 10,
    by_score: Annotated[bool, Grid(False, True)] = False,
) -> Scorer:
    """How many of the `size` nodes that are most like the source, by `base`, are linked to the target.

    With `by_score`, each counts as much as it is like the source.
    """
    return Bigrams(prepare(base, graph), size, by_score)


def _filtering_needs(graph: Topology, base: Spec, then: Spec | None) -> Needs:
    first, second = base.needs(graph), (then or base).needs(graph)
    return Needs(first.memory + second.memory, first.seconds + second.seconds, first.way_out)


@method(
    reference="Liben-Nowell 2005",
    cost="the base on every link, and then its own",
    kinds=lambda base, then: tuple(kind for kind in base.kinds if kind in (then or base).kinds),
    symmetric=lambda base, then, kind: (then or base).symmetric(kind),
    needs=_filtering_needs,
)
def filtering(
    graph: Topology,
    base: Spec = Spec("common_neighbors"),
    fraction: Annotated[float, Range(at_least=0, below=1), Grid(0.05, 0.1, 0.2)] = 0.1,
    then: Spec | None = None,
) -> Scorer:
    """`then`, by default `base`, on the network without the `fraction` of links that `base` scores lowest.

    Nothing stored is deleted, and a link that was left out is still never suggested.
    """
    count = int(round(fraction * graph.link_count, 9))
    weak = overall.weakest(prepare(base, graph), count, base.symmetric(graph.kind))
    return Elsewhere(graph, prepare(then or base, splits.given(graph, weak.sources, weak.targets).train))
