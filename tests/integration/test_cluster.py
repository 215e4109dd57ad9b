"""Scoring on real dask worker processes."""

import os
import socket
import subprocess
import sys
import threading
import time

import networkx as nx
import numpy as np
import pandas as pd
import psutil
import pytest

import lpgraph
from benchmarks.local_cluster import LoopbackCluster
from lpgraph.evaluation import tally
from lpgraph.scoring import blocks
from lpgraph.scoring import cluster as clusters
from lpgraph.scoring.cluster import batches, crew, parcel, running_on
from lpgraph.scoring.cluster.parcel import ClusterError
from lpgraph.scoring.method import all_methods
from lpgraph.scoring.spec import Spec

LINKS = list(nx.powerlaw_cluster_graph(120, 3, 0.6, seed=1).edges)
QUICK = {"text": "sum(1 / sqrt(kz)) / ky", "samples": 10, "burn_in": 2, "epochs": 5, "generations": 5}
BUILT_IN = {name: m for name, m in all_methods().items() if m.function.__module__.startswith("lpgraph.")}
IN_CI = {"adamic_adar", "katz", "low_rank", "hierarchical_structure"}


@pytest.fixture(scope="module")
def cluster():
    with LoopbackCluster() as cluster:
        cluster.add_workers(2)
        yield cluster


@pytest.fixture
def own_cluster():
    with LoopbackCluster() as cluster:
        yield cluster


@pytest.fixture(autouse=True)
def tasks(monkeypatch):
    """Cuts even tiny work into four blocks, and lists the workers that were handed some."""
    cut, submit, handed = blocks.cut, crew.Crew.submit, []

    def noting(self, member, function, *arguments, **options):
        if function is parcel.run_blocks:
            handed.append(member.address)
        return submit(self, member, function, *arguments, **options)

    monkeypatch.setattr(blocks, "cut", lambda work, most, wanted=1: cut(work, min(most, work.sum() / 4), 1))
    monkeypatch.setattr(crew.Crew, "submit", noting)
    return handed


def same(ours, expected):
    assert len(expected)
    pd.testing.assert_frame_equal(ours, expected, check_exact=True)


def numbers(task, count=40):
    """A stream of blocks of one number each."""

    class OneByOne:
        block_work = 1

    return blocks.run(OneByOne(), task, (np.arange(count),), work=np.ones(count), portable=True)


def slowly():
    def task(_, block):
        time.sleep(0.05)
        return int(block[0]), os.getpid()

    return task


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=() if name in IN_CI else pytest.mark.slow) for name in BUILT_IN]
)
def test_rows_equal_the_local_ones(name, cluster, tasks, monkeypatch):
    monkeypatch.setattr(parcel, "LARGE_ARRAY", 2**19 if name in IN_CI else 2000)
    declared = BUILT_IN[name]
    options = {key: value for key, value in QUICK.items() if key in declared.parameters}
    nodes = pd.DataFrame({"id": range(120), "community": np.arange(120) % 2})
    links = [(a, b, 1.0 + (a + b) % 3) for a, b in LINKS]
    directed = "undirected" not in Spec.of(name, **options).kinds
    local, remote = (lpgraph.read(links, nodes=nodes, directed=directed).predict for _ in range(2))
    options |= {"method": name, "exclude": [0, 5], "fallback": "popularity"}
    expected = local(**options)
    assert not tasks
    same(remote(cluster=cluster.client, **options), expected)
    assert len(set(tasks)) == 2


@pytest.mark.parametrize(
    ("methods", "options", "kept"),
    [
        (["jaccard", "random_walk_restart"], {"split": "holdout"}, tally.KEPT_ENTRIES),
        pytest.param(["propflow", "jaccard"], {"folds": 2}, tally.KEPT_ENTRIES, marks=pytest.mark.slow),
        pytest.param(["propflow", "jaccard"], {"folds": 2}, 5000, marks=pytest.mark.slow),
        pytest.param(["jaccard"], {"folds": 2, "negatives": 50}, 5000, marks=pytest.mark.slow),
        pytest.param(
            ["similar_node_voting"], {"split": "holdout", "tune": True}, 5000, marks=pytest.mark.slow
        ),
    ],
)
def test_an_evaluation_equals_the_local_one(methods, options, kept, cluster, tasks, monkeypatch):
    monkeypatch.setattr(tally, "KEPT_ENTRIES", kept)
    local, remote = (
        lpgraph.read(LINKS).evaluate(methods, cluster=at, **options) for at in (None, cluster.client)
    )
    same(remote.folds.drop(columns="seconds"), local.folds.drop(columns="seconds"))
    assert tasks and remote.notes == local.notes


