import logging

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import lpgraph
from lpgraph.evaluation import evaluate, trial
from lpgraph.evaluation.lineup import default_methods
from lpgraph.evaluation.result import MEASURES
from lpgraph.files.read import read_dataset

FIGURES = ["method", *MEASURES[:-1]]


def row(result, method):
    return result.table.set_index("method").loc[method]


def ends(links):
    return links[["source", "target"]]


def test_the_table_has_the_methods_the_baselines_and_the_spread(links):
    result = lpgraph.read(links).evaluate(["jaccard", "adamic_adar", "jaccard"], folds=3)
    assert list(result.table.columns) == ["method", *MEASURES, *(f"{name}_std" for name in MEASURES)]
    assert sorted(result.table.method) == ["adamic_adar", "chance", "jaccard", "popularity"]
    assert result.table.map_at_k.is_monotonic_decreasing and result.best == result.table.method[0]
    own = result.folds[result.folds.method == "jaccard"]
    assert list(own.fold) == [1, 2, 3] and own.test_links.sum() == len(links)
    assert list(row(result, "jaccard")[["auc", "auc_std"]]) == pytest.approx([own.auc.mean(), own.auc.std()])
    assert row(result, "chance").auc == 0.5 < row(result, "jaccard").auc
    assert result.table.attrs["approximate"] is None


def test_another_metric_ranks_the_table(links):
    table = lpgraph.read(links).evaluate(["jaccard", "adamic_adar"], metric="auc").table
    assert table.auc.is_monotonic_decreasing


def test_copies_of_links_and_their_order_change_nothing(links):
    links = ends(links)
    copies = pd.concat([links, links, links.rename(columns={"source": "target", "target": "source"})])
    plain, untidy = (
        lpgraph.read(each, directed=False).evaluate("katz").table for each in (links, copies[::-1])
    )
    pd.testing.assert_frame_equal(plain[FIGURES], untidy[FIGURES])


def test_list_metrics_are_those_of_the_served_lists(links):
    hidden, method = links[::5], "weighted_resource_allocation"
    served = lpgraph.read(links.drop(hidden.index), nodes=pd.DataFrame({"id": range(60)})).predict(top_k=3)
    wanted = nx.from_pandas_edgelist(hidden)
    hits = sum(map(wanted.has_edge, served.source, served.target, strict=True))
    result = lpgraph.read(links).evaluate(method, test=hidden, top_k=3)
    assert row(result, method).precision_at_k == pytest.approx(hits / 3 / len(wanted))


@pytest.mark.parametrize("tune", [False, True])
def test_changing_only_the_hidden_links_changes_no_score(timed, monkeypatch, tune):
    later = timed.time > timed.time.median()
    changed = timed.assign(target=timed.target.mask(later, timed.target[::-1].to_numpy()))
    changed = pd.concat([changed, timed[~later].assign(time=timed.time.max(), weight=50.0)])
    scores, tally = [], evaluate.tally

    def watched(scorer, *arguments, **options):
        scores.append(scorer.score_pairs(*np.triu_indices(60, 1)))
        return tally(scorer, *arguments, **options)

    monkeypatch.setattr(evaluate, "tally", watched)
    for each in (timed, changed):
        graph = lpgraph.read(each, directed=False, half_life="30d", nodes=pd.DataFrame({"id": range(60)}))
        methods = ["weighted_resource_allocation", "lnb_ra", "katz", "similar_node_voting"]
        graph.evaluate(methods, split=timed.time.median(), tune=tune)
    np.testing.assert_array_equal(*np.split(np.array(scores), 2))
    assert all(each.any() for each in scores[:5])


def test_times_make_rolling_cuts_the_default(timed):
    result = lpgraph.read(timed).evaluate("jaccard")
    folds = result.folds[result.folds.method == "jaccard"]
    assert list(folds.train_links) == [round(len(timed) * share / 10) for share in range(5, 10)]
    assert list(folds.train_links + folds.test_links) == [*folds.train_links[1:], len(timed)]
    assert list(folds.cut) == list(
        pd.to_datetime(np.sort(timed.time)[folds.train_links - 1], unit="s", utc=True)
    )


@pytest.mark.parametrize("split", ["2024-03-01", pd.Timestamp("2024-03-01").date(), 1709251200, "1709251200"])
def test_a_date_cuts_once_and_links_of_newcomers_are_counted(timed, split):
    result = lpgraph.read(timed).evaluate("jaccard", split=split)
    old = timed.time <= 1709251200
    unseen = (~ends(timed[~old]).isin(ends(timed[old]).to_numpy().ravel())).any(axis=1).sum()
    assert list(result.folds.iloc[0][["train_links", "test_links", "unseen_end"]]) == [
        61,
        (~old).sum(),
        unseen,
    ]
    assert f"{unseen} of them" in result.notes[1]


