from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.sparse import csr_array

from lpgraph.core import quantities
from lpgraph.core.links import Decay, Links
from lpgraph.core.topology import Rules, Topology, Whole, pattern
from lpgraph.scoring import splits

KINDS = ["undirected", "directed", "two_sided"]


def untidy(kind, seed=0, **fields):
    """Twelve nodes whose weighted, timed links repeat and, on one side, are stored either way round."""
    random = np.random.default_rng(seed)
    sources, targets = random.integers(0, 12, (2, 70))
    if kind == "two_sided":
        sources, targets, fields["second_side"] = sources // 2, 6 + targets // 2, 6
    return Topology.of(
        12, Links(sources, targets, random.uniform(1, 2, 70), random.permutation(70) * 1.0), kind, **fields
    )


def pairs(sources, targets):
    return list(zip(sources.tolist(), targets.tolist(), strict=True))


def links_of(graph):
    return set(pairs(*quantities.distinct_links(graph)))


@pytest.mark.parametrize("kind", KINDS)
def test_folds_hide_every_pair_once_with_all_its_copies(kind):
    graph, hidden = untidy(kind), []
    for split in splits.folds(graph, 4, seed=1):
        own = pairs(split.sources, split.targets)
        hidden += own
        assert links_of(split.train) == links_of(graph) - set(own)
        expected = quantities.adjacency(graph, True, True).toarray()
        expected[split.sources, split.targets] = 0
        if kind == "undirected":
            expected[split.targets, split.sources] = 0
        np.testing.assert_allclose(quantities.adjacency(split.train, True, True).toarray(), expected)
    assert sorted(hidden) == sorted(links_of(graph))


def test_hiding_an_arc_leaves_its_reverse():
    graph = Topology.of(2, Links(np.array([0, 1]), np.array([1, 0])), "directed")
    assert links_of(splits.given(graph, np.array([0]), np.array([1])).train) == {(1, 0)}


def test_a_holdout_rounds_up_and_depends_on_its_seed():
    graph = untidy("undirected")
    first, again, other = (splits.holdout(graph, 0.1, seed) for seed in (0, 0, 1))
    assert len(first.sources) == np.ceil(graph.link_count / 10)
    assert links_of(first.train) == links_of(again.train) != links_of(other.train)


def test_a_pair_is_as_old_as_its_first_link_and_weights_stop_at_the_cut():
    links = Links(
        np.array([0, 1, 0, 1, 2, 2]), np.array([1, 0, 1, 2, 1, 3]), None, np.array([0.0, 10, 40, 30, 50, 45])
    )
    graph = Topology.of(4, links, decay=Decay(10, 1e9), weight_fault="the newest link is too old")
    split = splits.at_time(graph, 20, end=40)
    assert pairs(split.sources, split.targets) == [(1, 2)]
    assert quantities.adjacency(split.train, True, True).data.tolist() == [0.5, 0.5]


def test_links_of_one_moment_stay_together_and_those_without_a_time_are_oldest():
    times = np.array([np.nan, 1, 2, 2, 2, 3])
    split = splits.newest(Topology.of(7, Links(np.arange(6), np.arange(1, 7), None, times)), 0.5)
    assert (split.cut, split.train.link_count, pairs(split.sources, split.targets)) == (2, 5, [(5, 6)])


def through(events):
    rows = np.array([(a, b, time) for time, event in enumerate(events) for a, b in combinations(event, 2)])
    members = csr_array(np.array([[node in event for node in range(6)] for event in events]))
    return Topology.of(6, Links(*rows.T[:2], np.ones(len(rows)), rows[:, 2] * 1.0), events=members)


def events_of(graph):
    return [np.flatnonzero(row).tolist() for row in graph.events.toarray()]


def test_no_event_keeps_a_hidden_pair():
    train = splits.given(through([[0, 1, 2], [2, 3, 4], [0, 1]]), np.array([1]), np.array([0])).train
    assert events_of(train) == [[2, 3, 4], [0, 2], [1, 2]]
    inner = splits.given(train, np.array([2, 0]), np.array([3, 2])).train
    assert events_of(inner) == [[1, 2], [2, 4], [3, 4]]


def test_no_later_event_stays_though_its_pairs_are_old():
    assert events_of(splits.at_time(through([[0, 1, 2], [0, 1], [3, 4]]), 0).train) == [[0, 1, 2]]


def test_the_degrees_of_a_larger_network_do_not_count_hidden_links():
    graph = untidy("undirected")
    part = replace(graph, whole=Whole(99, 99, 500, 500, quantities.degrees(graph)))
    train = splits.holdout(part, 0.5, 0).train
    assert quantities.degrees(train).sum() == 2 * train.link_count


@pytest.mark.parametrize("kind", KINDS)
def test_sampled_negatives_are_distinct_and_could_be_suggested(kind):
    tenants, barred = np.arange(12) % 2, pattern(12, np.array([0]), np.array([8]), both_ways=True)
    graph = untidy(kind, rules=Rules(tenants=tenants, barred=barred))
    split = splits.holdout(graph, 0.3, 0)
    possible = {
        (a, b)
        for a in range(6 if kind == "two_sided" else 12)
        for b in range(graph.second_side, 12)
        if a != b and a % 2 == b % 2 and not (graph.arcs[a, b] or barred[a, b])
    }
    drawn = pairs(*splits.sample_negatives(split, 10**9, seed=0))
    if kind == "undirected":
        drawn += [(b, a) for a, b in drawn]
    assert sorted(drawn) == sorted(possible)
    assert len(splits.sample_negatives(split, 2, seed=0)[0]) == 2
