"""The benchmarks' own Neo4j, with Graph Data Science. Its data stays in the cache folder between runs."""

import os
from functools import cache
from pathlib import Path

import neo4j

import lpgraph
from benchmarks import data
from lpgraph.server.fetch import cache_folder
from lpgraph.server.local import LocalServer

GDS_PARTS = ("proc", "alpha-proc", "opengds-extension", "open-model-catalog", "open-write-services")
SERVER = LocalServer(
    Path(os.environ.get("LPGRAPH_BENCHMARK_HOME") or cache_folder() / "benchmarks"),
    plugins=[f"org.neo4j.gds:{part}:2.13.9" for part in GDS_PARTS],
    settings={
        "dbms.security.procedures.allowlist": "apoc.custom.*,custom.*,gds.*",
        "dbms.security.procedures.unrestricted": "apoc.custom.*,gds.*",
    },
)


@cache
def address():
    return SERVER.start()


def connect(to):
    return neo4j.GraphDatabase.driver(to.uri, auth=to.auth, notifications_min_severity="OFF")


@cache
def driver():
    return connect(address())


@cache
def database():
    return lpgraph.connect(address().uri, auth=address().auth, database=address().database)


def run(query, /, timeout=600, **parameters):
    """A peer's query, in one round trip."""
    with driver().session(database=address().database) as session:
        return list(session.run(neo4j.Query(query, timeout=timeout), parameters))


def network(name, **read_options):
    """The data set as a `Network` with a label and a type of its own, loaded on first use."""
    saved = "_".join(
        [name.replace("-", "_").lower(), *sorted(option for option, value in read_options.items() if value)]
    )
    try:
        return database().network(saved)
    except lpgraph.LpgraphError:
        return database().load(data.links(name), name=saved, **read_options)


def close(*, keep_running):
    """Stop the server, if this run used it."""
    if address.cache_info().currsize:
        driver().close()
        database().close()
        if not keep_running:
            SERVER.stop()
