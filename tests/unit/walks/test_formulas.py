"""Every walk and matrix method against its dense formula, through scores, lists and explanations."""

import functools
import re

import numpy as np
import pandas as pd
import pytest

import lpgraph
from lpgraph.scoring.spec import Spec
from tests.unit.walks import naive

SIZE = 26
METHODS = """
    local_path; local_path(beta=0.1, max_length=5); local_random_walk; local_random_walk(steps=4)
    superposed_random_walk; superposed_random_walk(steps=1); ora_cni(beta=0.5); friendlink(max_length=4)
    propflow; propflow(max_length=5); directed_friendlink; directed_propflow; l3; ch2_l3; ch3_l3
    negated_shortest_path; negated_shortest_path(max_depth=3); common_neighbor_centrality
    common_neighbor_centrality(alpha=1); katz; katz(beta=0.05); global_lhn; random_walk_restart
    random_walk_restart(alpha=0.95); flow_propagation; max_entropy_random_walk; random_forest_kernel
    random_walk; random_walk(lazy=false, max_steps=7); simrank; simrank(iterations=1)
    simrank(directed=true, iterations=4); laplacian_pseudoinverse; average_commute_time; blondel
    blondel(iterations=none); linear_optimization(alpha=0.3); ease(l2=3); structural_perturbation(runs=2)
    wtf_salsa; wtf_salsa(circle=4)
"""
METHODS = [text.strip() for line in METHODS.strip().splitlines() for text in line.split(";")]
WITH_REMAINDER = r"structural_perturbation|blondel\(iterations=none|random_walk\b"
ALONG_ARCS = {"directed_friendlink", "directed_propflow", "linear_optimization", "ease", "wtf_salsa"}


@functools.cache
def network(shape):
    """A graph with weights, and its matrix. Node 0 is isolated."""
    random, nodes = np.random.default_rng(len(shape)), np.arange(SIZE)
    chance = {
        "dense": 0.3,
        "disconnected": 0.3 * (nodes[:, None] // 9 == nodes // 9),
        "bipartite": 0.2 * (nodes[:, None] % 2 != nodes % 2),
        "directed": 0.09,
    }[shape]
    weights = (random.random((SIZE, SIZE)) < chance) * random.uniform(0.2, 2, (SIZE, SIZE))
    weights[0] = weights[:, 0] = weights[nodes, nodes] = 0
    weights = weights if shape == "directed" else np.triu(weights)
    links = pd.DataFrame(np.argwhere(weights), columns=["source", "target"]).assign(
        weight=weights[weights > 0]
    )
    graph = lpgraph.read(links, directed=shape == "directed", nodes=pd.DataFrame({"id": nodes}))
    return graph, weights if shape == "directed" else weights + weights.T


def expected(spec, shape):
    given, matrix = dict(spec.given), network(shape)[1]
    if shape == "directed" and not (spec.name in ALONG_ARCS or given.get("directed")):
        matrix = matrix + matrix.T
    return getattr(naive, spec.name)(matrix if given.pop("weighted", False) else (matrix > 0) * 1.0, **given)


def cases():
    for text in METHODS:
        yield from ((text, shape) for shape in ("dense", "disconnected", "bipartite", "directed"))
        if "weighted" in Spec.of(text).method.parameters:
            yield from ((str(Spec.of(text, weighted=True)), shape) for shape in ("disconnected", "directed"))


@pytest.mark.parametrize(("method", "shape"), list(cases()))
def test_agrees_with_the_dense_formula(method, shape):
    (graph, matrix), wanted = network(shape), expected(Spec.of(method), shape)
    close = functools.partial(np.testing.assert_allclose, rtol=1e-7, atol=1e-9 * ("salsa" in method) + 1e-13)
    pairs = np.random.default_rng(0).permutation(np.argwhere(~np.eye(SIZE, dtype=bool)))
    close(graph.score(pairs, method=method).score, wanted[tuple(pairs.T)])

    lists = graph.predict(method=method, top_k=3)
    close(lists.score, wanted[lists.source, lists.target])
    left_out = np.where((matrix > 0) | np.eye(SIZE, dtype=bool), -np.inf, wanted)
    left_out[lists.source, lists.target] = -np.inf
    for source, scores in enumerate(left_out):
        listed = lists.score[lists.source == source]
        reached = scores[(np.abs(scores) > 1e-13) & (scores > -SIZE)]
        assert not len(reached) or (len(listed) == 3 and reached.max() <= listed.min() + 1e-9)

    if len(lists):
        source, target, score, *_ = lists.loc[lists.score.abs().idxmax()]
        evidence = graph.explain(source, target, method=method)
        close(evidence.contribution.sum(), score)
        if shape != "directed" and score and not re.match(WITH_REMAINDER, method):
            close(evidence.dropna().contribution.sum(), score)