def test_the_graph_is_sent_once_to_each_worker_and_then_freed(cluster, monkeypatch):
    graph, send, sent = lpgraph.read(LINKS), crew.Crew._send, []
    arcs = graph._whole().graph.arcs.indices
    monkeypatch.setattr(parcel, "LARGE_ARRAY", arcs.nbytes)

    def noting(self, member, array):
        sent.extend([member.address] * np.shares_memory(array, arcs))
        return send(self, member, array)

    monkeypatch.setattr(crew.Crew, "_send", noting)
    expected = {method: graph.predict(method=method) for method in ("adamic_adar", "common_neighbors")}
    with running_on(cluster.client):
        for method, rows in expected.items():
            same(graph.predict(method=method), rows)
    assert sorted(sent) == sorted(cluster.client.nthreads())
    deadline = time.monotonic() + 30
    while any(cluster.client.has_what().values()):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_only_one_machine_refuses_long_scoring(cluster, monkeypatch):
    expected = lpgraph.read(LINKS).predict(method="katz")
    graph = lpgraph.read(LINKS)
    graph.predict(0, method="katz")
    monkeypatch.setattr("lpgraph.scoring.shapes.columns.SECONDS_PER_ARC", 1.0)
    with pytest.raises(lpgraph.TooLargeError, match="processor time"):
        graph.predict(method="katz")
    same(graph.predict(method="katz", cluster=cluster.address), expected)


def test_a_tasks_error_reaches_the_caller(cluster):
    def fail(_, block):
        raise lpgraph.InputError(f"block {block[0]} is wrong")

    with running_on(cluster.client), pytest.raises(lpgraph.InputError, match="block 0 is wrong"):
        list(numbers(fail))
    lock = threading.Lock()
    with running_on(cluster.client), pytest.raises(ClusterError, match="make it picklable"):
        list(numbers(lambda *_: lock))


@pytest.mark.slow
def test_jobs_run_on_it_and_never_store_it(cluster, tasks, db, run, shell):
    network = db.load(LINKS[:60], name="people")
    shell(f"write --cluster {cluster.address}")
    assert tasks and network.write().unchanged == len(network.stored()) > 0
    with pytest.raises(lpgraph.InputError, match="cluster"):
        network.schedule("0 3 * * *", cluster=cluster.address)

    network.schedule("* * * * * *", method="adamic_adar")
    tasks.clear()
    while not tasks:
        assert len(db.runs()) == 2
        db.worker(once=True, cluster=cluster.address)
    assert set(network.stored().method) == {"adamic_adar"}
    assert cluster.address not in str(run("MATCH (n) RETURN properties(n)"))


def test_a_task_may_use_a_lazy_import(cluster):
    script = {"__name__": "__main__"}
    exec("lazy from math import isqrt\ndef task(_, block): return isqrt(block[0])", script)
    with running_on(cluster.client):
        assert list(numbers(script["task"], 5)) == [0, 1, 1, 1, 2]


def test_everything_listens_on_loopback(cluster):
    for pid in [os.getpid(), *(worker.pid for worker in cluster.workers)]:
        listening = [each for each in psutil.Process(pid).net_connections() if each.status == "LISTEN"]
        assert {each.laddr.ip for each in listening} == {"127.0.0.1"}


