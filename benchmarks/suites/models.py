"""The probabilistic, factorization and preprocessing methods, which have no peer: top 10 for all nodes."""

import lpgraph
from benchmarks.data import fresh_graph
from benchmarks.harness import Row, best_of, case

OTHERS = (
    "cycle_formation",
    "local_cooccurrence",
    "matrix_factorization",
    "low_rank",
    "unseen_bigrams",
    "filtering",
)


def all_nodes(name, method):
    quick = {"samples": 4, "burn_in": 0} if method not in OTHERS else {}
    lpgraph.read([(a, (a * 7 + step) % 60) for a in range(60) for step in (1, 2)]).predict(
        method=method, **quick
    )
    timed = best_of(lambda graph: graph.predict(method=method), setup=lambda: fresh_graph(name), repeats=1)
    return Row(timed.seconds, note=method)


@case("HMT")
def hierarchical_structure(name):
    return all_nodes(name, "hierarchical_structure")


@case("seal-router")
def stochastic_block_model(name):
    return all_nodes(name, "stochastic_block_model")


@case("HMT")
def others(name):
    for method in OTHERS:
        yield all_nodes(name, method)
