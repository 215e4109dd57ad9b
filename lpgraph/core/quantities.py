"""Quantities that methods share, each computed once per topology.

They describe the simple undirected view, unless `directed` asks for out-arcs. With `weighted`,
degrees are strengths and the link count is the total weight.
"""

import numpy as np
import pandas as pd
lazy from scipy.sparse import csr_array
lazy from scipy.sparse.csgraph import connected_components

from lpgraph.core.arrays import Csr, Floats, Ints, unsigned
from lpgraph.core.errors import InputError, unknown
from lpgraph.core.links import effective_weights
from lpgraph.core.topology import Topology, memoised
lazy from lpgraph.kernels.counting import count_triangles, sum_over_rows

FEW_SOURCES = 64


@memoised
def incoming(graph: Topology) -> csr_array:
    """The pattern whose row y holds the nodes that link to y."""
    return graph.arcs if graph.kind == "undirected" else graph.arcs.T.tocsr()


@memoised
def neighbours(graph: Topology, directed: bool = False) -> csr_array:
    """The boolean pattern of links."""
    return graph.arcs if directed or graph.kind == "undirected" else graph.arcs + incoming(graph)


@memoised
def adjacency(graph: Topology, directed: bool = False, weighted: bool = False) -> csr_array:
    """The float64 matrix A, with its entries in the same places as those of `neighbours`."""
    if not (weighted and graph.weighted) or graph.links is None:
        links = neighbours(graph, directed)
        return csr_array((np.ones(links.nnz), links.indices, links.indptr), shape=links.shape)
    if graph.weight_fault:
        raise InputError(graph.weight_fault)
    ends = (graph.links.sources.astype(np.int32), graph.links.targets.astype(np.int32))
    arcs = csr_array((effective_weights(graph.links, graph.decay), ends), shape=graph.arcs.shape)
    if graph.kind == "undirected":
        return arcs.maximum(arcs.T.tocsr())  # so that storing a link both ways changes nothing
    return arcs if directed else arcs + arcs.T.tocsr()


@memoised
def degrees(graph: Topology, directed: bool = False, weighted: bool = False) -> Floats:
    weighted = weighted and graph.weighted
    if graph.whole is not None and (not directed or graph.kind == "undirected"):
        known = graph.whole.strengths if weighted else graph.whole.degrees
        if known is not None:
            return known
    if weighted:
        return np.asarray(adjacency(graph, directed, True).sum(axis=1), dtype=np.float64)
    return row_sizes(neighbours(graph, directed)).astype(np.float64)


def in_degrees(graph: Topology) -> Floats:
    return degrees(graph) if graph.kind == "undirected" else row_sizes(incoming(graph)).astype(np.float64)


def node_count(graph: Topology) -> int:
    """n, which exceeds `graph.size` if the topology is a part of a network."""
    return graph.size if graph.whole is None else graph.whole.node_count


def target_count(graph: Topology) -> int:
    """The nodes of the second side, or all if there is only one."""
    return graph.size - graph.second_side if graph.whole is None else graph.whole.target_count


def link_count(graph: Topology, weighted: bool = False) -> float:
    """m. A method that uses it declares `totals=True`, so that a partial export counts it."""
    if graph.whole is not None:
        return graph.whole.total_weight if weighted and graph.weighted else graph.whole.link_count
    return float(degrees(graph, False, weighted).sum()) / 2


@memoised
def two_step_paths(graph: Topology, directed: bool = False) -> Floats:
    """The number of walks of two steps from each node: the work of expanding it."""
    links = neighbours(graph, directed)
    return sum_over_rows(Csr.of(links), row_sizes(links).astype(np.float64))


def steps(graph: Topology, directed: bool, length: int, sources: Ints) -> Floats:
    """At most how many arcs are followed from each source, on all walks up to a length."""
    if length > 1 and len(sources) <= FEW_SOURCES:  # spares a pass over all links
        return _steps_from(graph, directed, length, sources)
    return _steps(graph, directed, length)[sources]


@memoised
def _steps(graph: Topology, directed: bool, length: int) -> Floats:
    if length <= 1:
        return np.multiply(row_sizes(neighbours(graph, directed)), float(length))
    if length == 2:
        return _steps(graph, directed, 1) + two_step_paths(graph, directed)
    return _steps_from(graph, directed, length, np.arange(graph.size))


def _steps_from(graph: Topology, directed: bool, length: int, sources: Ints) -> Floats:
    links = neighbours(graph, directed)
    onward = sum_over_rows(Csr.of(links), _steps(graph, directed, length - 1), unsigned(sources))
    return np.minimum(_steps(graph, directed, 1)[sources] + onward, float(length * links.nnz))


@memoised
def triangles(graph: Topology) -> Floats:
    """The number of triangles through each node."""
    return count_triangles(Csr.of(neighbours(graph)))


@memoised
def clustering(graph: Topology) -> Floats:
    """Each node's local clustering coefficient: 0 below degree 2."""
    k = degrees(graph)
    return 2 * triangles(graph) * inverse(k * (k - 1))


@memoised
def components(graph: Topology) -> Ints:
    """The number of each node's connected component, from 0."""
    return np.asarray(connected_components(graph.arcs, directed=False)[1], dtype=np.int32)


@memoised
def value_codes(graph: Topology, column: str) -> Ints:
    """A code for each node's value of a property, equal where the values are. A missing value is -1."""
    if column not in graph.columns:
        raise unknown("node property", column, graph.columns)
    try:
        return np.asarray(pd.factorize(graph.columns[column])[0], dtype=np.int32)
    except TypeError as error:
        raise InputError(f"the node property {column!r} must hold single values, not lists") from error


def inverse(values: Floats) -> Floats:
    """1 / values, where the inverse of 0 is 0."""
    inverses: Floats = np.divide(1.0, values, out=np.zeros(np.shape(values)), where=values != 0)
    return inverses


def row_sizes(matrix: csr_array) -> Ints:
    return np.asarray(np.diff(matrix.indptr))


def row_numbers(matrix: csr_array) -> Ints:
    """The row of each stored entry, beside `matrix.indices`."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), row_sizes(matrix))


@memoised
def undirected_links(graph: Topology) -> tuple[Ints, Ints]:
    """The two ends of each link of the undirected view, once, the smaller first, in order."""
    links = neighbours(graph)
    starts = row_numbers(links)
    once = starts < links.indices
    return starts[once], links.indices[once]


def distinct_links(graph: Topology) -> tuple[Ints, Ints]:
    """The network's own links, in order: arcs if it is directed, and otherwise each pair once."""
    if graph.kind == "directed":
        return row_numbers(graph.arcs), graph.arcs.indices
    return undirected_links(graph)
