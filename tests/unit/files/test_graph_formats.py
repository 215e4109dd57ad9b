import gzip
import io
import json
import random
import zipfile

import networkx as nx
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import mmwrite

from lpgraph.core.errors import InputError, LpgraphError, TooLargeError
from lpgraph.files import limits
from lpgraph.files.objects import to_networkx
from lpgraph.files.read import read_dataset

WRITERS = {
    "gml": nx.write_gml,
    "graphml": nx.write_graphml,
    "gexf": nx.write_gexf,
    "pajek": nx.write_pajek,
    "json": lambda graph, stream: stream.write(json.dumps(nx.node_link_data(graph, edges="links")).encode()),
}


def written(graph, write):
    write(graph, stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "options", "kind", "nodes", "links", "weighted"),
    [
        ("CA-GrQc.txt", {"directed": False}, "undirected", 5242, 14484, False),
        ("CA-GrQc.txt", {}, "directed", 5242, 28968, False),
        ("out.moreno_crime_crime", {}, "two_sided", 829 + 551, 1476, False),
        ("USAir97.net", {}, "undirected", 332, 2126, True),
        ("polbooks.gml", {}, "undirected", 105, 441, False),
        ("air-routes-small-latest.graphml", {"weight": "dist"}, "directed", 47, 1390, True),
        ("chesapeake.mtx", {}, "undirected", 39, 170, False),
        ("asoiaf-book1-edges.csv", {}, "undirected", 187, 684, True),
        ("neo4j-admin/stock.csv", {}, "undirected", 3188, 0, False),
        ("neo4j-admin/concept.csv", {}, "undirected", 163, 0, False),
    ],
)
def test_real_files(data_folder, name, options, kind, nodes, links, weighted):
    topology, _ = read_dataset(data_folder / "formats" / name, **options).topology()
    assert (topology.kind, topology.size, topology.weighted) == (kind, nodes, weighted)
    assert topology.arcs.nnz == links * (2 if kind == "undirected" else 1)


def test_real_neo4j_admin_files(data_folder):
    folder = data_folder / "formats" / "neo4j-admin"
    sides = {"nodes": folder / "stock.csv", "target_nodes": folder / "concept.csv"}
    dataset = read_dataset(folder / "stock_concept.csv", **sides)
    topology, keys = dataset.topology()
    assert (topology.kind, len(keys.sources), len(keys.targets), topology.arcs.nnz) == (
        "two_sided",
        3188,
        163,
        9442,
    )
    assert dataset.nodes.loc[600616, "name"] == "金枫酒业"


NAMES = st.text("ab7 <&é#[*", max_size=4).map("n{}.".format)


@pytest.mark.parametrize("format", WRITERS)
@settings(max_examples=20)
@given(st.lists(st.tuples(NAMES, NAMES, st.floats(0.01, 1e6)), max_size=6), st.booleans())
def test_whatever_networkx_writes_is_read_back(read, format, links, directed):
    graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_node("alone")
    graph.add_weighted_edges_from([("x", "y", 2.0), *(link for link in links if link[0] != link[1])])
    back = to_networkx(*read(written(graph, WRITERS[format])).topology())
    assert back.is_directed() == directed
    assert back.adj == graph.adj


@pytest.mark.parametrize("format", ["gml", "graphml", "gexf", "json"])
def test_node_attributes_and_sides(read, format):
    graph = nx.Graph([("i1", "u1"), ("u2", "i1")])
    graph.add_nodes_from(["u1", "u2"], bipartite=0, age=30)
    graph.add_node("i1", bipartite=1, code="007")
    dataset = read(written(graph, WRITERS[format]))
    assert dataset.kind == "two_sided"
    assert sorted(dataset.links.to_numpy().tolist()) == [["u1", "i1"], ["u2", "i1"]]
    assert (dataset.nodes.loc["u2", "age"], dataset.target_nodes.loc["i1", "code"]) == (30, "007")


GRAPHML = """<graphml><key id="w" for="edge" attr.name="weight"><default>3</default></key>
<key id="n" for="node" attr.name="name"/><graph edgedefault="{}">
<node id="1"><data key="n">Ann</data></node><node id="2"><data key="n">Bob</data></node>
{}</graph></graphml>"""
ONE_EDGE = GRAPHML.format("undirected", '<edge source="1" target="2"/>')


