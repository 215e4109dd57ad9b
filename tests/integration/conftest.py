"""A throwaway Neo4j: in a container where a Docker engine answers, else the local server.

LPGRAPH_TEST_NEO4J selects the release. LPGRAPH_TEST_HOME names a folder in which a local server is kept
running between test runs; the tests empty that server.
"""

import os
import secrets
import time
from contextlib import contextmanager
from pathlib import Path

import docker
import neo4j
import pytest

import lpgraph
from lpgraph.server.configure import APOC_SETTINGS, LIGHT_JVM, LOOPBACK, LTS, RELEASES
from lpgraph.server.local import Address, LocalServer
from lpgraph.store.queries import quote

KEPT_HOME = os.environ.get("LPGRAPH_TEST_HOME")


@pytest.fixture(scope="session")
def release():
    return RELEASES[os.environ.get("LPGRAPH_TEST_NEO4J", LTS.version)]


@pytest.fixture(scope="session")
def address(release, tmp_path_factory):
    if not KEPT_HOME and docker_answers():
        with container(release) as address:
            yield address
        return
    server = light_server(Path(KEPT_HOME or tmp_path_factory.mktemp("neo4j")), release)
    try:
        yield server.start()
    finally:
        if not KEPT_HOME:
            server.stop()


@pytest.fixture(scope="session")
def driver(address):
    with neo4j.GraphDatabase.driver(
        address.uri, auth=address.auth, notifications_min_severity="OFF"
    ) as driver:
        yield driver


@pytest.fixture(scope="session")
def run(driver, address):
    """Run Cypher in a transaction of its own, and give the rows as dicts."""

    def run(query, /, **parameters):
        with driver.session(database=address.database) as session:
            return session.run(query, parameters).data()

    return run


@pytest.fixture(scope="session")
def wipe(run, driver, address, release):
    """A function that removes all data, schema and custom procedures."""

    def wipe():
        run("MATCH ()-[link]->() CALL (link) { DELETE link } IN TRANSACTIONS OF 20000 ROWS")
        run("MATCH (node) CALL (node) { DETACH DELETE node } IN TRANSACTIONS OF 20000 ROWS")
        for row in run("SHOW CONSTRAINTS YIELD name"):
            run(f"DROP CONSTRAINT {quote(row['name'])}")
        for row in run("SHOW INDEXES YIELD name, type WHERE type <> 'LOOKUP'"):
            run(f"DROP INDEX {quote(row['name'])}")
        drop = "CALL apoc.custom.dropAll($name)"
        if release.apoc and driver.execute_query(drop, name=address.database, database_="system").records:
            # APOC's next refresh leaves stubs that fail, which SHOW PROCEDURES lists until a restart.
            time.sleep(1.5)

    return wipe


@pytest.fixture
def empty(wipe, address, monkeypatch):
    """An emptied server, which the NEO4J_* variables name, for `lpgraph.predict` and the command."""
    wipe()
    for name, value in address.environment().items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def db(empty):
    with lpgraph.connect() as db:
        yield db


@pytest.fixture(scope="session")
def apoc(release):
    """For tests of stored procedures."""
    if not release.apoc:
        pytest.skip(f"Neo4j {release.version} runs without APOC here")


@pytest.fixture(scope="module")
def private_server(release, tmp_path_factory):
    """A function from settings to a new `LocalServer`, not yet started, that a test may stop or kill."""
    servers = []

    def private_server(settings=None):
        servers.append(light_server(tmp_path_factory.mktemp("neo4j"), release, settings))
        return servers[-1]

    yield private_server
    for server in servers:
        server.stop()


def light_server(home, release, settings=None):
    settings = {"server.memory.pagecache.size": "256m", **(settings or {})}
    return LocalServer(home, release=release, jvm=LIGHT_JVM, settings=settings)


def docker_answers():
    try:
        return docker.from_env(timeout=5).ping()
    except docker.errors.DockerException, OSError:
        return False


@contextmanager
def container(release):
    from testcontainers.community.neo4j import Neo4jContainer
    from testcontainers.core.config import testcontainers_config

    testcontainers_config.ryuk_disabled = True  # Its container would listen on every interface.
    password = secrets.token_hex(16)
    server = Neo4jContainer(f"neo4j:{release.version}-community", username="neo4j", password=password)
    server.ports = {"7687/tcp": (LOOPBACK, None)}
    for setting, value in (release.settings | APOC_SETTINGS).items():
        server.with_env("NEO4J_" + setting.replace("_", "__").replace(".", "_"), value)
    if release.apoc:
        server.with_env("NEO4J_PLUGINS", '["apoc-extended"]')
    with server:
        yield Address(server.get_connection_url(), "neo4j", password, "neo4j")
