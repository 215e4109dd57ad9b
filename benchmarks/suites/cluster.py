"""Top 10 for all nodes on two one-thread dask workers, beside one. Sending the graph is timed too."""

import pandas as pd

from benchmarks.data import fresh_graph, sample_nodes
from benchmarks.harness import Row, best_of, case
from benchmarks.local_cluster import LoopbackCluster

METHOD = "katz"
SHORTEST_SECONDS = 60


@case("email-enron")
def second_worker(name):
    def on(cluster):
        # Loads the kernels on the workers.
        fresh_graph(name).predict(sample_nodes(name, 1000), method=METHOD, cluster=cluster.address)
        return best_of(
            lambda graph: graph.predict(method=METHOD, cluster=cluster.address),
            setup=lambda: fresh_graph(name),
            repeats=1,
        )

    local = best_of(lambda graph: graph.predict(method=METHOD), setup=lambda: fresh_graph(name), repeats=1)
    with LoopbackCluster() as cluster:
        cluster.add_workers(1)
        one = on(cluster)
        cluster.add_workers(1)
        two = on(cluster)
    for timed in (one, two):
        pd.testing.assert_frame_equal(timed.value, local.value, check_exact=True)
    note = METHOD if one.seconds >= SHORTEST_SECONDS else f"{METHOD}; under the minute that the target is for"
    yield Row(two.seconds, "one worker", one.seconds, faster=1.7, note=note)
    yield Row(two.seconds, "local threads", local.seconds, note=METHOD)
