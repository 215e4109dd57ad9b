"""Learned methods on a real Neo4j."""

import networkx as nx
import pandas as pd

import lpgraph


def test_a_job_writes_what_auto_predicts(db):
    links = nx.to_pandas_edgelist(nx.planted_partition_graph(8, 12, 0.6, 0.01, seed=0))
    network = db.load(links, name="planted")
    expected = lpgraph.read(links).predict(method="auto", top_k=3)

    assert network.write(method="auto", top_k=3).created == len(expected)
    stored = network.stored(expected.source.unique())
    pd.testing.assert_frame_equal(stored.astype({"method": str}), expected.astype({"method": str}))
    assert network.write(method="auto", top_k=3).unchanged == len(expected)


def test_node_properties_are_exported_as_features(db):
    planted = nx.planted_partition_graph(8, 12, 0.6, 0.01, seed=0)
    nodes = pd.DataFrame({"id": list(planted), "team": [f"team {node // 12}" for node in planted]})
    network = db.load(nx.to_pandas_edgelist(planted), name="planted", nodes=nodes)
    evidence = network.explain(0, 1, method="classifier(model=naive_bayes, features=[team])")
    assert evidence.set_index("via").contribution.notna()["alike in team"]
