"""Moving a network out of Neo4j and into it."""

import numpy as np

import lpgraph
from benchmarks import data, server
from benchmarks.harness import Row, best_of, case
from lpgraph.store.queries import quote

BATCH = 10_000


@case("com-dblp")
def snapshot(name):
    network = server.network(name)
    label, link = quote(network.definition.label), quote(network.definition.relationship[0])
    ours = best_of(network.snapshot, repeats=5)
    query = f"MATCH (a:{label})-[:{link}]->(b:{label}) RETURN a.id, b.id"
    peer = best_of(lambda: [tuple(record) for record in server.run(query)], repeats=1)
    assert (lpgraph.read(peer.value).adjacency != ours.value.adjacency).nnz == 0
    return Row(ours.seconds, "the driver, one record per link", peer.seconds, faster=15)


@case("com-dblp")
def load(name):
    links = data.links(name)
    server.network("USA")  # The first load into a database sets up lpgraph's schema.
    try:
        ours = best_of(
            lambda _: server.database().load(links, name="timed_load"), setup=remove_loads, repeats=1
        )
        peer = best_of(lambda: create_by_key(links), repeats=1)
        for label in ("TimedLoad", "BareLoad"):
            assert server.run(f"MATCH (:{label})-->(:{label}) RETURN count(*)")[0][0] == len(links)
    finally:
        remove_loads()
    return Row(ours.seconds, "bare batched CREATE by key", peer.seconds, faster=0.7)


def create_by_key(links):
    server.run("CREATE CONSTRAINT bare_load IF NOT EXISTS FOR (n:BareLoad) REQUIRE n.id IS UNIQUE")
    pairs = links[["source", "target"]].to_numpy()
    for query, rows in (
        ("UNWIND $rows AS id CREATE (:BareLoad {id: id})", np.unique(pairs)),
        (
            "UNWIND $rows AS row MATCH (a:BareLoad {id: row[0]}), (b:BareLoad {id: row[1]}) "
            "CREATE (a)-[:BARE_LINK]->(b)",
            pairs,
        ),
    ):
        for low in range(0, len(rows), BATCH):
            server.run(query, rows=rows[low : low + BATCH].tolist())


def remove_loads():
    for label in ("TimedLoad", "BareLoad"):
        server.run(f"MATCH (n:{label}) CALL (n) {{ DETACH DELETE n }} IN TRANSACTIONS OF 5000 ROWS")
    server.run("DROP CONSTRAINT bare_load IF EXISTS")
    if "timed_load" in set(server.database().networks()["name"]):
        server.database().forget("timed_load")
