"""Global and quasi-local methods: beside their peers, approximate beside exact, and at scale."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

import lpgraph
from benchmarks import data, server
from benchmarks.data import adjacency, fresh_graph, sample_nodes
from benchmarks.harness import CORES, Row, best_of, case, check_lists, mean_over, refused
from benchmarks.yardstick import yardstick
from lpgraph.scoring.method import all_methods
from lpgraph.scoring.spec import Spec

ALPHA, BETA = 0.5, 0.001
FAMILIES = ("paths", "walks", "spectral")


def _predict(name, method, nodes=None, repeats=3):
    return best_of(
        lambda graph: graph.predict(nodes, method=method), setup=lambda: fresh_graph(name), repeats=repeats
    )


def _top_ten(scores, sources, matrix, keys):
    """The best new links in dense rows, which are overwritten."""
    scores[matrix[sources].nonzero()] = scores[np.arange(len(sources)), sources] = 0
    best = np.take_along_axis(scores, np.argpartition(scores, -10)[:, -10:], axis=1).ravel()
    return pd.DataFrame({"source": np.repeat(keys[sources], 10), "score": best})[best > 0]


@case("com-dblp")
def one_source(name):
    """Each peer starts from its own graph object, and stops as soon as its top 10 agree to nine digits."""
    import igraph
    from sknetwork.ranking import PageRank

    matrix, keys = adjacency(name)
    degrees, old_style = np.diff(matrix.indptr), sparse.csr_matrix(matrix)
    network = igraph.Graph(n=len(keys), edges=np.column_stack(sparse.triu(matrix).nonzero()))

    def by_igraph(x):
        return np.array(network.personalized_pagerank(damping=ALPHA, reset_vertices=[x]))

    def by_sknetwork(x, solver, steps):
        return PageRank(ALPHA, solver, n_iter=steps, tol=0).fit_predict(old_style, {x: 1})

    def listed(walk, x):
        return _top_ten((walk(x) * (1 + degrees[x] / degrees))[None], np.array([x]), matrix, keys)

    def agrees(walk, x, ours):
        return np.allclose(np.sort(listed(walk, x).score), np.sort(ours.score), rtol=1e-9, atol=0)

    seconds = []
    for key in sample_nodes(name, 3):
        ours, x = _predict(name, "random_walk_restart", key), int(np.searchsorted(keys, key))
        walks = (partial(by_sknetwork, solver="piteration", steps=steps) for steps in range(20, 60, 4))
        enough = next(walk for walk in walks if agrees(walk, x, ours.value))
        peers = [best_of(partial(listed, walk, x), repeats=2) for walk in (enough, by_igraph)]
        check_lists(ours.value, peers[1].value)
        seconds.append([ours.seconds, *(peer.seconds for peer in peers)])
    ours, *peers = np.mean(seconds, axis=0)
    for peer, theirs in zip(("scikit-network", "igraph"), peers, strict=True):
        yield Row(ours, peer, theirs, faster=2, note="random_walk_restart")


@case("ego-facebook", "seal-power")
def all_nodes(name):
    """The peer's time is that of the inverse alone."""
    matrix, keys = adjacency(name)
    degrees, nodes = np.diff(matrix.indptr), np.arange(len(keys))
    for method, diagonal, damping in (("random_walk_restart", degrees, ALPHA), ("katz", degrees**0, BETA)):
        ours = _predict(name, method)
        peer = best_of(partial(np.linalg.inv, np.diag(diagonal) - damping * matrix.toarray()), repeats=2)
        factors = 1 if method == "katz" else (1 - ALPHA) * np.add.outer(degrees, degrees)
        check_lists(ours.value, _top_ten(peer.value * factors, nodes, matrix, keys), rtol=1e-9)
        faster = 1.5 if name == "ego-facebook" else 5
        yield Row(ours.seconds, "numpy.linalg.inv", peer.seconds, faster=faster, note=method)


def _overlap(graph, nodes, exact, approximate):
    """The share of the exact top 10 that is found. A target that ties with the tenth is as good as it."""
    deep, found = graph.predict(nodes, method=exact, top_k=100), graph.predict(nodes, method=approximate)
    wanted = deep[deep["rank"] <= 10]
    tenth = deep.source.map(wanted.groupby("source").score.min())
    as_good = deep[deep.score >= tenth - tenth.abs() * 1e-9]
    return len(found.merge(as_good, on=["source", "target"])) / len(wanted)


@case("com-dblp")
def approximate(name):
    for method in ("random_walk_restart", "katz"):
        ours = _predict(name, f"{method}(approximate=true)", repeats=2)
        overlap = _overlap(fresh_graph(name), sample_nodes(name), method, f"{method}(approximate=true)")
        assert overlap >= 0.95, f"{method} finds only {overlap:.1%} of the exact top 10"
        note = f"{method}: {overlap:.1%} of the exact top 10"
        yield Row(ours.seconds, "the yardstick", yardstick(name).seconds, at_most=20, note=note)


