"""Global methods that rest on a matrix's inverse or its eigenvectors."""

from typing import Annotated

import numpy as np

from lpgraph.core import quantities, spectrum
from lpgraph.core.duration import MOST_SETUP_SECONDS, require_time
from lpgraph.core.topology import Topology
from lpgraph.scoring.method import ANY_KIND, Needs, method
from lpgraph.scoring.parameters import Count, Grid, Range, Seed
from lpgraph.scoring.scorer import Scorer
lazy from lpgraph.scoring.shapes.dense import Ease, inverse_seconds
lazy from lpgraph.scoring.shapes.factors import Factors, RankOne
lazy from lpgraph.scoring.shapes.laplacian import laplacian_needs, laplacian_scorer
lazy from lpgraph.scoring.shapes.perturbation import perturbation_needs, perturbed
lazy from lpgraph.scoring.shapes.stepping import NormalisedPower

DENSE = "all nodes, after a dense inverse"
BLONDEL_RANK = 32


@method(reference="Fouss et al. 2007", cost=DENSE, kinds=ANY_KIND, needs=laplacian_needs)
def laplacian_pseudoinverse(graph: Topology, weighted: bool = False, approximate: bool = False) -> Scorer:
    """The cosine between the two in the space where distances are commute times, from -1 to 1.

    It is often negative in a small component, and so below the 0 of a pair that no path joins.
    """
    return laplacian_scorer(graph, "cosine", weighted, approximate)


@method(reference="Fouss et al. 2007", cost=DENSE, kinds=ANY_KIND, needs=laplacian_needs)
def average_commute_time(graph: Topology, weighted: bool = False, approximate: bool = False) -> Scorer:
    """1 over the effective resistance, which is in proportion to a walker's time there and back.

    A pair that no path joins scores 0. The survey's formula would give it a meaningless high score.
    """
    return laplacian_scorer(graph, "conductance", weighted, approximate)


@method(reference="Blondel et al. 2004", cost="ten passes over all links")
def blondel(
    graph: Topology,
    iterations: Annotated[int | None, Range(at_least=1, at_most=25), Grid(1, 2, 5)] = 5,
    approximate: bool = False,
) -> Scorer:
    """The walks of twice `iterations` steps, scaled so that the squares of all scores add up to 1.

    With `iterations=none` it is the limit, which only multiplies eigenvector centralities. The survey
    speaks of convergence, but its tables match about five iterations.
    """
    if iterations is None:
        return RankOne(graph, *spectrum.even_power_limit(graph))
    if not approximate or not graph.link_count:
        return NormalisedPower(graph, 2 * iterations)
    values, vectors = spectrum.eigenpairs(graph, BLONDEL_RANK)
    powers = (values / values[0]) ** (2 * iterations)
    scorer = Factors(
        graph, vectors * (powers / np.linalg.norm(powers)), vectors, quantities.components(graph)
    )
    scorer.approximate = f"only the {BLONDEL_RANK} leading eigenvectors were used"
    return scorer


def _ease_needs(graph: Topology) -> Needs:
    targets = float(np.count_nonzero(quantities.in_degrees(graph)))
    way_out = "use linear_optimization, a similar regression that needs no dense matrix"
    require_time(inverse_seconds(targets), f"ease on {targets:,.0f} targets", way_out, MOST_SETUP_SECONDS)
    return Needs(8 * targets**2, inverse_seconds(targets), way_out)


@method(
    reference="Steck 2019, by its public code", cost=DENSE, kinds=ANY_KIND, symmetric=False, needs=_ease_needs
)
def ease(
    graph: Topology, l2: Annotated[float, Range(at_least=1e-6), Grid(10.0, 100.0, 1000.0)] = 100.0
) -> Scorer:
    """Each target's links as a ridge regression on all other targets' links predicts them.

    It follows the arcs' direction, and suits users and items. The limit is about 20,000 targets.
    """
    return Ease(graph, l2)


@method(
    reference="Lü et al. 2015", cost="all nodes, after eigenvectors", kinds=ANY_KIND, needs=perturbation_needs
)
def structural_perturbation(
    graph: Topology,
    fraction: Annotated[float, Range(above=0, below=1)] = 0.1,
    runs: Annotated[int, Range(at_least=1, at_most=1000)] = 10,
    rank: Count = 32,
    seed: Seed = 0,
    approximate: bool = False,
) -> Scorer:
    """The links rebuilt from the eigenvectors of the network without a random `fraction` of them.

    It is the mean of `runs` such trials. Past 5,000 nodes it needs `approximate`, which keeps the `rank`
    leading eigenvectors of each.
    """
    return perturbed(graph, fraction, runs, rank if approximate else None, seed)
