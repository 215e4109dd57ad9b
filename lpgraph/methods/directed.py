"""Yu and Wang's voting and its two-step baselines, which rate the arc from a user to a target.

Only the paper's prose was at hand, so the formulas are rebuilt from it and the defaults are our own.
"""

from typing import Annotated, Any, Literal

from lpgraph.core import quantities
from lpgraph.core.topology import Topology
from lpgraph.scoring.formula import Formula
from lpgraph.scoring.method import ANY_KIND, method
from lpgraph.scoring.parameters import Count, Grid, Range, Seed
from lpgraph.scoring.scorer import Scorer
lazy from lpgraph.scoring.shapes.simple import Matrix
lazy from lpgraph.scoring.shapes.voting import Voting

Share = Annotated[float, Range(at_least=0, at_most=1)]


def _sweep() -> list[dict[str, Any]]:
    """The 66 mixes in steps of 0.1: nearest to equal weights first, then by larger alpha and beta."""
    tenths = [(a, b, 10 - a - b) for a in range(11) for b in range(11 - a)]
    tenths.sort(key=lambda mix: (sum(part**2 for part in mix), -mix[0], -mix[1]))
    return [{"alpha": a / 10, "beta": b / 10, "gamma": c / 10} for a, b, c in tenths]


@method(
    reference="Yu and Wang 2014",
    cost="links of the similar nodes",
    kinds=ANY_KIND,
    symmetric=False,
    hops=3,
    rim=False,
    cypher="similar_node_voting",
    trials=_sweep,
    linear_in=("alpha", "beta", "gamma"),
)
def similar_node_voting(
    graph: Topology,
    vote: Literal["cosine", "pearson", "inverse_degree", "uniform"] = "cosine",
    alpha: Share = 1 / 3,
    beta: Share = 1 / 3,
    gamma: Share = 1 / 3,
    max_followers: Count | None = 1000,
    seed: Seed = 0,
    weighted: bool = True,
) -> Scorer:
    """Nodes that are similar to the user vote for whom they follow.

    `alpha` weighs the user's followees, `beta` their followees, and `gamma` their other followers; only the
    ratios affect the order. A vote is 1, the inverse of the voter's out-degree, or the cosine or Pearson
    correlation between whom the two follow, times the arc's weight if `weighted`. At most `max_followers`
    followers of each followee vote, evenly spaced in key order; none takes them all.
    """
    return Voting(graph, vote, (alpha, beta, gamma), max_followers, seed, weighted)


@method(reference="Yu and Wang 2014")
def directed_common_neighbors() -> Formula:
    """The number of the user's followees who follow the target."""
    return Formula("c", directed=True)


@method(reference="Yu and Wang 2014")
def directed_adamic_adar(epsilon: Annotated[float, Range(above=0), Grid(1e-6, 1.0)] = 1e-6) -> Formula:
    """Those followees, each discounted by the logarithm of its out-degree.

    One who follows nobody else adds 1 / `epsilon` and dominates; `epsilon=1` is the tame choice.
    """
    return Formula("sum(1 / (ln(kz) + epsilon))", directed=True, epsilon=epsilon)


@method(reference="Yu and Wang 2014")
def directed_resource_allocation() -> Formula:
    """Those followees, each discounted by its out-degree."""
    return Formula("sum(1 / kz)", directed=True)


@method(cost="followers", kinds=("directed",), symmetric=False, hops=1, rim=False, cypher="reciprocity")
def reciprocity(graph: Topology) -> Scorer:
    """1 if the target follows the user: following back."""
    return Matrix(graph, quantities.incoming(graph).astype(float))
