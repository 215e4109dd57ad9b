"""Tallies in blocks beside the same figures from a dense matrix of scores."""

from dataclasses import astuple, replace

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from lpgraph.core.arrays import comparable
from lpgraph.core.topology import Rules, pattern
from lpgraph.evaluation import tally as tallying
from lpgraph.evaluation.trial import Trial
from lpgraph.files.read import read_dataset
from lpgraph.scoring import splits
from lpgraph.scoring.prepare import prepare
from lpgraph.scoring.spec import Spec

# The methods whose pairs beyond two steps rank below all others, whatever they score when asked for.
TWO_STEPS_ONLY = ["preferential_attachment", "mutual_information"]
CASES = [
    *(
        ("undirected", name)
        for name in ["common_neighbors", "car_aa", "lnb_cn", "katz", "propflow", *TWO_STEPS_ONLY]
    ),
    ("undirected", "formula('c - 2 * sum(1 / kz) - sum(gz)')"),
    ("directed", "reciprocity"),
    ("directed", "adamic_adar"),
    *(
        (kind, name)
        for kind in ("undirected", "directed", "two_sided")
        for name in ("popularity", "similar_node_voting")
    ),
]


def trial_of(links, kind, filtered, **options):
    graph, _ = read_dataset(
        links, directed=kind == "directed" or None, two_sided=kind == "two_sided"
    ).topology()
    random, size = np.random.default_rng(0), graph.size
    allowed = ~np.eye(size, dtype=bool)
    if filtered:
        tenants, keyed = random.choice([-1, 0, 1], size, p=[0.05, 0.65, 0.3]), random.random(size) < 0.9
        targets = keyed & (random.random(size) < 0.8)
        barred = pattern(size, *random.integers(0, size, (2, 100)), both_ways=True)
        graph = replace(graph, rules=Rules(keyed, targets, tenants, barred))
        allowed &= (
            (tenants[:, None] == tenants) & (tenants >= 0) & np.outer(keyed, targets) & ~barred.toarray()
        )
    if kind == "two_sided":
        allowed[graph.second_side :] = allowed[:, : graph.second_side] = False
    trial = Trial(splits.holdout(graph, 0.3, seed=0), **options)
    return trial, allowed & ~trial.graph.arcs.toarray(), graph.arcs.toarray()


def dense(scorer):
    size = scorer.graph.size
    scores, apart = np.zeros((size, size)), ~np.eye(size, dtype=bool)
    scores[apart] = scorer.score_pairs(*np.nonzero(apart))
    return scores


def check_ranking(ranking, truth, scores):
    found, scores = ranking.metrics(), comparable(scores)
    last = np.sort(scores)[-truth.sum()]
    hits = truth[scores > last].sum() + truth[scores == last].mean() * (truth.sum() - (scores > last).sum())
    expected = roc_auc_score(truth, scores), hits / truth.sum(), average_precision_score(truth, scores)
    assert list(found.values()) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("filtered", [False, True])
@pytest.mark.parametrize(("kind", "method"), CASES)
def test_all_pairs_agree_with_scikit_learn(links, kind, method, filtered):
    trial, allowed, linked = trial_of(links, kind, filtered)
    spec = Spec.of(method)
    scorer = prepare(spec, trial.graph)
    scorer.block_work = 500
    found = tallying.tally(scorer, trial, symmetric=spec.symmetric(kind))

    scores = dense(scorer)
    if method in TWO_STEPS_ONLY:
        scores[dense(prepare(Spec("common_neighbors"), trial.graph)) == 0] = -1e9
    added = scores + scores.T if kind == "undirected" and not spec.symmetric(kind) else scores
    check_ranking(found.ranking, linked[allowed], added[allowed])

    rows = tallying.sparse(scorer.rows(np.arange(len(scores))))
    reached = np.zeros_like(allowed)
    reached[rows.tocoo().coords] = rows.data > -np.inf
    ranks, listed = comparable(scores), allowed & reached
    expected = [
        (x, (ranks[x] > ranks[x, y])[listed[x]].sum(), (ranks[x] == ranks[x, y])[listed[x]].sum())
        for x, y in np.argwhere(linked & listed)
    ]
    assert sorted(place for place in zip(*astuple(found.places), strict=True) if place[2]) == sorted(expected)
    assert found.places.coverage == pytest.approx(len(expected) / (linked & allowed).sum())


@pytest.mark.parametrize("method", ["resource_allocation", "propflow"])
def test_rows_that_could_not_be_kept_are_computed_again(links, method, monkeypatch):
    monkeypatch.setattr(tallying, "KEPT_ENTRIES", 600)
    trial, allowed, linked = trial_of(links, "undirected", filtered=False)
    scorer = prepare(Spec(method), trial.graph)
    scorer.block_work = 500
    found = tallying.tally(scorer, trial, symmetric=method != "propflow")
    check_ranking(found.ranking, linked[allowed], dense(scorer)[allowed])
    assert found.one_way == (method == "propflow")


@pytest.mark.parametrize("method", ["jaccard", "popularity"])
def test_a_sample_ranks_all_pairs_of_its_sources(links, method):
    trial, allowed, linked = trial_of(links, "directed", filtered=True, sample=20)
    scorer = prepare(Spec(method), trial.graph)
    found = tallying.tally(scorer, trial, symmetric=False)
    allowed[np.setdiff1d(np.arange(len(allowed)), trial.sources())] = False
    check_ranking(found.ranking, linked[allowed], dense(scorer)[allowed])
    assert found.sources == 20
    assert set(replace(trial, sample=5).sources()) < set(trial.sources())
