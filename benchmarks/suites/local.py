"""Local and directed methods in memory."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from scipy import sparse

import lpgraph
from benchmarks.data import adjacency, fresh_graph, links
from benchmarks.harness import CORES, Row, best_of, case, check_lists
from benchmarks.yardstick import yardstick
from lpgraph.scoring.method import all_methods

GRAPHS = ("ego-facebook", "email-enron", "ca-astroph", "blogcatalog", "com-dblp")
FAMILIES = ("local", "weighted", "community", "directed")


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


@case(*GRAPHS)
def jaccard(name):
    matrix, keys = adjacency(name)
    degrees = np.diff(matrix.indptr)

    def scores(block):
        common = matrix[block] @ matrix
        common.data /= (
            np.repeat(degrees[block], np.diff(common.indptr)) + degrees[common.indices] - common.data
        )
        return common

    ours = all_nodes(name, "jaccard")
    peer = best_of(lambda: top_in_row_blocks(matrix, keys, scores), repeats=2)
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
    peer = best_of(lambda: top_in_row_blocks(follows, keys, voting_scores(follows)), repeats=1)
    check_lists(ours.value, peer.value)
    return Row(ours.seconds, "scipy in row blocks", peer.seconds, faster=4)


@case("HMT", "email-enron")
def every_method(name):
    """All nodes by each method, beside `common_neighbors`, which visits the same two-step paths."""
    table = links(name).assign(weight=lambda table: 1.0 + (table["source"] + table["target"]) % 5)
    keys = adjacency(name)[1]
    nodes = pd.DataFrame({"id": keys, "community": keys % 7})

    def seconds(method):
        read = {"nodes": nodes, "directed": all_methods()[method].family == "directed"}
        return best_of(
            lambda graph: graph.predict(method=method), setup=lambda: lpgraph.read(table, **read)
        ).seconds

    plainest = seconds("common_neighbors")
    for method, declared in all_methods().items():
        if declared.family in FAMILIES and method not in ("formula", "common_neighbors"):
            yield Row(seconds(method), "common_neighbors", plainest, note=method)


def voting_scores(follows, most_followers=1000):
    """The default voting: cosine votes, equal weights, and the same sample of followers."""
    followers = follows.T.tocsr()
    sampled = followers.copy()
    for hub in np.flatnonzero(np.diff(followers.indptr) > most_followers):
        row = sampled.data[sampled.indptr[hub] : sampled.indptr[hub + 1]]
        row[:] = 0
        row[((np.arange(most_followers) + 0.6180339887) * len(row) / most_followers).astype(int)] = 1
    sampled.eliminate_zeros()
    scale = sparse.diags_array(1 / np.sqrt(np.maximum(np.diff(follows.indptr), 1)))
    scaled_follows, scaled_followers = (scale @ follows).tocsr(), (followers @ scale).tocsr()

    def scores(block):
        own = follows[block]
        sets = own + (own @ follows).sign() + (own @ sampled).sign()
        # The user's own votes go to nodes that it follows, which are dropped anyway.
        return ((scaled_follows[block] @ scaled_followers).multiply(sets) / 3).tocsr() @ follows

    return scores


def top_in_row_blocks(matrix, keys, scores, k=10):
    """Each row's best k of `scores(block)`, less its links and itself, on all cores."""
    size = matrix.shape[0]
    known = (matrix + sparse.eye_array(size, format="csr")).tocsr()

    def best(start):
        block = slice(start, min(start + 256, size))
        rows = scores(block)
        rows = rows - rows.multiply(known[block])
        kept = [
            low + np.argpartition(rows.data[low:high], -k)[-k:] if high - low > k else np.arange(low, high)
            for low, high in zip(rows.indptr[:-1].tolist(), rows.indptr[1:].tolist(), strict=True)
        ]
        entries = np.concatenate(kept)
        return np.repeat(keys[block], list(map(len, kept))), keys[rows.indices[entries]], rows.data[entries]

    with ThreadPoolExecutor(CORES) as pool:
        columns = zip(*pool.map(best, range(0, size, 256)), strict=True)
    return pd.DataFrame(dict(zip(("source", "target", "score"), map(np.concatenate, columns), strict=True)))
