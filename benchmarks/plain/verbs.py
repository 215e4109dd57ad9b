"""The verbs over a function from sources to their rows, in blocks, on all cores. Nodes are row numbers."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks.harness import CORES

BLOCK = 256


def _in_blocks(work, sources):
    size = min(BLOCK, -(-len(sources) // CORES))
    blocks = [sources[start : start + size] for start in range(0, len(sources), size)]
    with ThreadPoolExecutor(CORES) as pool:
        parts = list((pool.map if len(blocks) > 1 else map)(work, blocks))
    columns = map(np.concatenate, zip(*parts, strict=True))
    return pd.DataFrame(dict(zip(("source", "target", "score"), columns, strict=True)))


def _new(rows, links, block, among=None):
    """The rows without the sources' links, the sources themselves, and what is not `among` the candidates."""
    own = np.arange(len(block)), block
    if sparse.issparse(rows):
        rows = rows - rows.multiply(links[block] + sparse.csr_array((np.ones(len(block)), own), rows.shape))
        return rows.tocsr() if among is None else rows @ sparse.diags_array(1.0 * among, format="csr")
    rows = np.where((rows != 0) if among is None else (rows != 0) & among, rows, -np.inf)
    rows[links[block].nonzero()] = rows[own] = -np.inf
    return rows


def predict(scores, links, sources, among=None, k=10):
    def best(block):
        rows = _new(scores(block), links, block, among)
        if not sparse.issparse(rows):
            targets = np.argpartition(rows, -k)[:, -k:]
            return np.repeat(block, k), targets.ravel(), np.take_along_axis(rows, targets, axis=1).ravel()
        kept = [
            low + np.argpartition(rows.data[low:high], -k)[-k:] if high - low > k else np.arange(low, high)
            for low, high in zip(rows.indptr[:-1].tolist(), rows.indptr[1:].tolist(), strict=True)
        ]
        entries = np.concatenate(kept)
        return np.repeat(block, list(map(len, kept))), rows.indices[entries], rows.data[entries]

    lists = _in_blocks(best, sources)
    return lists[lists["score"] > -np.inf]


def score(scores, pairs):
    """The scores at the entries of the sparse matrix `pairs`."""

    def entries(block):
        rows, targets = pairs[block].nonzero()
        return block[rows], targets, scores(block)[rows, targets]

    return _in_blocks(entries, np.flatnonzero(np.diff(pairs.indptr)))


def top_links(scores, links, count=100):
    """For a symmetric method on an undirected network."""

    def best(block):
        rows = sparse.coo_array(_new(scores(block), links, block))
        once = np.flatnonzero(block[rows.row] < rows.col)
        kept = once[np.argpartition(rows.data[once], -count)[-count:]] if len(once) > count else once
        return block[rows.row[kept]], rows.col[kept], rows.data[kept]

    return _in_blocks(best, np.arange(links.shape[0])).nlargest(count, "score")


def weak_links(scores, links, count=100):
    return score(scores, sparse.triu(links, format="csr")).nsmallest(count, "score")
