import networkx as nx
import numpy as np
import pytest

import lpgraph
from lpgraph.evaluation import tune
from lpgraph.evaluation.protocol import Protocol
from lpgraph.files.read import read_dataset
from lpgraph.scoring.shapes.voting import Voting
from lpgraph.scoring.spec import Spec


@pytest.mark.parametrize("metric", ["ap_over_k", "auc"])
def test_tuning_finds_the_best_of_the_grid(links, metric):
    graph, method = lpgraph.read(links), "weighted_resource_allocation"
    grid = [f"{method}(exponent={value})" for value in Spec(method).method.parameters["exponent"].grid]
    table = graph.evaluate(grid, metric=metric).table
    assert graph.tune(method, metric=metric) == table.method[table.method.str.startswith(method)].iloc[0]


@pytest.mark.parametrize("vote", ["cosine", "uniform"])
def test_the_sweep_equals_running_every_mix(links, vote):
    trial = next(Protocol("holdout").trials(read_dataset(links, directed=True).topology()[0]))
    mixes = tune.choices(Spec.of("similar_node_voting", vote=vote))
    swept, each = (judge(mixes, trial, "ap_over_k", 10)[0] for judge in (tune._judge_mixes, tune._judge_each))
    assert len(mixes) == 66 and len(set(each)) > 5
    assert swept == pytest.approx(each)


def test_the_sweep_counts_the_votes_three_times_in_all(links, monkeypatch):
    calls, rows = [], Voting.rows
    monkeypatch.setattr(Voting, "rows", lambda *arguments: calls.append(1) or rows(*arguments))
    best = Spec.of(lpgraph.read(links, directed=True).tune(split="holdout", vote="uniform")).values
    assert len(calls) == 3
    assert best["vote"] == "uniform" and best["alpha"] + best["beta"] + best["gamma"] == pytest.approx(1)


def test_a_tie_goes_to_the_mix_nearest_equal_weights():
    apart = lpgraph.read([(2 * n, 2 * n + 1) for n in range(20)], directed=True)
    assert apart.tune() == "similar_node_voting(alpha=0.4, beta=0.3, gamma=0.3)"


def test_given_parameters_stay(links, caplog):
    graph = lpgraph.read(links)
    assert graph.tune("weighted_adamic_adar(exponent=3)") == "weighted_adamic_adar(exponent=3.0)"
    assert graph.tune("weighted_adamic_adar", exponent=1.0) == "weighted_adamic_adar"
    assert graph.tune("jaccard") == "jaccard"
    assert "jaccard has no parameter left to tune" in caplog.text


def test_the_winner_runs_on_the_whole_network():
    graph = read_dataset(nx.gnp_random_graph(40, 0.5, seed=0)).topology()[0]
    largest = np.linalg.eigvalsh(graph.arcs.toarray() * 1.0)[-1]
    betas = [Spec.of("katz", beta=share / largest) for share in (5, 1.05, 0.5)]
    protocol = Protocol()
    assert tune.tune(betas, graph, protocol.trials(graph), protocol).spec == betas[-1]
    with pytest.raises(lpgraph.InputError, match="beta"):
        tune.tune(betas[:2], graph, protocol.trials(graph), protocol)


def test_evaluating_with_tuning_shows_each_folds_choice(links):
    graph = lpgraph.read(links, directed=True)
    result = graph.evaluate("similar_node_voting", tune=True, folds=2, metric="recall_at_k")
    chosen = result.folds.query("method == 'similar_node_voting'")
    assert chosen.tuned.str.contains("alpha").all()
    again = graph.evaluate(chosen.tuned.iloc[0], folds=2).folds
    assert again.map_at_k[0] == chosen.map_at_k.iloc[0]
