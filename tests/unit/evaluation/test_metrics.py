from itertools import permutations

import numpy as np
import pytest
from sklearn import metrics

from lpgraph.scoring.metrics import LIST_METRICS, Places, Ranking


def one_list(above, tied):
    return Places(np.zeros(len(above), int), np.array(above), np.array(tied))


@pytest.mark.parametrize(
    ("above", "precision", "per_hit", "over_k", "usual"),
    [
        ([0, 2, 7], 2 / 3, 5 / 6, 5 / 9, 5 / 9),
        ([0, 1, 7], 2 / 3, 1, 2 / 3, 2 / 3),
        ([0, 1, 2], 1, 1, 1, 1),
        ([0, 2], 2 / 3, 5 / 6, 5 / 9, 5 / 6),
    ],
)
def test_worked_lists(above, precision, per_hit, over_k, usual):
    found = one_list(above, [1] * len(above)).metrics(3)
    names = ["precision_at_k", "ap_at_k_hits", "ap_over_k", "map_at_k"]
    assert [found[name] for name in names] == pytest.approx([precision, per_hit, over_k, usual])


def test_one_positive_among_ten_equal_scores():
    ranking = Ranking.of(np.ones(1), np.ones(9)).metrics()
    assert ranking == pytest.approx({"auc": 0.5, "precision": 0.1, "average_precision": 0.1})
    assert one_list([0], [10]).metrics(1)["precision_at_k"] == pytest.approx(0.1)


def test_a_link_out_of_reach_is_never_listed_and_still_counts():
    places = one_list([0, 0], [1, 0])
    assert (places.metrics(10)["recall_at_k"], places.coverage) == (0.5, 0.5)


def test_a_list_may_be_far_longer_than_the_network():
    assert one_list([1], [1]).metrics(10**12)["mrr"] == 0.5


def plain_metrics(relevant, k):
    top, count = relevant[:k], relevant.sum()
    hits, places = top.sum(), np.arange(1, len(top) + 1)
    total = (top * top.cumsum() / places).sum()
    gain = metrics.ndcg_score([relevant], [-np.arange(len(relevant))], k=k)
    return [
        hits / k,
        hits / count,
        total / min(k, count),
        gain,
        (top / places).max(),
        total / max(hits, 1),
        total / k,
    ]


@pytest.mark.parametrize("seed", range(12))
def test_ties_count_as_the_mean_over_every_order(seed):
    random = np.random.default_rng(seed)
    scores, k = np.sort(random.integers(0, 3, 7))[::-1], int(random.integers(1, 9))
    relevant = random.permutation(7) < random.integers(1, 6)
    orders = {
        tuple(relevant[list(order)])
        for order in permutations(range(7))
        if (scores[list(order)] == scores).all()
    }
    lists = np.array(list(orders))
    places = one_list(
        *([(test(scores, s)).sum() for s in scores[relevant]] for test in (np.greater, np.equal))
    )

    expected = np.mean([plain_metrics(each, k) for each in lists], axis=0)
    assert places.metrics(k) == pytest.approx(dict(zip(LIST_METRICS, expected, strict=True)))
    assert places.precision_by_k(7) == pytest.approx(lists.cumsum(axis=1).mean(axis=0) / np.arange(1, 8))
    ranking = Ranking.of(scores[relevant] * 1.0, scores[~relevant] * 1.0)
    assert ranking.metrics()["precision"] == pytest.approx(lists[:, : relevant.sum()].mean())


def test_curves_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    truth = np.arange(200) < 40
    scores = random.normal(truth * 1.0)
    ranking = Ranking.of(scores[truth], scores[~truth])

    rates = (np.arange(160) + 0.5) / 160
    assert ranking.roc(rates) == pytest.approx(np.interp(rates, *metrics.roc_curve(truth, scores)[:2]))
    precisions = ranking.precisions(np.arange(1, 41) / 40 - 1e-12)
    assert precisions.mean() == pytest.approx(metrics.average_precision_score(truth, scores))
