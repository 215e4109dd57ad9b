from uuid import UUID

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from lpgraph.core.errors import InputError
from lpgraph.files.objects import to_networkx
from lpgraph.files.read import read_dataset


def links(data, **options):
    return list(read_dataset(data, **options).links.itertuples(index=False, name=None))


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (pd.DataFrame({"To": ["7"], "From": [" 1"]}), [(" 1", "7")]),
        (pd.DataFrame({"a": [1], "b": [2]}, dtype="uint8"), [(1, 2)]),
        (pd.DataFrame({"a": [1], "b": [2], "weight": [3]}, dtype="Int64"), [(1, 2, 3)]),
        (pd.DataFrame({"a": ["x"], "b": ["y"]}, dtype="category"), [("x", "y")]),
        (pd.DataFrame({"a": [1], "b": [2], "time": pd.to_datetime(["1970-01-02"])}), [(1, 2, 86400)]),
        (pd.DataFrame({"a": [1, 1], "b": [2, 2], "weight": [3, 4]}).groupby(["a", "b"]).sum(), [(1, 2, 7)]),
        ([("a", "b", 2, 1_700_000_000_000)], [("a", "b", 2, 1_700_000_000)]),
        ([(1, 2, {"weight": 3})], [(1, 2, 3)]),
        ([{"source": UUID(int=1), "target": "b"}], [(str(UUID(int=1)), "b")]),
        (zip([2**62], [np.int32(2)], strict=True), [(2**62, 2)]),
        (np.array([[1, 2, 0.5]]), [(1, 2, 0.5)]),
        (nx.MultiGraph([(1, 2), (1, 2)]), [(1, 2), (1, 2)]),
        ([], []),
    ],
)
def test_objects_keep_their_key_types(data, expected):
    assert links(data) == expected


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pd.DataFrame({"source": [1, None], "target": [2, 3]}, index=["p", "q"]), "row q: no key"),
        (pd.DataFrame({"source": [1], "target": ["a"]}), "give them one type"),
        ([(1, 2), ("1", 3)], "item 2: the key '1' mixes"),
        ([(1.5, 2)], "not 1.5"),
        ([(True, False)], "not True"),
        ([(2**64, 1)], "64-bit"),
        (["ab", "cd"], "item 1: expected a pair"),
        (nx.grid_2d_graph(2, 2), r"not \(0, 0\)"),
        (np.eye(3), "scipy.sparse"),
        (None, "cannot read a NoneType"),
    ],
)
def test_bad_objects(data, message):
    with pytest.raises(InputError, match=message):
        read_dataset(data)


def test_integer_column_labels_are_names_before_they_are_numbers():
    assert links(pd.DataFrame([[5, 6, 7]]), source=1, target=2) == [(6, 7)]


@pytest.mark.parametrize("dtype", [np.int8, bool])
def test_stored_zeros_are_no_links_and_small_types_do_not_overflow(dtype):
    matrix = sparse.lil_array((203, 203), dtype=dtype)
    matrix[:2, 2:202] = matrix[0, 1] = 1
    matrix = (matrix + matrix.T).tocsr()
    matrix[0, 1] = matrix[1, 0] = 0
    stored = matrix.nnz
    topology, _ = read_dataset(matrix).topology()
    adjacency = topology.arcs.astype(int)
    assert (topology.kind, topology.size, topology.weighted) == ("undirected", 203, False)
    assert ((adjacency @ adjacency)[0, 1], adjacency[0, 1], matrix.nnz) == (200, 0, stored)


def test_a_symmetric_matrix_or_graph_counts_each_weight_once_and_goes_both_ways():
    for data in (sparse.csr_matrix([[0, 3], [3, 0]]), nx.Graph([(0, 1, {"weight": 3})])):
        assert links(data) == [(0, 1, 3)]
        assert links(data, directed=True) == [(0, 1, 3), (1, 0, 3)]


@pytest.mark.parametrize(
    "nodes",
    [
        pd.DataFrame({"team": ["red", "blue"], "id": ["a", "z"]}, index=[5, 9]),
        pd.DataFrame({"team": ["red", "blue"]}, index=["a", "z"]),
        pd.DataFrame({"who": ["a", "z"], "team": ["red", "blue"]}),
        pd.DataFrame({"who": ["a", "z"], "team": ["red", "blue"]}).set_index("who"),
    ],
)
def test_the_keys_of_a_frame_of_nodes(nodes):
    assert read_dataset([("a", "b")], nodes=nodes).nodes.to_dict() == {"team": {"a": "red", "z": "blue"}}


@pytest.mark.parametrize("graph", [nx.karate_club_graph(), nx.path_graph(3, nx.DiGraph), nx.empty_graph(2)])
def test_networkx_there_and_back(graph):
    back = to_networkx(*read_dataset(graph).topology())
    assert (type(back), back.adj, dict(back.nodes)) == (type(graph), graph.adj, dict(graph.nodes))


def test_networkx_gets_the_weight_that_methods_use_and_the_latest_time():
    graph = to_networkx(*read_dataset([(1, 2, 3, 20), (1, 2, 1, 10), (2, 1, 4, 5)]).topology())
    assert graph[1][2] == {"weight": 4, "time": 20}
    assert to_networkx(*read_dataset([(1, 2, -3)]).topology())[1][2] == {"weight": -3}


def test_two_sides_with_the_same_keys_stay_apart_in_networkx():
    graph = to_networkx(*read_dataset([(1, 1), (2, 1)], two_sided=True).topology())
    assert sorted(graph["target:1"]) == ["source:1", "source:2"]
    assert links(graph, node_key="key") == [(1, 1), (2, 1)]
