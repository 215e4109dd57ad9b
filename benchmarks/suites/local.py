"""Local and directed methods in memory."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks.data import adjacency, fresh_graph, links
from benchmarks.harness import CORES, Row, best_of, case, check_lists
from benchmarks.plain import verbs
from benchmarks.plain.scores import Plain
from benchmarks.yardstick import yardstick

GRAPHS = ("ego-facebook", "email-enron", "ca-astroph", "blogcatalog", "com-dblp")


def all_nodes(name, method, repeats=5, **read_options):
    return best_of(
        lambda graph: graph.predict(method=method),
        setup=lambda: fresh_graph(name, **read_options),
        repeats=repeats,
    )


@case(*GRAPHS)
def adamic_adar(name):
    ours, peer = all_nodes(name, "adamic_adar"), yardstick(name)
    check_lists(ours.value, peer.value)
    return Row(ours.seconds, "sparse_dot_topn", peer.seconds, faster=2)


def in_row_blocks(matrix, keys, method):
    scores = getattr(Plain(matrix, community=None, dense=False), method)()
    lists = verbs.predict(scores, matrix, np.arange(len(keys)))
    return lists.assign(source=keys[lists["source"]], target=keys[lists["target"]])


@case(*GRAPHS)
def jaccard(name):
    ours = all_nodes(name, "jaccard")
    peer = best_of(lambda: in_row_blocks(*adjacency(name), "jaccard"), repeats=2)
    check_lists(ours.value, peer.value)
    return Row(ours.seconds, "scipy in row blocks", peer.seconds, faster=4)


@case("email-enron", "com-dblp")
def score_a_million_pairs(name):
    """Half of the pairs are random, and half have a common neighbour."""
    matrix, keys = adjacency(name)
    random, degrees = np.random.default_rng(0), np.diff(matrix.indptr)
    starts = random.integers(len(keys), size=1_400_000)
    ends = starts
    for _ in range(2):
        ends = matrix.indices[matrix.indptr[ends] + random.integers(degrees[ends])]
    ends[::2] = random.integers(len(keys), size=len(ends[::2]))
    apart = np.flatnonzero(starts != ends)[:1_000_000]
    starts, ends = starts[apart], ends[apart]
    pairs = pd.DataFrame({"source": keys[starts], "target": keys[ends]})

    def row_products():
        weights = 1 / np.log(np.maximum(degrees, 2))
        blocks = np.array_split(np.arange(len(starts)), 50)
        with ThreadPoolExecutor(CORES) as pool:
            parts = pool.map(lambda rows: matrix[starts[rows]].multiply(matrix[ends[rows]]) @ weights, blocks)
        return np.concatenate(list(parts))

    ours = best_of(lambda graph: graph.score(pairs, method="adamic_adar"), setup=lambda: fresh_graph(name))
    peer = best_of(row_products)
    np.testing.assert_allclose(ours.value["score"], peer.value)
    return Row(ours.seconds, "scipy's row products", peer.seconds, faster=4)


@case("slashdot")
def voting(name):
    keys, ends = np.unique(links(name)[["source", "target"]].to_numpy(), return_inverse=True)
    follows = sparse.csr_array((np.ones(len(ends)), ends.T.astype(np.int32)), shape=(len(keys),) * 2)
    ours = all_nodes(name, "similar_node_voting", repeats=2, directed=True)
    peer = best_of(lambda: in_row_blocks(follows, keys, "similar_node_voting"), repeats=1)
    check_lists(ours.value, peer.value)
    return Row(ours.seconds, "scipy in row blocks", peer.seconds, faster=4)
