"""The yardstick: every node's top 10 by Adamic-Adar from sparse_dot_topn, the fastest peer that we know."""

from functools import cache, partial

import numpy as np
import pandas as pd
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from benchmarks.data import adjacency
from benchmarks.harness import CORES, Timed, best_of


@cache
def yardstick(name):
    """Its seconds from an adjacency matrix, in the faster precision, and its `source, target, score` rows."""
    matrix, keys = adjacency(name)
    runs = [best_of(partial(_top_ten, matrix.astype(precision))) for precision in (np.float32, np.float64)]
    top = runs[-1].value.tocoo()
    lists = pd.DataFrame({"source": keys[top.row], "target": keys[top.col], "score": top.data})
    return Timed(min(run.seconds for run in runs), lists)


def _top_ten(matrix):
    """[A W, -1e9 I] @ [A; A + I] sinks known links and the node itself below the threshold."""
    weighted = matrix.copy()
    weighted.data = (1 / np.log(np.maximum(np.diff(matrix.indptr), 2))).astype(matrix.dtype)[matrix.indices]
    identity = sparse.eye_array(matrix.shape[0], dtype=matrix.dtype, format="csr")
    left = sparse.csr_matrix(sparse.hstack([weighted, identity * -1e9], format="csr"))
    right = sparse.csr_matrix(sparse.vstack([matrix, matrix + identity], format="csr"))
    return sp_matmul_topn(left, right, top_n=10, threshold=0.0, sort=True, n_threads=CORES)
