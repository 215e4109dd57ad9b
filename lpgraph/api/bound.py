"""A definition tied to a connection."""

import time

from lpgraph.store import catalog
from lpgraph.store.connection import Connection
from lpgraph.store.definition import Definition

REREAD_SECONDS = 1.0


class Bound:
    """What every part of a `Network` needs. `name` is None if the definition is not saved."""

    def __init__(self, connection: Connection, name: str | None, definition: Definition) -> None:
        self._connection, self.name = connection, name
        self._definition, self._read_at = definition, time.monotonic()

    @property
    def definition(self) -> Definition:
        """The definition as it is now: a saved one is read again at most once a second."""
        if self.name is not None and time.monotonic() - self._read_at > REREAD_SECONDS:
            self._definition, self._read_at = catalog.fetch(self._connection, self.name), time.monotonic()
        return self._definition