@pytest.mark.parametrize(
    ("content", "options", "kind", "links"),
    [
        ("# Directed graph\n# FromNodeId\tToNodeId\n1\t2\n", {}, "directed", [(1, 2)]),
        ("% asym positive\n% 1 2 2\n1 2\t3 1000\n", {}, "directed", [(1, 2, 3, 1000)]),
        ("% sym unweighted\n1 2 1 1000\n", {}, "undirected", [(1, 2, 1000)]),
        ("% bip unweighted\n1 1 \n", {}, "two_sided", [(1, 1)]),
        ("*Vertices 3\n*Arcs\n1 2 5 c Red\n*Edges\n2 3\n", {}, "directed", [(1, 2, 5), (2, 3, 1), (3, 2, 1)]),
        ("*Vertices 3\n*Edgeslist\n1 2 3\n", {}, "undirected", [(1, 2), (1, 3)]),
        ("*Vertices 2\n*Matrix\n0 4\n0.0 0\n", {}, "directed", [(1, 2, 4)]),
        ('*Vertices 2 1\n1 "a"\n2 "b c"\n*Edges\n2 1\n', {}, "two_sided", [("a", "b c")]),
        ('*Vertices 2\n1 "a"\n2 "a"\n*Edges\n2 1\n', {}, "undirected", [(2, 1)]),
        ("graph [ node [id 1] node [id 2] edge [source 1 target 2 value 4] ]", {}, "undirected", [(1, 2, 4)]),
        (ONE_EDGE, {"node_key": "name"}, "undirected", [("Ann", "Bob", 3)]),
        (ONE_EDGE, {"directed": True}, "directed", [(1, 2, 3)]),
        (ONE_EDGE.encode("utf-16"), {}, "undirected", [(1, 2, 3)]),
        ("%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 4\n", {}, "directed", [(1, 2, 4)]),
        ("%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 1\n", {}, "two_sided", [(1, 1)]),
        ("%%MatrixMarket matrix array real general\n2 2\n0\n1\n1\n0\n", {}, "undirected", [(1, 2)]),
    ],
)
def test_what_a_file_states(read, rows, content, options, kind, links):
    assert (read(content, **options).kind, rows(content, **options)) == (kind, links)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("% note\n*Vertices 2\n*Edges\n1 2\n\n1 3\n", "line 6: the link refers to 3"),
        ("*Vertices 2\n*Partition x\n", "line 2: cannot read the section"),
        ("graph [\n node [ id 1 ]\n edge [ source 1 target 2 ] ]", "edge 1: the link refers to 2"),
        ("graph [\n node [ id 1 ]\n node [ id 1 ] ]", "node 2: two nodes have the id 1"),
        ("graph [\n node [ id 1 ]", "cut short"),
        ('graph [\n node [ label "open ] ]', "line 2"),
        (GRAPHML.format("directed", '<edge source="1"/>'), "line 4: no key in column 'target'"),
        (GRAPHML.format("directed", "<hyperedge/>"), "line 4: a hyperedge"),
        (ONE_EDGE[:-5], "not valid XML"),
        ("<html><body>Not found</body></html>", "neither GraphML nor GEXF"),
        ('<!DOCTYPE g [<!ENTITY a "aa">]><graphml>&a;</graphml>', "entities are not read"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 4\n", "Matrix Market"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 9000000000\n", "too short"),
    ],
)
def test_a_damaged_file(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        "<graphml>" + "<a>" * 200,
        "graph [" + " a [" * 200,
        "[" * 100_000,
        "*Vertices 90000000\n",
        "%%MatrixMarket matrix coordinate real general\n9000000000 2 0\n",
        "source,target" + ",x" * 20_000 + "\n1,2\n",
    ],
    ids=lambda content: content[:10],
)
def test_input_past_a_limit_is_refused(read, content):
    with pytest.raises(TooLargeError):
        read(content)


def test_what_unpacks_too_far_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED", 1000)
    content = b"1,2\n" * 1_000_000
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", content)
    for packed in (gzip.compress(content), stream.getvalue()):
        with pytest.raises(TooLargeError, match="unpacked bytes"):
            read(packed)


def samples():
    graph = nx.Graph([("a", "b", {"weight": 1.5}), ("b", "c", {"weight": 2.0})])
    table = nx.to_pandas_edgelist(graph).assign(time=["2024-01-31", "2024-02-01"])
    mmwrite(matrix := io.BytesIO(), nx.to_scipy_sparse_array(graph))
    return {name: written(graph, write) for name, write in WRITERS.items()} | {
        "mtx": matrix.getvalue(),
        "csv": table.to_csv(index=False).encode(),
        "json lines": table.to_json(orient="records", lines=True).encode(),
        "parquet": pd.DataFrame(table).to_parquet(),
        "excel": written(table, lambda frame, stream: frame.to_excel(stream)),
        "konect": b"% sym positive\n1 2 3 4\n2 3 4 5\n",
        "edge list": b"# about\n1 2 0.5\n2 3 1\n",
    }


@pytest.mark.parametrize("format", samples())
def test_random_damage_gives_a_network_or_a_one_line_error(read, format):
    sample, rng, refused = samples()[format], random.Random(0), 0
    for _ in range(60):
        damaged = bytearray(sample)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(damaged))
            damaged[at : at + rng.choice([0, 1, 1, 5])] = rng.choices(
                b'019 \n\t",;[]{}<>*#%-.e', k=rng.randint(0, 2)
            )
        try:
            read(bytes(damaged)).topology()
        except LpgraphError as error:
            assert "\n" not in str(error)
            refused += 1
    assert refused
