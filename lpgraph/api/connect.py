"""Which server to use, and the shared connection behind `lpgraph.predict`."""

import atexit
import os
import threading
import time
from functools import cached_property
from typing import Any

import pandas as pd

from lpgraph.api.bound import REREAD_SECONDS
from lpgraph.api.database import Database
from lpgraph.api.network import Network
from lpgraph.api.verbs import Nodes
from lpgraph.core.errors import InputError, ServerError
from lpgraph.store.connection import Connection, Driver
from lpgraph.store.failures import UnreachableError
lazy from lpgraph.server.local import LocalServer

_VARIABLES = ("NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE", "LPGRAPH_HOME")


def connect(uri: str | Driver | None = None, *, auth: Any = None, database: str | None = None) -> Database:
    """Connect to Neo4j.

    Parameters
    ----------
    uri
        The server's URI, or the application's own driver. By default `NEO4J_URI`, else lpgraph's local
        server, which is started if it is stopped and created by the first `load`.
    auth
        (user, password), or any of the driver's kinds. By default `NEO4J_USERNAME` and `NEO4J_PASSWORD`,
        unless `NEO4J_URI` names another server.
    database
        By default `NEO4J_DATABASE`, else the server's default.
    """
    environment = os.environ
    if isinstance(uri, Driver):
        return Database(Connection.borrow(uri, database))
    if uri is not None and not isinstance(uri, str):
        raise InputError(f"connect takes a URI or a synchronous neo4j driver, not a {type(uri).__name__}")
    named = environment.get("NEO4J_URI")
    if not (uri := uri or named):
        return _LocalDatabase()
    if uri == (named or uri):  # the password of one server is never sent to another
        database = database or environment.get("NEO4J_DATABASE") or None
        if auth is None and (password := environment.get("NEO4J_PASSWORD")):
            auth = (environment.get("NEO4J_USERNAME") or "neo4j", password)
    return Database(Connection.open(uri, auth, database))


class _LocalDatabase(Database):
    """The local server, started on first use. Only `load` creates it, so a forgotten variable is an error."""

    def __init__(self) -> None:
        self._may_create = False

    @cached_property
    def _connection(self) -> Connection:  # type: ignore[override]
        server = LocalServer()
        if not (self._may_create or server.exists()):
            raise ServerError(
                "NEO4J_URI is not set, and there is no local server; "
                "set it, or create one with `lpgraph load` or `lpgraph server start`"
            )
        address = server.start()
        return Connection.open(address.uri, address.auth, address.database)

    def _before_load(self) -> None:
        self._may_create = True

    def close(self) -> None:
        if "_connection" in vars(self):
            super().close()


class _Shared:
    """One connection per process and server, and the networks asked for on it."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.databases: dict[tuple[str | None, ...], Database] = {}
        self.networks: dict[tuple[str | None, ...], tuple[Network, float]] = {}

    def network(self, name: str | None) -> Network:
        server = tuple(map(os.environ.get, _VARIABLES))
        wanted = (name or os.environ.get("LPGRAPH_NETWORK"), *server)
        network, read_at = self.networks.get(wanted, (None, 0.0))
        # Which network is the only one can change too, so the choice is made again, not just the definition.
        if network is None or time.monotonic() - read_at > REREAD_SECONDS:
            with self.lock:
                if server not in self.databases:
                    self.databases[server] = connect()
                network = self.databases[server].network(name)
                self.networks[wanted] = network, time.monotonic()
        return network

    def close(self) -> None:
        with self.lock:
            self.networks.clear()
            while self.databases:
                self.databases.popitem()[1].close()


_shared = _Shared()
atexit.register(_shared.close)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_shared.__init__)  # type: ignore[misc]  # a driver does not survive a fork


def predict(nodes: Nodes | None, *, network: str | None = None, **options: Any) -> pd.DataFrame:
    """Suggest new links from live data, on a shared, thread-safe connection to the default server.

    Parameters
    ----------
    nodes
        One key or several.
    network
        The name of a saved network. By default `LPGRAPH_NETWORK`, else the only one.
    **options
        The options of `Network.predict`.
    """
    try:
        return _shared.network(network).predict(nodes, **options)
    except UnreachableError:
        if os.environ.get("NEO4J_URI"):
            raise
    _shared.close()  # the local server has been stopped since, and a new connection starts it
    return _shared.network(network).predict(nodes, **options)
