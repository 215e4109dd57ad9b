"""The scorers behind `structural_perturbation`: the links, as the eigenvectors of most of them see them."""

import math

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core import quantities, spectrum
from lpgraph.core.arrays import Floats
from lpgraph.core.blas import one_blas_thread
from lpgraph.core.errors import TooLargeError
from lpgraph.core.topology import Topology, pattern
from lpgraph.scoring import blocks
from lpgraph.scoring.method import Needs
from lpgraph.scoring.scorer import Scorer
from lpgraph.scoring.shapes.columns import pass_seconds
from lpgraph.scoring.shapes.dense import Dense, inverse_seconds
from lpgraph.scoring.shapes.factors import Factors
from lpgraph.scoring.shapes.parallel import each

MOST_DENSE_NODES = 5000
# Eigenvalues this close are one, and scores this small are 0: the rest is rounding.
SAME_VALUE = 1e-8
NOISE = 1e-11


def perturbation_needs(graph: Topology, runs: int, rank: int, approximate: bool) -> Needs:
    threads = min(blocks.thread_count(), runs)
    if approximate:
        memory = 32.0 * graph.size * rank * runs + threads * spectrum.eigenpair_bytes(graph.size, rank)
        return Needs(memory, runs * rank * 200 * pass_seconds(graph), "lower rank or runs")
    if graph.size > MOST_DENSE_NODES:
        raise TooLargeError(
            f"structural_perturbation needs every eigenvector, of at most {MOST_DENSE_NODES:,} nodes, "
            f"and there are {graph.size:,}; pass approximate=True"
        )
    memory = 2 * threads * spectrum.eigenpair_bytes(graph.size, graph.size)
    return Needs(memory, runs * 8 * inverse_seconds(graph.size), "pass approximate=True")


@one_blas_thread()
def perturbed(graph: Topology, fraction: float, runs: int, rank: int | None, seed: int) -> Scorer:
    """With `rank`, only that many leading eigenpairs of each run count."""

    def factors(number: int) -> tuple[Floats, Floats]:
        kept = _kept_links(graph, fraction, np.random.default_rng([seed, number]))
        left, vectors = _project(
            quantities.adjacency(graph), *spectrum.leading_eigenpairs(kept, rank or graph.size)
        )
        return left / runs, vectors

    if rank is not None:
        scorer = Factors(graph, *map(np.hstack, zip(*each(factors, runs, "Perturbing"), strict=True)))
        scorer.approximate = f"only the {rank:,} leading eigenvectors of each run were used"
        return scorer

    def product(number: int) -> Floats:
        left, vectors = factors(number)
        return left @ vectors.T

    scores = np.zeros((graph.size, graph.size))
    for part in each(product, runs, "Perturbing"):
        scores += part
    scores = (scores + scores.T) / 2
    scores[np.abs(scores) < NOISE] = 0.0
    return Dense(graph, scores)


def _kept_links(graph: Topology, fraction: float, random: np.random.Generator) -> csr_array:
    starts, ends = quantities.undirected_links(graph)
    kept = random.permutation(len(starts))[math.ceil(round(fraction * len(starts), 9)) :]
    return pattern(graph.size, starts[kept], ends[kept], both_ways=True).astype(float)


def _project(links: csr_array, values: Floats, vectors: Floats) -> tuple[Floats, Floats]:
    """Factors of the sum of P A P over the eigenspaces' projections P.

    That is what rotating the vectors of a repeated eigenvalue to diagonalise the removed links gives.
    """
    left, order = links @ vectors, np.argsort(values)
    for space in np.split(order, np.flatnonzero(np.diff(values[order]) > SAME_VALUE) + 1):
        basis = vectors[:, space]
        left[:, space] = basis @ (basis.T @ left[:, space])
    return left, vectors