def test_a_benchmarks_own_split_is_scored_pair_by_pair(links, tmp_path, caplog):
    hidden = ends(links[::5])
    graph = lpgraph.read(links.drop(hidden.index), nodes=pd.DataFrame({"id": range(60)}))
    negatives = list(nx.non_edges(nx.from_pandas_edgelist(links)))[::20]
    pd.concat([hidden, pd.DataFrame({"source": [0], "target": [999]})]).to_csv(
        tmp_path / "test.csv", index=False
    )
    method = "preferential_attachment"
    given = [*negatives, tuple(hidden.iloc[0])]
    result = graph.evaluate(method, test=tmp_path / "test.csv", negatives=given)

    scores = graph.score([*hidden.to_numpy(), *negatives], method=method).score
    assert row(result, method).auc == pytest.approx(roc_auc_score(scores.index < len(hidden), scores))
    assert result.folds.negatives[0] == len(negatives)
    assert f"1 of {len(hidden) + 1} pairs in test were left out" in caplog.text


def test_sampled_negatives_estimate_the_auc(links):
    exact, sampled = (lpgraph.read(links).evaluate("katz", negatives=count) for count in (None, 800))
    assert row(sampled, "katz").auc == pytest.approx(row(exact, "katz").auc, abs=0.01)
    assert row(sampled, "katz").map_at_k == pytest.approx(row(exact, "katz").map_at_k)
    assert "4,000 negative pairs" in sampled.notes[-1]


def test_a_shortlist_is_ranked_as_served_and_stated(links):
    result = lpgraph.read(links).evaluate(["katz", "katz(shortlist=2)"], split="holdout")
    assert row(result, "katz(shortlist=2)").coverage < row(result, "katz").coverage
    assert result.table.attrs["approximate"].startswith("katz(shortlist=2): only each source's best 2")


def test_dear_methods_are_ranked_from_a_stated_sample(links, monkeypatch):
    monkeypatch.setattr(trial, "MOST_WORK", 100)
    monkeypatch.setattr(trial, "FEWEST_SOURCES", 20)
    result = lpgraph.read(links).evaluate("katz", split="holdout")
    assert result.table.attrs["approximate"] == "katz: ranked from 20 of 60 sources"
    assert list(result.folds.sources) == [20, 60, 60]
    assert lpgraph.read(links).evaluate("katz", sample=60).table.attrs["approximate"] is None


@pytest.mark.parametrize("options", [{}, {"directed": True}, {"two_sided": True}])
def test_the_default_set_holds_the_default_method_and_runs(links, options, caplog):
    graph = lpgraph.read(links, **options)
    names = set(graph.evaluate(split="holdout").table.method)
    assert {graph.predict().method[0], "katz", "auto", "popularity", "chance"} < names
    assert "left out" not in caplog.text


def test_a_large_network_gets_no_global_method():
    path = pd.DataFrame({"source": np.arange(300_000), "target": np.arange(300_000) + 1})
    assert all(spec.formula for spec in default_methods(read_dataset(path).topology()[0]))


def test_a_default_method_that_cannot_run_is_left_out_and_a_named_one_fails(links, caplog):
    graph = lpgraph.read(links.assign(weight=-1.0))
    with caplog.at_level(logging.WARNING):
        assert "weighted_resource_allocation" not in set(graph.evaluate(split="holdout").table.method)
    assert "weighted_resource_allocation was left out: the link from" in caplog.text
    with pytest.raises(lpgraph.InputError, match="no finite, positive weight"):
        graph.evaluate("weighted_resource_allocation")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"split": "time"}, "needs times"),
        ({"split": "2024-03-01"}, "needs times"),
        ({"split": "fold"}, "split is 'folds', 'holdout', 'time' or a date"),
        ({"split": 0.2}, "split is 'folds'"),
        ({"folds": 1}, "folds must be a whole number, at least 2"),
        ({"folds": 500}, "too few to split; it takes 500"),
        ({"top_k": 0}, "top_k must be"),
        ({"metric": "map"}, "unknown metric"),
        ({"negatives": 0}, "negatives must be"),
        ({"methods": ["jacard"]}, "did you mean 'jaccard'"),
        ({"methods": []}, "methods is empty"),
        ({"methods": "reciprocity"}, "needs a directed network"),
        ({"test": [("0", "5")]}, "test holds no pair of the network's nodes"),
        ({"test": [(0, 5)], "split": "folds"}, "not both"),
    ],
)
def test_bad_options(links, options, message):
    with pytest.raises(lpgraph.InputError, match=message):
        lpgraph.read(links).evaluate(**options)


def test_networks_that_cannot_be_split(timed):
    for data, options, message in [
        (nx.path_graph(3), {}, "2 links are too few to split"),
        (nx.complete_graph(6), {}, "nothing to rank"),
        (timed, {"split": "2020-01-01"}, "between the first link, at 2024-01-01"),
        (timed.assign(time=5), {}, "share one time; use split='folds'"),
    ]:
        with pytest.raises(lpgraph.InputError, match=message):
            lpgraph.read(data).evaluate("jaccard", **options)


def test_the_command(links, shell, tmp_path):
    links.to_csv(file := tmp_path / "links.csv", index=False)
    rows = shell.rows(f"evaluate jaccard katz --file {file} --negatives 50 --report {tmp_path}/report.html")
    expected = lpgraph.read(links).evaluate(["jaccard", "katz"], negatives=50).table
    assert [each["auc"] for each in rows] == pytest.approx(list(expected.auc))
    assert "jaccard" in (tmp_path / "report.html").read_text()
    tuned = shell(f"tune weighted_adamic_adar --file {file}").out
    assert tuned.strip() == lpgraph.read(links).tune("weighted_adamic_adar")