def test_bad_clusters_are_clear_errors(monkeypatch):
    graph = lpgraph.read(LINKS)
    monkeypatch.setattr(clusters, "CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(ClusterError, match="no dask scheduler answers at"):
            graph.predict(cluster=f"tcp://127.0.0.1:{reserved.getsockname()[1]}")
    for wrong in ("", True, 8786, "nonsense://"):
        with pytest.raises(lpgraph.InputError, match="tcp://host:8786"):
            graph.evaluate(cluster=wrong)
    with pytest.raises(lpgraph.InputError, match="leave out engine or cluster"):
        graph.predict(cluster="nonsense://", engine="cypher")
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(lpgraph.LpgraphError, match=r"\[cluster\] extra"):
        graph.predict(cluster="nonsense://")


def test_killing_a_worker_changes_no_row(cluster, monkeypatch):
    """It is the last to use the shared cluster."""
    graph, outcome = lpgraph.read(LINKS), batches._outcome

    def after_a_kill(*arguments):
        if len(cluster.workers) == 2:
            cluster.kill_worker()
        return outcome(*arguments)

    monkeypatch.setattr(batches, "_outcome", after_a_kill)
    expected = graph.predict()
    same(graph.predict(cluster=cluster.address), expected)
    assert len(cluster.workers) == 1


@pytest.mark.slow
def test_a_late_worker_takes_over_from_the_only_one(own_cluster):
    own_cluster.add_workers(1)
    with running_on(own_cluster.address):
        stream = numbers(slowly(), 100)
        found = [next(stream) for _ in range(10)]
        own_cluster.kill_worker()
        late = threading.Thread(target=own_cluster.add_workers, args=[1])
        late.start()
        found += stream
        late.join()
    assert [number for number, _ in found] == list(range(100))
    assert found[-1][1] == own_cluster.workers[0].pid != found[0][1]


@pytest.mark.slow
def test_a_late_worker_shares_the_work(own_cluster):
    own_cluster.add_workers(1)
    with running_on(own_cluster.address):
        stream = numbers(slowly(), 100)
        next(stream)
        own_cluster.add_workers(1)
        assert {pid for _, pid in stream} == {worker.pid for worker in own_cluster.workers}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "words"), [("kill_worker", "has had no worker"), ("stop_scheduler", "no longer answers")]
)
def test_losing_everything_is_an_error(fault, words, own_cluster, monkeypatch):
    own_cluster.add_workers(1)
    with running_on(own_cluster.address):
        stream = numbers(slowly(), 100)
        next(stream)
        monkeypatch.setattr(crew, "PATIENCE_SECONDS", 3)
        getattr(own_cluster, fault)()
        with pytest.raises(ClusterError, match=words):
            list(stream)


@pytest.mark.slow
def test_the_default_methods_are_not_left_out_for_want_of_workers(own_cluster, monkeypatch, caplog):
    monkeypatch.setattr(crew, "PATIENCE_SECONDS", 1)
    with pytest.raises(ClusterError, match="has had no worker"):
        lpgraph.read(LINKS).evaluate(cluster=own_cluster.address)
    assert "left out" not in caplog.text


@pytest.mark.slow
def test_a_block_that_kills_every_worker_is_given_up(own_cluster, monkeypatch):
    monkeypatch.setattr(batches, "MOST_TRIES", 2)
    own_cluster.add_workers(3)
    with running_on(own_cluster.address), pytest.raises(ClusterError, match="on the same block"):
        list(numbers(lambda _, block: block[0] or os._exit(1)))


@pytest.mark.slow
def test_another_version_is_refused(own_cluster, tmp_path):
    (tmp_path / "lpgraph-0.0.1.dist-info").mkdir()
    (tmp_path / "lpgraph-0.0.1.dist-info" / "METADATA").write_text("Name: lpgraph\nVersion: 0.0.1\n")
    own_cluster.add_workers(1, PYTHONPATH=str(tmp_path))
    with pytest.raises(ClusterError, match=r"the worker tcp://127.* has lpgraph 0\.0\.1; install"):
        lpgraph.read(LINKS).predict(cluster=own_cluster.address)


@pytest.mark.slow
def test_without_a_cluster_dask_is_not_loaded():
    code = "import sys, lpgraph; lpgraph.read([(1, 2), (2, 3)]).predict(); sys.exit('dask' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
