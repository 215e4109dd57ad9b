"""Eigenvalues and eigenvectors of the undirected view."""

from typing import NamedTuple

import numpy as np
lazy from scipy.sparse import block_array, csr_array
lazy from scipy.sparse.csgraph import connected_components
lazy from scipy.sparse.linalg import ArpackError, eigsh

from lpgraph.core import quantities
from lpgraph.core.arrays import Floats, Ints
from lpgraph.core.blas import one_blas_thread
from lpgraph.core.errors import InputError, LpgraphError
from lpgraph.core.progress import progress
from lpgraph.core.topology import Topology, memoised

KATZ_BETA = 0.001
DENSE_NODES = 400
MOST_RESTARTS = 1000
MOST_POWER_STEPS = 10_000
SMALLEST_ENTRY = 1e-300


class Eigenpairs(NamedTuple):
    values: Floats
    """The largest in absolute value first."""
    vectors: Floats
    """A unit column for each value."""


class Perron(NamedTuple):
    vector: Floats
    """On each component, its positive leading eigenvector, scaled to a largest entry of 1."""
    settled: bool


@memoised
def eigenpairs(graph: Topology, count: int) -> Eigenpairs:
    """The `count` eigenpairs of largest absolute value, or all if there are fewer."""
    return leading_eigenpairs(quantities.adjacency(graph), count)


def leading_eigenpairs(matrix: csr_array, count: int) -> Eigenpairs:
    """The same for any symmetric matrix."""
    size = matrix.shape[0]
    if not matrix.nnz:
        return Eigenpairs(np.zeros(min(count, size)), np.eye(size, min(count, size)))
    with one_blas_thread():
        if _goes_dense(size, count):
            values, vectors = np.linalg.eigh(matrix.toarray())
        else:
            values, vectors = _lanczos(matrix, count, "LM", np.random.default_rng(0).normal(size=size), 0)
    order = np.lexsort((-values, -np.abs(values).round(9)))[:count]
    return Eigenpairs(values[order], vectors.take(order, axis=1))


def eigenpair_bytes(size: int, count: int) -> float:
    """The memory that finding them takes."""
    return 40.0 * size * (size if _goes_dense(size, count) else count + 8)


@memoised
def largest_eigenvalue(graph: Topology, weighted: bool = False) -> float:
    matrix = quantities.adjacency(graph, False, weighted)
    if not matrix.nnz:
        return 0.0
    unit = matrix.data.max()  # decayed weights can all be tiny
    with one_blas_thread():
        if graph.size <= DENSE_NODES:
            return float(np.linalg.eigvalsh(matrix.toarray())[-1])
        return float(unit * _lanczos(matrix / unit, 1, "LA", np.ones(graph.size), 1e-9)[0][0])


def eigenvalue_bound(graph: Topology, weighted: bool = False) -> float:
    """A cheap number that no eigenvalue exceeds."""
    degrees = quantities.degrees(graph, False, weighted)
    if weighted and graph.weighted:
        return float(degrees.max(initial=0))
    return float(np.sqrt(quantities.two_step_paths(graph, False).max(initial=0)))


def katz_beta(graph: Topology, beta: float | None, weighted: bool = False) -> float:
    """A damping for which the sum over all walks converges: the given one, or by default a small one."""
    wanted, share = (KATZ_BETA, 0.5) if beta is None else (beta, 1 - 1e-12)
    if wanted * eigenvalue_bound(graph, weighted) < share:
        return wanted
    limit = 1 / largest_eigenvalue(graph, weighted)
    if beta is not None and beta >= share * limit:
        raise InputError(f"katz diverges with beta={beta:g}; on this network beta must be below {limit:.6g}")
    return min(wanted, share * limit)


@memoised
def perron(graph: Topology, weighted: bool = False) -> Perron:
    """By power iteration on A + I, since Lanczos would lose the tiny entries far from the core."""
    order = np.argsort(quantities.components(graph), kind="stable")
    matrix = quantities.adjacency(graph, False, weighted)[order][:, order]
    sizes = np.bincount(quantities.components(graph))
    starts = np.cumsum(sizes) - sizes
    if matrix.nnz:  # I must be on the scale of each component's weights
        heaviest = np.maximum.reduceat(matrix.max(axis=1).toarray().ravel(), starts)
        matrix.data /= np.repeat(heaviest, sizes)[quantities.row_numbers(matrix)]
    vector, settled = np.ones(graph.size), not matrix.nnz
    with progress("Finding the leading eigenvector", None) as advance:
        for _ in range(MOST_POWER_STEPS):
            if settled:
                break
            before, vector = vector, matrix @ vector + vector
            vector /= np.repeat(np.maximum.reduceat(vector, starts), sizes)
            np.maximum(vector, SMALLEST_ENTRY, out=vector)
            settled = bool((np.abs(vector - before) <= 1e-12 * vector).all())
            advance(1)
    return Perron(vector[np.argsort(order)], settled)


def even_power_limit(graph: Topology) -> tuple[Floats, Ints]:
    """v and groups such that A^2t over its Frobenius norm tends to v[x] v[y] within a group, else to 0."""
    links, components, nodes = (
        quantities.adjacency(graph),
        quantities.components(graph),
        np.arange(graph.size),
    )
    if not links.nnz:
        return np.zeros(graph.size), nodes
    vector, settled = perron(graph)
    if not settled:
        raise _not_converged()
    values = np.bincount(components, vector * (links @ vector)) / np.bincount(components, vector**2)
    leading = values[components] >= values.max() * (1 - 1e-10)
    # Even walks join the nodes that share a component of the double cover: one side, if it is bipartite.
    groups = connected_components(block_array([[None, links], [links, None]]), directed=False)[1][nodes]
    norms = np.sqrt(np.bincount(groups, vector**2)[groups] * np.sqrt(len(np.unique(groups[leading]))))
    return vector * leading * quantities.inverse(norms), np.where(leading, groups, -1 - nodes)


def _goes_dense(size: int, count: int) -> bool:
    return size <= max(DENSE_NODES, 6 * count)


def _lanczos(matrix: csr_array, count: int, which: str, start: Floats, tol: float) -> tuple[Floats, Floats]:
    try:
        values, vectors = eigsh(matrix, count, which=which, v0=start, maxiter=MOST_RESTARTS, tol=tol)
    except ArpackError as error:
        raise _not_converged() from error
    return values, vectors


def _not_converged() -> LpgraphError:
    return LpgraphError(
        "the leading eigenvalues did not converge, as on a long chain or grid, where they lie too close "
        "together; use a method that needs none, such as random_walk_restart"
    )
