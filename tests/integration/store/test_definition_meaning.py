"""The export and the Cypher macros each read a random definition as plain Python does."""

import math
from collections import Counter

import numpy as np
import pytest

from lpgraph.core.links import effective_weights
from lpgraph.store import export_links, export_nodes, queries
from lpgraph.store.definition import Definition
from lpgraph.store.export import export
from lpgraph.store.verify import verify
from tests.integration.untidy import untidy

MACROS = """
{% import "network.cypher" as net with context %}
MATCH {{ net.node('a') }}
CALL (a) {
  {{ net.weighted_links('a', 'b', 'weight', 'out') }}
  RETURN collect([b.serial, weight]) AS links
}
RETURN a.serial AS a, links, {{ net.degree('a', 'out') }} AS degree, COLLECT {
  MATCH {{ net.node('b', 1) }}
  {{ net.where('a <> b', net.key('a') ~ ' IS NOT NULL', net.suggestible('a', 'b')) }}
  RETURN b.serial
} AS suggestible
"""


def stored(seed, run):
    case = untidy(seed, rules=0.5)
    case.store(run)
    return case, Definition.of(**case.fields)


def nodes_of(case, graph):
    return [case.nodes[serial] for serial in graph.columns["serial"]]


def weights_of(case, graph):
    """The arcs of an export by the case's nodes, with their weights if it has any."""
    nodes = nodes_of(case, graph)
    arcs = dict.fromkeys((nodes[a], nodes[b]) for a, b in zip(*graph.arcs.nonzero(), strict=True))
    if not graph.weighted:
        return arcs
    sums = Counter()
    rows = zip(
        graph.links.sources, graph.links.targets, effective_weights(graph.links, graph.decay), strict=True
    )
    for a, b, weight in rows:
        sums[nodes[a], nodes[b]] += weight
    return {(a, b): max(sums[a, b], sums[b, a] * (graph.kind == "undirected")) for a, b in arcs}


def suggestible_of(case, graph, keys):
    nodes, rules = nodes_of(case, graph), graph.rules
    return {
        (nodes[a], nodes[b])
        for a in keys.sources.nodes
        for b in keys.targets.nodes
        if a != b and not graph.arcs[a, b] and (rules.barred is None or not rules.barred[a, b])
        if rules.targets is None or rules.targets[b]
        if rules.tenants is None or rules.tenants[a] == rules.tenants[b] != -1
    }


def assert_same_arcs(case, graph, expected):
    arcs = weights_of(case, graph)
    assert arcs.keys() == expected.keys()
    if graph.weighted:
        assert [arcs[pair] for pair in expected] == pytest.approx(list(expected.values()))


@pytest.mark.parametrize("seed", range(16))
def test_the_export_reads_what_the_definition_means(seed, run, connection, monkeypatch):
    monkeypatch.setattr(export_links, "PAGE_LINKS", 20)
    monkeypatch.setattr(export_nodes, "PAGE_NODES", 5)
    case, definition = stored(seed, run)
    verify(connection, definition)

    graph, keys = export(connection, definition, columns=["serial"])

    nodes = nodes_of(case, graph)
    assert Counter(nodes) == Counter(case.members())
    for number, side in enumerate((keys.sources, keys.targets)):
        assert side.keys.tolist() == [case.key(nodes[node]) for node in side.nodes] == case.keys(number)
    assert graph.weighted == definition.weighted and graph.weight_fault is None
    assert_same_arcs(case, graph, case.weights())
    assert suggestible_of(case, graph, keys) == case.suggestible()


@pytest.mark.parametrize("seed", range(8))
def test_the_macros_say_what_the_definition_means(seed, run, connection):
    case, definition = stored(seed, run)

    rows = connection.read(queries._templates().from_string(MACROS).render(network=definition))

    nodes, expected = case.nodes, case.weights()
    weights = {(nodes[row["a"]], nodes[b]): weight for row in rows for b, weight in row["links"]}
    assert weights.keys() == expected.keys()
    assert [weights[pair] for pair in expected] == pytest.approx(list(expected.values()))
    assert all(row["degree"] == len(row["links"]) for row in rows)
    assert {(nodes[row["a"]], nodes[b]) for row in rows for b in row["suggestible"]} == case.suggestible()


@pytest.mark.parametrize("seed", range(12))
def test_a_neighbourhood_keeps_the_facts_of_the_whole(seed, run, connection):
    case, definition = stored(seed, run)
    arcs, hops, rim = case.weights(), (1, 2, 0, 1, 2)[seed % 5], seed // 4 == 1
    undirected = Counter(arcs)
    if definition.kind != "undirected":
        undirected.update({(b, a): weight for (a, b), weight in arcs.items()})
    source, target = (max(case.members(side), key=lambda node: case.key(node) is not None) for side in (0, 1))
    inner, ball = set(), {source, target}
    for _ in range(hops):
        inner, ball = ball, ball | {b for a, b in undirected if a in ball}
    needed = ball if rim else inner

    graph, keys = export(
        connection,
        definition,
        columns=["serial"],
        around=[case.key(source)],
        around_targets=[case.key(target)],
        hops=hops,
        rim=rim,
        totals=True,
    )

    nodes, whole = nodes_of(case, graph), graph.whole
    assert Counter(nodes) == Counter(ball)

    def is_read(pair):
        return set(pair) <= ball and (set(pair) & needed or definition.through)

    assert_same_arcs(case, graph, {pair: weight for pair, weight in arcs.items() if is_read(pair)})
    assert set(filter(is_read, suggestible_of(case, graph, keys))) == set(filter(is_read, case.suggestible()))
    links = [
        [w for (a, _), w in undirected.items() if a is node] if node in needed else None for node in nodes
    ]
    np.testing.assert_allclose(whole.degrees, [math.nan if each is None else len(each) for each in links])
    assert (whole.node_count, whole.target_count) == (len(case.members()), len(case.members(1)))
    assert whole.link_count == len(undirected) / 2
    if definition.weighted:
        np.testing.assert_allclose(
            whole.strengths, [math.nan if each is None else sum(each) for each in links]
        )
        assert whole.total_weight == pytest.approx(undirected.total() / 2)
