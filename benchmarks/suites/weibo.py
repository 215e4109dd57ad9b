"""A synthetic follower network of Weibo's size, and a tenth of it, each in a Neo4j of its own.

The whole needs about 14 GB of memory, 10 GB of disk and over an hour.
"""

import io
import shutil
import tempfile
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

import lpgraph
from benchmarks import server, synthetic
from benchmarks.harness import COMMAND, Row, best_of, case, check_lists, refused, with_peak
from lpgraph.server.configure import FAST_JVM
from lpgraph.server.fetch import cache_folder
from lpgraph.server.local import LocalServer

SHARES = {"tenth": 0.1, "whole": 1.0}
STAGES = {"export": "links", "score": "sources", "compare": "sources", "write": "created"}
RESOURCE_ALLOCATION, VOTING = "directed_resource_allocation", "similar_node_voting"
WARMING_USERS = 20


class Measured(NamedTuple):
    run: pd.Series
    peak_gb: float
    snapshot_seconds: float
    suggestions: list


def local_server(home):
    return LocalServer(home, settings={"server.memory.pagecache.size": "6g"}, jvm=(*FAST_JVM, "-Xmx4g"))


def imported(size):
    """The home of a stopped server that holds the network. It is made once, by an offline import."""
    home = cache_folder() / "benchmarks" / f"weibo-{size}"
    if not home.exists():
        pending = local_server(home.with_suffix(".new"))
        arcs = synthetic.follows(SHARES[size]).tocoo()
        with tempfile.TemporaryDirectory() as folder:
            users, follows = Path(folder, "users.csv"), Path(folder, "follows.csv")
            pyarrow.csv.write_csv(pa.table({"id:ID": np.arange(arcs.shape[0])}), users)
            pyarrow.csv.write_csv(pa.table({":START_ID": arcs.row, ":END_ID": arcs.col}), follows)
            files = (f"--nodes=User={users}", f"--relationships=FOLLOWS={follows}")
            pending.admin(
                "database", "import", "full", "--id-type=integer", "--overwrite-destination", *files
            )
        address = pending.start()
        try:
            with server.connect(address) as driver:
                driver.execute_query("CREATE CONSTRAINT FOR (user:User) REQUIRE user.id IS UNIQUE")
                lpgraph.connect(driver).define("weibo", label="User", relationship="FOLLOWS", directed=True)
        finally:
            pending.stop()
        pending.home.rename(home)
    return home


@contextmanager
def served(size):
    """The network and its server's address, on a copy that is thrown away."""
    with tempfile.TemporaryDirectory() as folder:
        copy = local_server(shutil.copytree(imported(size), Path(folder, "home")))
        try:
            address = copy.start()
            with lpgraph.connect(address.uri, auth=address.auth) as database:
                yield database.network("weibo"), address
        finally:
            copy.stop()


def sample_users(size):
    return np.random.default_rng(0).choice(round(synthetic.USERS * SHARES[size]), 200, replace=False).tolist()


def command_job(address, method):
    """The `Run` that `lpgraph write` prints, and the peak memory of its process in GB."""
    printed, peak = with_peak(
        [COMMAND, "write", "--method", method, "--format", "json"], address.environment()
    )
    return pd.read_json(io.StringIO(printed)).iloc[0], peak


def latencies(ask, users, note):
    """Each user is asked about once, after a few others have warmed the query."""
    for user in users[:WARMING_USERS]:
        ask(user + 1)
    taken = [best_of(partial(ask, user), repeats=1) for user in users]
    median, high, most = np.percentile([each.seconds for each in taken], [50, 99, 100])
    note = f"{note}: the median; 99th percentile {1000 * high:,.1f} ms, longest {1000 * most:,.0f} ms"
    return Row(median, note=note), pd.concat(each.value for each in taken)


def follows_most(network, address, method):
    """Live suggestions for the user with the most followees."""
    query = "MATCH (user:User) RETURN user.id, COUNT { (user)-[:FOLLOWS]->() } AS k ORDER BY k DESC LIMIT 1"
    with server.connect(address) as driver:
        ((user, followees),) = driver.execute_query(query).records
    note = f"live, for the user with {followees:,} followees"
    try:
        return Row(best_of(partial(network.predict, user, method=method), repeats=1).seconds, note=note)
    except lpgraph.LpgraphError as error:
        return Row(None, note=f"{note}: {refused(error)}")


@cache
def first_job(size, method):
    """A first run, its peak memory, the snapshot before it, and rows about single users' lists after it."""
    lpgraph.read([(1, 2), (2, 3)], directed=True).predict(method=method)  # compiles
    users = sample_users(size)
    with served(size) as (network, address):
        # The first also fills the page cache, as an application would have.
        exported = best_of(lambda: network.snapshot().adjacency.nnz, repeats=2)
        run, memory = command_job(address, method)
        stored, written = latencies(network.stored, users, "stored suggestions")
        live, lists = latencies(partial(network.predict, method=method), users, "live suggestions")
        heaviest = follows_most(network, address, method)
    check_lists(lists, written)
    assert exported.value == run.links == round(synthetic.FOLLOWS * SHARES[size])
    return Measured(run, memory, exported.seconds, [stored, live, heaviest])


def job_rows(size, method):
    run, memory, _, suggestions = first_job(size, method)
    yield Row(run.seconds, note=f"{run.created:,} predictions; the worker's peak is {memory:.2f} GB")
    for stage, unit in STAGES.items():
        seconds = run[f"{stage}_seconds"]
        note = f"{stage}: {run[unit] / seconds:,.0f} {unit} a second"
        if size == "tenth" or method == VOTING:
            yield Row(seconds, note=note)
        else:
            small = first_job("tenth", method).run
            scaled = small[f"{stage}_seconds"] * run[unit] / small[unit]
            yield Row(seconds, "at the rate of a tenth", scaled, faster=0.6, note=note)
    yield from suggestions


@case(*SHARES)
def resource_allocation(size):
    return job_rows(size, RESOURCE_ALLOCATION)


@case(*SHARES)
def snapshot(size):
    run, _, seconds, _ = first_job(size, RESOURCE_ALLOCATION)
    small = best_of(server.network("com-dblp").snapshot, repeats=5)
    scaled = small.seconds * run.links / (small.value.adjacency.nnz / 2)
    note = f"{run.links / seconds:,.0f} links a second"
    return Row(seconds, "at the rate of com-dblp", scaled, faster=0.7, note=note)


@case(*SHARES)
def voting(size):
    return job_rows(size, VOTING)
