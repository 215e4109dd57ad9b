"""A thread-safe connection to one Neo4j database."""

import logging
import random
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, Protocol

import neo4j
from neo4j.exceptions import ConfigurationError, IncompleteCommit

from lpgraph.core.errors import InputError
from lpgraph.store.failures import DRIVER_ERRORS, TransientError, UnreachableError, translate

Driver = neo4j.Driver
Record = neo4j.Record
Parameters = Mapping[str, Any] | None

CONNECT_SECONDS = 5.0
RETRY_PAUSES = (0.02, 0.1, 0.3, 1.0)

# Without a handler Python prints the driver's log of a lost connection, beside our error for it.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Execute(Protocol):
    """Runs a query and gives its records. `Connection.read` and `Connection.write` are such functions."""

    def __call__(self, query: str, parameters: Parameters = None, /) -> list[Record]: ...


class Connection:
    """Runs queries, retries brief failures, and raises only `LpgraphError`s."""

    def __init__(self, driver: Driver, database: str | None, address: str, *, owned: bool) -> None:
        self.driver = driver
        self.database = database
        self.address = address
        self._owned = owned

    @classmethod
    def open(cls, uri: str, auth: Any = None, database: str | None = None) -> Connection:
        """A connection with a driver of its own. The server is first contacted by the first query."""
        if "@" in uri:
            raise InputError("the URI may not hold a password; use NEO4J_USERNAME and NEO4J_PASSWORD")
        not_a_uri = InputError(f"{uri!r} is not a Neo4j URI such as 'neo4j://localhost:7687'")
        if not uri.startswith(("neo4j", "bolt")):
            raise not_a_uri
        try:
            driver = neo4j.GraphDatabase.driver(
                uri, auth=auth, connection_timeout=CONNECT_SECONDS, telemetry_disabled=True
            )
        except (ConfigurationError, ValueError) as error:
            raise not_a_uri from error
        return cls(driver, database, uri, owned=True)

    @classmethod
    def borrow(cls, driver: Driver, database: str | None = None) -> Connection:
        """A connection on the application's driver, which `close` leaves open."""
        address = getattr(driver, "initial_addresses", [getattr(driver, "address", "the driver's address")])[
            0
        ]
        return cls(driver, database, str(address), owned=False)

    def on(self, database: str) -> Connection:
        """The same server's other database, such as `system`."""
        return Connection(self.driver, database, self.address, owned=False)

    def close(self) -> None:
        if self._owned:
            self.driver.close()

    def read(self, query: str, parameters: Parameters = None, timeout: float | None = None) -> list[Record]:
        """The records of a query that writes nothing, in one round trip."""
        text = query if timeout is None else neo4j.Query(query, timeout=timeout)
        return self._attempt(neo4j.READ_ACCESS, lambda session: list(session.run(text, _plain(parameters))))

    def write(self, query: str, parameters: Parameters = None) -> list[Record]:
        """The records of a query that is a transaction of its own."""
        return self.transact(lambda execute: execute(query, parameters))

    def repeatable(self, query: str, parameters: Parameters = None) -> list[Record]:
        """A write that is safe to run twice. The server commits it, so a paused client holds no locks."""
        return self._attempt(neo4j.WRITE_ACCESS, lambda session: list(session.run(query, _plain(parameters))))

    def transact[T](self, function: Callable[[Execute], T]) -> T:
        """Call `function(execute)` in one write transaction, which any exception rolls back.

        After a transient failure it is called again, in a new transaction.
        """

        def work(session: neo4j.Session) -> T:
            with session.begin_transaction() as transaction:
                return function(lambda query, values=None: list(transaction.run(query, _plain(values))))

        return self._attempt(neo4j.WRITE_ACCESS, work)

    @contextmanager
    def holding(self, query: str, parameters: Parameters = None) -> Iterator[None]:
        """Keep the locks that a query takes, and commit nothing. They end with the block or the process."""
        with self._session(neo4j.WRITE_ACCESS) as session:
            try:
                transaction = session.begin_transaction(timeout=0)
                transaction.run(query, _plain(parameters)).consume()
            except DRIVER_ERRORS as error:
                raise translate(error, self.address) from error
            try:
                yield
            finally:
                with suppress(*DRIVER_ERRORS):
                    transaction.close()

    def _attempt[T](self, mode: str, work: Callable[[neo4j.Session], T]) -> T:
        # The driver's own retries would spend 30 s on a stopped server or a transaction that cannot fit.
        pauses = list(RETRY_PAUSES)
        while True:
            try:
                with self._session(mode) as session:
                    return work(session)
            except DRIVER_ERRORS as error:
                failure = translate(error, self.address)
                if (
                    not pauses
                    or not isinstance(failure, TransientError)
                    or isinstance(error, IncompleteCommit)
                ):
                    raise failure from error
            time.sleep(pauses.pop(0) * random.uniform(0.5, 1.5))
            if isinstance(failure, UnreachableError):
                pauses.clear()  # One more try is enough to replace a pooled connection that had died.

    def _session(self, mode: str) -> neo4j.Session:
        return self.driver.session(
            database=self.database,
            default_access_mode=mode,
            fetch_size=-1,
            bookmark_manager=self.driver.execute_query_bookmark_manager,
            notifications_min_severity="OFF",
        )


def _plain(parameters: Parameters) -> dict[str, Any]:
    return dict(parameters or {})
