"""Top 10s on two one-thread dask workers, beside one. Sending the graph is timed too."""

import pandas as pd

from benchmarks.data import fresh_graph, sample_nodes
from benchmarks.harness import Row, best_of, case
from benchmarks.local_cluster import LoopbackCluster

# The network and the number of sources, or None for all. katz waits for memory, and ch2_l3 for the processor.
WORK = {"katz": ("email-enron", None), "ch2_l3": ("ego-facebook", 2_000)}
SHORTEST_SECONDS = 60
# Enough blocks that each worker loads the kernels.
WARMING_NODES = 200


@case(*WORK)
def second_worker(method):
    name, count = WORK[method]
    nodes = count and sorted(sample_nodes(name, count))

    def on(address):
        fresh_graph(name).predict(sample_nodes(name, WARMING_NODES), method=method, cluster=address)
        return best_of(
            lambda graph: graph.predict(nodes, method=method, cluster=address),
            setup=lambda: fresh_graph(name),
            repeats=1,
        )

    local = on(None)
    with LoopbackCluster() as cluster:
        cluster.add_workers(1)
        one = on(cluster.address)
        cluster.add_workers(1)
        two = on(cluster.address)
    for timed in (one, two):
        pd.testing.assert_frame_equal(timed.value, local.value, check_exact=True)
    note = "" if one.seconds >= SHORTEST_SECONDS else "under the minute that the target is for"
    yield Row(two.seconds, "one worker", one.seconds, faster=1.7, note=note)
    yield Row(two.seconds, "local threads", local.seconds)
