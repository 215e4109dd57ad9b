"""Every method through every verb of a `Graph`, beside plain scipy where that gives the same answer.

The networks are two that no kernel was tuned on. Weights and communities are made up.
"""

from functools import cache, partial

import numpy as np
import pandas as pd
from scipy import sparse

import lpgraph
from benchmarks import data
from benchmarks.harness import Row, best_of, case, refused
from benchmarks.plain import verbs
from benchmarks.plain.scores import Plain, SmallPlain
from lpgraph.scoring.method import all_methods
from lpgraph.scoring.spec import Spec

METHODS = [name for name in all_methods() if name != "formula"]
TINY, SMALL, LARGE = "BCK", "seal-pb", "enron-weighted"
# How many sources a list of "many" has on the large network, by a method's reach. The small one has all.
NEAR_SOURCES, FAR_SOURCES, NEAR_STEPS = 2_000, 32, 2
SCORED_SOURCES, TARGETS_EACH = 32, 100
# The plain forms of these hold only for pairs that are not linked.
NEW_LINKS_ONLY = (
    *("preferential_attachment", "total_neighbors", "mutual_information", "same_community"),
    *("superposed_random_walk", "ora_cni", "l3"),
)
# If one source takes this long, some verbs are timed on the `Graph` that it has prepared, and the rest not.
LONG_SECONDS = 1.0
AFTER_FITTING = ("many", "filtered", "score", "explain", "top_links")
MOST_SECONDS = 75
REPEATED_SECONDS = 0.5


@cache
def tables(name):
    """The links and the nodes, whose keys are their row numbers."""
    ends = np.unique(data.links(name)[["source", "target"]], return_inverse=True)[1].reshape(-1, 2)
    links = pd.DataFrame({"source": ends[:, 0], "target": ends[:, 1], "weight": 1.0 + ends.sum(axis=1) % 5})
    keys = np.arange(ends.max() + 1)
    return links, pd.DataFrame({"id": keys, "community": keys % 7})


def fresh(name, directed):
    links, nodes = tables(name)
    return lpgraph.read(links, nodes=nodes, directed=directed)


@cache
def matrix(name, directed):
    links, nodes = tables(name)
    arcs = sparse.csr_array((links.weight, (links.source, links.target)), (len(nodes), len(nodes)))
    return arcs if directed else arcs.maximum(arcs.T).tocsr()


def tasks(name, method, links):
    """By label: our call on a `Graph`, and the peer's on a function of rows, if it has one."""
    size, spec, random = links.shape[0], Spec.of(method), np.random.default_rng(0)
    near = spec.horizon is not None and spec.horizon.hops <= NEAR_STEPS
    drawn = random.permutation(size)
    many = np.sort(drawn[: size if name == SMALL else NEAR_SOURCES if near else FAR_SOURCES])
    one, among = drawn[np.diff(links.indptr)[drawn] >= 5][:1], np.arange(size) % 2 == 0
    candidates = np.flatnonzero(among).tolist()
    pairs = verbs.predict(
        lambda block: links[block] @ links, links, np.sort(drawn[:SCORED_SOURCES]), k=TARGETS_EACH
    )
    pairs = pairs.sort_values(["source", "target"])[["source", "target"]]
    pattern = sparse.csr_array((np.ones(len(pairs)), (pairs.source, pairs.target)), links.shape)
    sources = None if name == SMALL else many.tolist()
    yield (
        "one",
        lambda graph: graph.predict(one, method=method),
        partial(verbs.predict, links=links, sources=one),
    )
    for label, ours, theirs in (("many", None, None), ("filtered", candidates, among)):
        yield (
            label,
            lambda graph, ours=ours: graph.predict(sources, method=method, among=ours),
            partial(verbs.predict, links=links, sources=many, among=theirs),
        )
    yield "score", lambda graph: graph.score(pairs, method=method), partial(verbs.score, pairs=pattern)
    yield "explain", lambda graph: graph.explain(*pairs.iloc[0], method=method), None
    if name == SMALL or near:
        has_peer = name == SMALL and spec.symmetric("undirected") and spec.method.family != "directed"
        for verb in ("top_links", "weak_links"):
            covered = verb == "top_links" or method not in NEW_LINKS_ONLY
            peer = partial(getattr(verbs, verb), links=links) if has_peer and covered else None
            yield verb, lambda graph, verb=verb: getattr(graph, verb)(method=method), peer
    if name == SMALL:
        yield "evaluate", lambda graph: graph.evaluate([method], split="holdout").table, None


def agree(ours, theirs):
    """The same scores, tied targets aside. Plain forms may leave out zeros."""
    ours, theirs = (np.sort(frame.score[frame.score.abs() > 1e-200]) for frame in (ours, theirs))
    return len(ours) == len(theirs) and np.allclose(ours, theirs, rtol=1e-5, atol=0)


def timed(work, first, another):
    """`work(first)`, and if that is quick and there is `another` like it, the best of three."""
    runs = [best_of(partial(work, first), repeats=1)]
    if another and runs[0].seconds < REPEATED_SECONDS:
        runs.append(best_of(work, setup=another, repeats=2))
    return min(runs, key=lambda run: run.seconds)


def every_verb(name, method):
    directed = all_methods()[method].family == "directed"
    weights, community = matrix(name, directed), tables(name)[1].community.to_numpy()
    peers, kept, lists_refused = SmallPlain if name == SMALL else Plain, None, False
    if reason := too_long(method, fresh(name, directed)):
        yield Row(None, note=reason)
        return
    load_kernels(method, directed)
    for label, ours, theirs in tasks(name, method, weights.sign()):
        if kept and label not in AFTER_FITTING:
            continue
        if label == "score" and lists_refused:
            yield Row(None, note="score: not run, since each node of the pairs takes a solve")
            continue
        try:
            graph = kept or fresh(name, directed)
            mine = timed(ours, graph, None if kept else partial(fresh, name, directed))
        except lpgraph.LpgraphError as error:
            yield Row(None, note=f"{label}: {refused(error)}")
            lists_refused = True
            continue
        if theirs is None or not hasattr(peers, method):
            yield Row(mine.seconds, note=f"{label}, prepared" if kept else label)
            kept = kept or (graph if label == "one" and mine.seconds > LONG_SECONDS else None)
            continue
        plain = partial(peers, weights, community, dense=name == SMALL and label not in ("one", "score"))
        peer = timed(lambda plain, theirs=theirs: theirs(getattr(plain, method)()), plain(), plain)
        assert agree(mine.value, peer.value), f"the answers of {label} differ"
        yield Row(mine.seconds, "plain scipy", peer.seconds, faster=2, note=label)


def too_long(method, graph):
    try:
        seconds = Spec.of(method).needs(graph._in_memory.graph).seconds
    except lpgraph.LpgraphError as error:
        return refused(error)
    return f"not run: preparing takes about {seconds:,.0f} s" if seconds > MOST_SECONDS else None


@cache
def load_kernels(method, directed, labels=("one", *AFTER_FITTING)):
    links = matrix(TINY, directed).sign()
    graph = fresh(TINY, directed)
    for label, ours, _ in tasks(TINY, method, links):
        if label in labels:
            ours(graph)


@case(*METHODS)
def small(method):
    return every_verb(SMALL, method)


@case(*METHODS)
def large(method):
    return every_verb(LARGE, method)
