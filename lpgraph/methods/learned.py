"""Models that are trained on other methods' scores. They need the `learn` extra."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core import quantities
from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Floats, Ints
from lpgraph.core.errors import InputError
from lpgraph.core.topology import Kind, Topology
from lpgraph.scoring.method import ANY_KIND, Needs, method
from lpgraph.scoring.parameters import Count, Grid, Property, Range, Seed
from lpgraph.scoring.scorer import Scorer
from lpgraph.scoring.spec import Spec
lazy from lpgraph.scoring.learning.blend import Blend
lazy from lpgraph.scoring.learning.classifiers import Kernel, Member, fit_classifier, fit_validated_forest
lazy from lpgraph.scoring.learning.examples import Examples, Sampling, draw_examples
lazy from lpgraph.scoring.learning.features import Features, OfMethod, OfNodes, Part
lazy from lpgraph.scoring.learning.learned import Learned, Model
lazy from lpgraph.scoring.learning.nearby import Nearby, shortlist_size
lazy from lpgraph.scoring.learning.properties import Alike, numeric
lazy from lpgraph.scoring.learning.structure import LowRank
lazy from lpgraph.scoring.prepare import prepare
lazy from lpgraph.scoring.shapes.rescore import Rescore

Holdout = Annotated[float, Range(above=0, at_most=0.5)]
Ratio = Annotated[float, Range(at_least=1, at_most=100)]

_THREE_STEPS = ("preferential_attachment", "local_path", "superposed_random_walk")
_UNDIRECTED = ("common_neighbors", "adamic_adar", "resource_allocation", "jaccard", *_THREE_STEPS)
_DIRECTED = ("directed_common_neighbors", "directed_resource_allocation", "reciprocity", "popularity")
USUAL: dict[Kind, tuple[str, ...]] = {
    "undirected": _UNDIRECTED,
    "directed": (*_UNDIRECTED, *_DIRECTED),
    "two_sided": ("local_path", "superposed_random_walk", "l3", "popularity"),
}
STACKED = (
    "salton",
    "hub_promoted",
    "hub_depressed",
    "local_lhn",
    "lnb_ra",
    "car_ra",
    "ch2_l2",
    "ra_cni",
    "l3",
)
WEIGHTED = ("superposed_random_walk(weighted=true)", "local_path(weighted=true)")


def _needs(graph: Topology, methods: tuple[Spec, ...]) -> Needs:
    # Training takes a sample of fixed size, so only the features' tables grow with the network.
    own = Needs(graph.link_count * 400 + graph.size * 1500, 5 + graph.link_count * 3e-6)
    each = [own, *(spec.needs(graph) for spec in methods)]
    return Needs(sum(needs.memory for needs in each), 2 * sum(needs.seconds for needs in each))


learned_method = partial(
    method,
    cost="fitting, then its features on the candidates",
    kinds=ANY_KIND,
    symmetric=lambda kind: kind == "undirected",
    needs=_needs,
    learns=True,
)


@learned_method(reference="Al Hasan et al. 2006; Cukierski et al. 2011")
def classifier(
    graph: Topology,
    model: Annotated[
        Literal[Member, "bagging", "voting"], Grid("random_forest", "mlp", "rbf_network", "naive_bayes")
    ] = "random_forest",
    methods: tuple[Spec, ...] = (),
    features: tuple[Property, ...] = (),
    members: tuple[Member, ...] = (),
    kernel: Kernel = "rbf",
    negative_ratio: Ratio = 5.0,
    holdout: Holdout = 0.2,
    shortlist: Count | None = None,
    seed: Seed = 0,
) -> Scorer:
    """A classifier over the scores of `methods`, the two degrees and the node properties in `features`.

    The score is the chance of a link among balanced classes, or the margin of the `svm`, whose `kernel` is
    linear above 20,000 examples. `bagging` copies one of `members`, and `voting` averages several.
    """
    if members and model not in ("bagging", "voting"):
        raise InputError(f"members belong to bagging and voting, not to {model}; leave them out")
    if model == "bagging" and len(members) > 1:
        raise InputError("bagging copies one model; name one member, or use voting")
    members = members or (
        ("decision_tree",) if model == "bagging" else ("random_forest", "mlp", "naive_bayes")
    )
    fit = partial(fit_classifier, model=model, members=members, kernel=kernel, seed=seed)
    features_of = partial(
        _features, methods=methods or _usual(graph), properties=features, statistics=_degrees
    )
    return _train(graph, features_of, Sampling(holdout, 1, 10_000, negative_ratio), fit, shortlist, seed)


@learned_method(reference="Bliss et al. 2014")
def cmaes_blend(
    graph: Topology,
    methods: tuple[Spec, ...] = (),
    features: tuple[Property, ...] = (),
    generations: Annotated[int, Range(at_least=1, at_most=10_000)] = 200,
    holdout: Holdout = 0.2,
    shortlist: Count | None = None,
    seed: Seed = 0,
) -> Scorer:
    """A weighted sum of the scores of `methods` and likeness in `features`, evolved by CMA-ES for precision.

    Each part is scaled to [0, 1] by its range in training. The weights have unit length, and may be negative.
    """
    features_of = partial(_features, methods=methods or _usual(graph), properties=features)
    fit = partial(Blend, generations=generations, seed=seed)
    return _train(graph, features_of, Sampling(holdout, 1, 3_000, 50), fit, shortlist, seed)


@learned_method(reference="Ghasemian et al. 2020")
def stacking(
    graph: Topology,
    methods: tuple[Spec, ...] = (),
    features: tuple[Property, ...] = (),
    negative_ratio: Ratio = 5.0,
    holdout: Holdout = 0.2,
    shortlist: Count | None = None,
    seed: Seed = 0,
) -> Scorer:
    """A random forest over many methods, low-rank scores, and degree, triangles, clustering and PageRank.

    Its depth and its number of trees are chosen by five-fold cross-validation.
    """
    stacked = (Spec(name) for name in STACKED if graph.kind in Spec(name).kinds)
    methods = methods or tuple(dict.fromkeys([*_usual(graph), *stacked]))
    features_of = partial(
        _features, methods=methods, properties=features, statistics=_centralities, low_rank=True
    )
    fit = partial(fit_validated_forest, seed=seed)
    return _train(graph, features_of, Sampling(holdout, 1, 10_000, negative_ratio), fit, shortlist, seed)


def _usual(graph: Topology) -> tuple[Spec, ...]:
    return tuple(map(Spec.of, USUAL[graph.kind] + WEIGHTED * graph.weighted))


def _features(
    graph: Topology,
    methods: tuple[Spec, ...],
    properties: tuple[str, ...],
    statistics: Callable[[Topology], dict[str, Floats]] | None = None,
    low_rank: bool = False,
) -> Features:
    parts: list[Part] = [
        *(OfMethod(graph, spec) for spec in methods),
        *(Alike(graph, name) for name in properties),
    ]
    if statistics is not None:
        parts += [OfNodes(graph, statistics(graph)), OfNodes(graph, numeric(graph, properties))]
    return Features(*parts, *([LowRank(graph, 0.0)] if low_rank else []))


def _degrees(graph: Topology) -> dict[str, Floats]:
    return {"degree": quantities.degrees(graph)}


def _centralities(graph: Topology) -> dict[str, Floats]:
    into, share = quantities.adjacency(graph, True).T, quantities.inverse(quantities.degrees(graph, True))
    pagerank = np.ones(graph.size)
    for _ in range(30):
        pagerank = 0.15 + 0.85 * (into @ (pagerank * share))
    local = {"triangles": quantities.triangles(graph), "clustering": quantities.clustering(graph)}
    return {**_degrees(graph), **local, "PageRank": pagerank}


def _train(
    graph: Topology,
    features_of: Callable[[Topology], Features],
    sampling: Sampling,
    fit: Callable[[Examples], Model],
    shortlist: int | None,
    seed: int,
) -> Scorer:
    """Examples of both classes come from the candidates that will be ranked."""
    size = shortlist_size(graph, shortlist)
    examples = draw_examples(graph, sampling, partial(_Candidates, size=size), features_of, seed)
    cheap, chosen_by = _cheap(graph)
    return Rescore(Learned(graph, features_of, examples, fit), [cheap], size, chosen_by)


def _cheap(graph: Topology) -> tuple[Scorer, str]:
    """It reaches two steps; or where direction or sides matter, three."""
    if graph.kind == "undirected":
        return prepare(Spec("resource_allocation"), graph), "resource_allocation"
    return Nearby(graph), "a short walk"


class _Candidates(Rescore):
    """1 for each pair of the shortlist."""

    def __init__(self, graph: Topology, size: int) -> None:
        cheap, chosen_by = _cheap(graph)
        super().__init__(cheap, [cheap], size, chosen_by)

    def rows(self, sources: Ints, allowed: Allowed | None = None) -> csr_array:
        return self.shortlist(sources, Allowed.of(self.graph)).astype(float)

    def work(self, sources: Ints) -> Floats:
        return self.scorer.top_work(sources) + self.size