@case("cora", "ca-astroph")
def overlaps(name):
    """Each approximation for 200 nodes, unless the exact method would first take minutes."""
    graph, nodes = fresh_graph(name), sample_nodes(name)
    pairs = [(method, f"{method}(approximate=true)") for method in _methods("approximate")]
    pairs += [
        (method, f"{method}(shortlist=100)") for method in ("local_path", "superposed_random_walk", "ch2_l3")
    ]
    for exact, rough in pairs:
        if len(graph.keys) < 5000 or all_methods()[exact].needs is None:
            seconds = best_of(partial(graph.predict, nodes, method=rough), repeats=1).seconds
            yield Row(
                seconds, note=f"{rough}: {_overlap(graph, nodes, exact, rough):.1%} of the exact top 10"
            )


@case("ca-astroph")
def three_steps(name):
    """scipy gets the same threads, and the quicker of two ways to take the last step."""
    matrix, keys = adjacency(name)
    walk = sparse.diags_array(1 / np.diff(matrix.indptr)) @ matrix

    def in_blocks(step, first, second, last_step):
        def block(sources):
            rows = matrix[sources]
            return _top_ten(last_step(first * rows + second * (rows @ step), step), sources, matrix, keys)

        with ThreadPoolExecutor(CORES) as pool:
            return pd.concat(pool.map(block, np.array_split(np.arange(len(keys)), len(keys) // 32)))

    last_steps = (lambda rows, step: (rows @ step).toarray(), lambda rows, step: rows.toarray() @ step)
    per_link = 2 / matrix.nnz
    for method, *terms in (
        ("local_path", matrix, 1, BETA),
        ("superposed_random_walk", walk, per_link, per_link),
    ):
        ours = _predict(name, method)
        peers = [best_of(partial(in_blocks, *terms, last), repeats=1) for last in last_steps]
        check_lists(ours.value, peers[0].value, rtol=1e-9)
        yield Row(ours.seconds, "scipy", min(peer.seconds for peer in peers), faster=3, note=method)


@case("com-dblp")
def live(name):
    network, nodes = server.network(name), sample_nodes(name)
    ours = mean_over(partial(network.predict, method="local_path"), nodes)
    peer = best_of(lambda: network.snapshot().predict(nodes[0], method="local_path"), repeats=2)
    check_lists(pd.concat(ours.value), fresh_graph(name).predict(nodes, method="local_path"), rtol=1e-9)
    return Row(ours.seconds, "exporting everything", peer.seconds, faster=10, note="local_path")


def _methods(parameter=None):
    ours = (method for method in all_methods().values() if method.family in FAMILIES)
    return [method.name for method in ours if parameter is None or parameter in method.parameters]


@case("100k", "1m")
def scale(links):
    """com-dblp, whole or as the nodes nearest to one. The time is one source's, with all preparation.

    All nodes are extrapolated from a random sample, which grows until it takes 0.2 s.
    The peak is what was allocated beyond the graph. What would take over a minute to prepare is not run.
    """
    table = data.links("com-dblp")
    if links == "100k":
        matrix, keys = adjacency("com-dblp")
        order = sparse.csgraph.breadth_first_order(matrix, 0, return_predecessors=False)
        rank = pd.Series(np.arange(len(order)), keys[order])
        table = table.iloc[np.argsort(np.maximum(*(rank[table[end]].to_numpy() for end in table)))[:100_000]]
    small = fresh_graph("BCK")
    for method in _methods() + [f"{name}(approximate=true)" for name in _methods("approximate")]:
        small.predict(method=method), small.predict(small.keys[0], method=method)  # loads the kernels
        yield _at_scale(lpgraph.read(table), method)


def _at_scale(graph, method):
    nodes = np.random.default_rng(0).permutation(graph.keys)
    try:
        seconds, memory = (needs := Spec.of(method).needs(graph._in_memory.graph)).seconds, needs.memory
        if seconds > 60:
            return Row(None, note=f"{method}: not run; estimated {seconds:,.0f} s and {memory / 1e6:,.0f} MB")
        tracemalloc.start()
        one = best_of(partial(graph.predict, nodes[0], method=method), repeats=1).seconds
        count, seconds = 4 * CORES, 0
        while seconds < 0.2 and count < len(nodes):
            count = min(4 * count, len(nodes))
            seconds = best_of(
                partial(graph.predict, np.sort(nodes[:count]), method=method), repeats=1
            ).seconds
        everyone, peak = seconds * len(nodes) / count, tracemalloc.get_traced_memory()[1] / 1e6
        return Row(one, note=f"{method}: all nodes {everyone:,.1f} s (from {count:,}), peak {peak:,.0f} MB")
    except lpgraph.LpgraphError as error:
        return Row(None, note=f"{method}: {refused(error)}")
    finally:
        tracemalloc.stop()
