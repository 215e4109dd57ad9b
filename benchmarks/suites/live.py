"""Live suggestions for one node, beside Graph Data Science's recipes and the bare driver."""

import os
import time
from functools import cache
from string import Template
from unittest import mock

import neo4j
import numpy as np
import pandas as pd

import lpgraph
from benchmarks import server
from benchmarks.data import adjacency, sample_nodes
from benchmarks.harness import Row, case, check_lists, mean_over

WARM_PASSES = 6
WARM_SECONDS = 5
# The peer takes minutes on a hub. Stopping it there counts less time than it needs, which is in its favour.
PEER_SECONDS = 2.5

PAIR_RECIPE = """
    MATCH (a:$label {id: $$source})-[:$type]-()-[:$type]-(b)
    WITH DISTINCT a, b WHERE b <> a AND NOT EXISTS { (a)-[:$type]-(b) }
    RETURN b.id AS target, gds.alpha.linkprediction.$function(a, b, {relationshipQuery: '$type'}) AS score
    ORDER BY score DESC, target LIMIT 10
"""
# Several times as fast as commonNeighbors over totalNeighbors.
JACCARD_RECIPE = """
    MATCH (a:$label {id: $$source})
    WITH a, [(a)-[:$type]-(z) | id(z)] AS own
    CALL (a) { MATCH (a)-[:$type]-()-[:$type]-(b) RETURN DISTINCT b }
    WITH a, own, b WHERE b <> a AND NOT EXISTS { (a)-[:$type]-(b) }
    RETURN b.id AS target, gds.similarity.jaccard(own, [(b)-[:$type]-(z) | id(z)]) AS score
    ORDER BY score DESC, target LIMIT 10
"""


def ours(name, method):
    network = server.network(name)
    return mean_over(
        lambda node: network.predict(node, method=method), sample_nodes(name), warm_passes=WARM_PASSES
    )


@cache
def gds(name, recipe, function=""):
    """A pass can take a minute, so warming starts with the cheapest nodes, and has a time limit."""
    definition, nodes = server.network(name).definition, sample_nodes(name)
    text = Template(recipe).substitute(
        label=definition.label, type=definition.relationship[0], function=function
    )

    def ask(node):
        try:
            return server.run(text, timeout=PEER_SECONDS, source=node)
        except neo4j.exceptions.Neo4jError as error:
            assert "TimedOut" in error.code, error

    warm_until = time.monotonic() + WARM_SECONDS
    for place in np.argsort(two_step_paths(name, nodes)).repeat(WARM_PASSES):
        if time.monotonic() < warm_until:
            ask(nodes[place])
    seconds, lists = mean_over(ask, nodes, warm_passes=0)
    rows = [(node, row["score"]) for node, rows in zip(nodes, lists, strict=True) for row in rows or ()]
    stopped = [node for node, rows in zip(nodes, lists, strict=True) if rows is None]
    return seconds, pd.DataFrame(rows, columns=["source", "score"]), stopped


def check_finished(ours, theirs, stopped):
    lists = pd.concat(ours.value)
    check_lists(lists[~lists["source"].isin(stopped)], theirs)


def two_step_paths(name, nodes):
    links, keys = adjacency(name)
    return (links @ links.sum(axis=1))[np.searchsorted(keys, nodes)]


def beside_pair_recipe(name, method, function, faster):
    timed, (seconds, theirs, stopped) = ours(name, method), gds(name, PAIR_RECIPE, function)
    check_finished(timed, theirs, stopped)
    note = f"the peer was stopped on {len(stopped)} nodes" if stopped else ""
    return Row(timed.seconds, "the GDS recipe", seconds, faster=faster, note=note)


@case("com-dblp", "ego-facebook", "email-enron")
def resource_allocation(name):
    return beside_pair_recipe(
        name, "resource_allocation", "resourceAllocation", 2 if name == "com-dblp" else 30
    )


@case("email-enron")
def common_neighbors(name):
    return beside_pair_recipe(name, "common_neighbors", "commonNeighbors", 50)


@case("email-enron")
def adamic_adar(name):
    return beside_pair_recipe(name, "adamic_adar", "adamicAdar", 50)


@case("email-enron")
def normalised(name):
    """The peer checks Jaccard, and the worker checks all four."""
    graph, (seconds, theirs, stopped) = server.network(name).snapshot(), gds(name, JACCARD_RECIPE)
    for method in ("jaccard", "salton", "sorensen", "hub_depressed"):
        timed = ours(name, method)
        check_lists(pd.concat(timed.value), graph.predict(sample_nodes(name), method=method))
        if method == "jaccard":
            check_finished(timed, theirs, stopped)
        yield Row(timed.seconds, "the GDS recipe for Jaccard", seconds, faster=2, note=method)


@case("com-dblp", "email-enron")
def overhead(name):
    network, nodes = server.network(name), sample_nodes(name)
    (procedure,) = network.install("resource_allocation")["procedure"]

    def through_driver(text):
        return mean_over(lambda node: server.run(text, source=node, top_k=10), nodes, warm_passes=WARM_PASSES)

    bare = through_driver(network.cypher())
    called = through_driver(f"CALL {procedure}($source, $top_k) YIELD target, score, rank")
    assert called.value == bare.value
    yield Row(called.seconds, "the bare driver", bare.seconds, at_most=1.5, note="stored procedure")
    with mock.patch.dict(os.environ, server.address().environment(), LPGRAPH_NETWORK=network.name):
        shared = mean_over(lpgraph.predict, nodes, warm_passes=WARM_PASSES)
    assert list(pd.concat(shared.value)["target"]) == [row["target"] for rows in bare.value for row in rows]
    yield Row(shared.seconds, "the bare driver", bare.seconds, at_most=1.5, note="lpgraph.predict")
