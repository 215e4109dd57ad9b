"""Write-back: a whole job, a job with little to do, and what an application feels of one."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial

import numpy as np
import pandas as pd

from benchmarks import data, server
from benchmarks.harness import CORES, Row, best_of, case, check_shared_pairs
from lpgraph.store.queries import quote

JOB, TYPE, PEER_TYPE = "benchmark", "BENCHMARK", "BENCHMARK_PEER"
PAGE_NODES = 20_000


@contextmanager
def job(name):
    """A network and a function that runs a job on it. The predictions go when the block ends."""
    network = server.network(name)
    try:
        network.write(job=JOB, into=TYPE, nodes=data.sample_nodes(name))  # plans the queries
        yield network, partial(network.write, job=JOB, into=TYPE)
    finally:
        network.clear(JOB)


def names(network):
    return quote(network.definition.label), quote(network.definition.relationship[0])


def flat_read(network, name, relationship=TYPE):
    """Everything that a type holds, the quickest way: pages by key, each one record of flat lists."""
    keys = data.adjacency(name)[1]
    query = (
        f"MATCH (a:{names(network)[0]})-[p:{relationship}]->(b) WHERE $low <= a.id <= $high "
        "RETURN collect(a.id) AS source, collect(b.id) AS target, collect(p.score) AS score"
    )
    pages = (keys[start : start + PAGE_NODES] for start in range(0, len(keys), PAGE_NODES))
    records = [server.run(query, low=int(page[0]), high=int(page[-1]))[0] for page in pages]
    return pd.concat(pd.DataFrame({name: np.array(each) for name, each in row.items()}) for row in records)


def node_similarity(network):
    server.run(
        "CALL gds.graph.project('jobs', $label, {link: {type: $type, orientation: 'UNDIRECTED'}}, "
        "{readConcurrency: $cores})",
        label=network.definition.label,
        type=network.definition.relationship[0],
        cores=min(CORES, 4),
    )
    server.run(
        "CALL gds.nodeSimilarity.write('jobs', {topK: 10, concurrency: $cores, "
        "writeRelationshipType: $type, writeProperty: 'score'})",
        type=PEER_TYPE,
        cores=min(CORES, 4),  # the most that the open edition allows
    )


@case("email-enron")
def whole_job(name):
    with job(name) as (network, write):
        ours = best_of(lambda _: write(method="jaccard"), setup=lambda: network.clear(JOB), repeats=2)
        try:
            theirs = best_of(lambda: node_similarity(network), repeats=1)
            check_shared_pairs(flat_read(network, name), flat_read(network, name, PEER_TYPE))
        finally:
            server.run("CALL gds.graph.drop('jobs', false)")
            server.run(f"MATCH ()-[p:{PEER_TYPE}]->() CALL (p) {{ DELETE p }} IN TRANSACTIONS")
    note = f"{ours.value.created:,} predictions"
    return Row(ours.seconds, "GDS nodeSimilarity.write", theirs.seconds, faster=6, note=note)


@case("email-enron")
def nothing_changed(name):
    with job(name) as (network, write):
        write(method="jaccard")
        ours = best_of(lambda: write(method="jaccard"))
        parts = best_of(lambda: (network.snapshot().predict(method="jaccard"), flat_read(network, name)))
    assert ours.value.unchanged == len(parts.value[0]) == len(parts.value[1]) and not ours.value.write_seconds
    return Row(ours.seconds, "snapshot, predict and a flat read", parts.seconds, at_most=1.5)


@case("com-dblp")
def hundred_new_links(name):
    with job(name) as (network, write):
        label, link = names(network)
        write()
        same = best_of(write, repeats=2)
        ends = iter(np.reshape(data.sample_nodes(name, 400), (2, 100, 2)).tolist())

        def add_links():
            server.run(
                f"UNWIND $pairs AS pair MATCH (a:{label} {{id: pair[0]}}), (b:{label} {{id: pair[1]}}) "
                f"CREATE (a)-[:{link} {{benchmark: true}}]->(b)",
                pairs=next(ends),
            )

        try:
            ours = best_of(lambda _: write(), setup=add_links, repeats=2)
        finally:
            server.run(f"MATCH ()-[link:{link} {{benchmark: true}}]->() DELETE link")
    note = f"{ours.value.created + ours.value.updated:,} rows written, {ours.value.unchanged:,} unchanged"
    return Row(ours.seconds, "a run with nothing changed", same.seconds, at_most=1.3, note=note)


def application(label, link, keys, seconds):
    """When each request ended and how long it took, by kind: a read and a small write every 10 ms."""
    queries = {
        "reads": f"MATCH (:{label} {{id: $id}})-[:{link}]-(b) RETURN b.id LIMIT 10",
        "small writes": f"MATCH (a:{label} {{id: $id}}) SET a.benchmark = rand()",
    }
    taken = {kind: [] for kind in queries}
    chance, until = np.random.default_rng(0), time.time() + seconds
    while time.time() < until:
        for kind, query in queries.items():
            key, started = int(chance.choice(keys)), time.perf_counter()
            server.run(query, id=key)
            taken[kind].append((time.time(), time.perf_counter() - started))
        time.sleep(0.01)
    return {kind: np.array(rows) for kind, rows in taken.items()}


@case("email-enron")
def application_p99(name):
    spawn = multiprocessing.get_context("spawn")
    with job(name) as (network, write), ProcessPoolExecutor(1, mp_context=spawn) as process:
        use = partial(process.submit, application, *names(network), data.adjacency(name)[1])
        try:
            seconds = write().seconds
            network.clear(JOB)
            use(5).result()
            quiet, busy = use(10).result(), use(2 * seconds)
            write()
            ended = time.time()
            busy = busy.result()
        finally:
            server.run(f"MATCH (a:{names(network)[0]}) REMOVE a.benchmark")
    for kind, rows in busy.items():
        during, without = (np.percentile(each[:, 1], 99) for each in (rows[rows[:, 0] < ended], quiet[kind]))
        yield Row(during, "the same with no job", without, at_most=3, note=f"99th percentile of {kind}")
