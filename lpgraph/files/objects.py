"""Networks that are already in memory: DataFrames, lists of pairs, networkx graphs and scipy matrices."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
lazy import networkx as nx
lazy from scipy import sparse

from lpgraph.core.arrays import Array
from lpgraph.core.errors import InputError
from lpgraph.core.keys import Keys
from lpgraph.core.links import Links
from lpgraph.core.quantities import adjacency
from lpgraph.core.topology import Topology
from lpgraph.files.columns import KEY_NAMES
from lpgraph.files.header import words
from lpgraph.files.options import ReadOptions
from lpgraph.files.table import Found, Purpose, Table


def from_object(data: Any, options: ReadOptions, purpose: Purpose) -> Found:
    if isinstance(data, pd.DataFrame):
        return Found(from_frame(data, purpose))
    if sparse.issparse(data):
        return from_matrix(data, options)
    if hasattr(data, "is_multigraph"):
        return from_networkx(data)
    if isinstance(data, np.ndarray):
        if data.ndim != 2 or (data.shape[0] == data.shape[1] > 2):
            raise InputError("an array holds a pair per row; pass a matrix as scipy.sparse.csr_array(matrix)")
        return Found(from_frame(pd.DataFrame(data), purpose, "the array"))
    if isinstance(data, Iterable) and not isinstance(data, Mapping | bytes):
        return Found(from_records("the list", list(data), unit="item"))
    raise InputError(
        f"cannot read a {type(data).__name__}; pass a path, a DataFrame, pairs, a graph or a sparse matrix"
    )


def from_frame(frame: pd.DataFrame, purpose: Purpose, name: str = "the DataFrame") -> Table:
    index, names = frame.index, [str(column) for column in frame.columns]
    if purpose == "nodes":
        has_key = any(words(column) in KEY_NAMES for column in names)
        if index.name is not None or not (has_key or (isinstance(index, pd.RangeIndex) and names)):
            key = "id" if index.name is None else str(index.name)
            frame = frame if key in names else frame.rename_axis(key).reset_index()
    elif all(level is not None and level not in names for level in index.names) and len(names) < 2:
        frame = frame.reset_index()  # The ends are in the index, as after groupby.
    named = list(frame.columns) != list(range(frame.shape[1]))
    names = [str(column) for column in frame.columns]
    return Table(name, frame.set_axis(names, axis=1), unit="row", written=False, named=named)


def from_records(name: str, records: list[Any], places: list[int] | None = None, *, unit: str) -> Table:
    """A table of dictionaries, or of pairs that a weight and a time or a dictionary of them may follow."""
    kinds = dict if records and isinstance(records[0], dict) else (tuple, list, np.ndarray)
    for at, record in enumerate(records):
        if not isinstance(record, kinds):
            place = places[at] if places else at + 1
            raise InputError(f"{name}, {unit} {place}: expected a pair or an object, not {repr(record)[:80]}")
    if kinds is not dict and all(len(record) == 3 and isinstance(record[2], dict) for record in records):
        records = [{**more, "source": source, "target": target} for source, target, more in records]
    return Table.of(name, records, places, () if records else ("source", "target"), unit=unit, written=False)


def from_networkx(graph: Any) -> Found:
    links = from_records("the graph", list(graph.edges(data=True)), unit="edge")
    listed = [{**more, "id": node} for node, more in graph.nodes(data=True)]
    nodes = Table.of("the graph", listed, required=("id",), unit="node", written=False)
    return Found(links, nodes, one_way=graph.is_directed(), mutual=not graph.is_directed())


def from_matrix(matrix: Any, options: ReadOptions, name: str = "the matrix", first_key: int = 0) -> Found:
    """A link for each entry that is not zero. A matrix that is not square joins two sides."""
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise InputError(
            f"{name} must have two dimensions and real numbers, not {matrix.shape} of {matrix.dtype}"
        )
    stored = sparse.coo_array(matrix)
    # As floats, since repeated entries are added up and small integers would overflow.
    values = sparse.csr_array((stored.data.astype(float), (stored.row, stored.col)), shape=stored.shape)
    if matrix.dtype == bool:
        values.data = np.minimum(values.data, 1)
    values.eliminate_zeros()
    two_sided = bool(options.two_sided) or values.shape[0] != values.shape[1]
    mutual = not two_sided and _is_symmetric(values)
    entries = (sparse.triu(values) if mutual else values).tocoo()
    links = pd.DataFrame({"source": entries.row + first_key, "target": entries.col + first_key})
    if (entries.data != 1).any():
        links["weight"] = entries.data
    sides = [pd.DataFrame({"id": np.arange(count) + first_key}) for count in values.shape]
    table, rows, columns = (Table(name, frame, "entry", written=False) for frame in (links, *sides))
    return Found(table, rows, not mutual, mutual, two_sided, columns if two_sided else None)


def _is_symmetric(values: sparse.csr_array) -> bool:
    comparable = values.copy()
    comparable.data = np.nan_to_num(values.data, nan=-np.inf)
    return bool((comparable != comparable.T).nnz == 0)


def to_networkx(topology: Topology, keys: Keys) -> Any:
    """A `Graph` or `DiGraph` of the nodes that have keys, with their properties.

    A pair has the weight that methods use, and its latest time.
    Two sides are marked by the attribute `bipartite`. If they share a key, the nodes are called
    "source:7" and "target:7", and the attribute `key` holds the key.
    """
    graph = nx.DiGraph() if topology.kind == "directed" else nx.Graph()
    two_sided = topology.kind == "two_sided"
    sides = {"source": keys.sources, "target": keys.targets} if two_sided else {"source": keys.sources}
    shared = two_sided and bool((keys.sources.find(keys.targets.keys) >= 0).any())
    names = np.full(topology.size, None)
    for number, (role, side) in enumerate(sides.items()):
        listed = side.keys.tolist()
        names[side.nodes] = np.array([f"{role}:{key}" for key in listed] if shared else listed, dtype=object)
        columns = {name: column[side.nodes].tolist() for name, column in topology.columns.items()}
        columns |= {"bipartite": [number] * len(side)} if two_sided else {}
        columns |= {"key": listed} if shared else {}
        graph.add_nodes_from(
            (node, {name: cells[at] for name, cells in columns.items() if pd.isna(cells[at]) is not True})
            for at, node in enumerate(names[side.nodes])
        )
    graph.add_edges_from(edge for edge in _edges(topology, names) if None not in edge[:2])
    return graph


def _edges(topology: Topology, names: Array) -> Iterator[tuple[Any, Any, dict[str, float]]]:
    """Links with attributes. networkx keeps the last value given for a pair."""
    links = topology.links or Links(*topology.arcs.nonzero())
    if links.times is not None:
        links = links.take(np.argsort(np.nan_to_num(links.times, nan=-np.inf), kind="stable"))
    stated = {"weight": links.weights, "time": links.times}
    columns = {name: column.tolist() for name, column in stated.items() if column is not None}
    for at, (start, end) in enumerate(zip(names[links.sources], names[links.targets], strict=True)):
        yield start, end, {name: column[at] for name, column in columns.items()}
    if topology.weighted and not topology.weight_fault:
        used = adjacency(topology, True, True).tocoo()
        for start, end, weight in zip(names[used.row], names[used.col], used.data.tolist(), strict=True):
            yield start, end, {"weight": weight}
