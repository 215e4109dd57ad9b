"""lpgraph's own schema, from the numbered files in migrations/."""

import functools
import hashlib
import re
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from lpgraph.core.errors import LpgraphError, ServerError
from lpgraph.store.connection import Connection
from lpgraph.store.queries import render, resource_folder


@dataclass(frozen=True)
class Migration:
    """One file. Each statement takes its own transaction, and is safe to run again."""

    version: int
    name: str
    text: str

    @classmethod
    def read(cls, path: Path) -> Migration:
        # Text mode reads CRLF as LF, so the checksum does not depend on the checkout.
        return cls(int(path.stem.partition("_")[0]), path.stem, path.read_text(encoding="utf-8"))

    @property
    def checksum(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()

    @property
    def statements(self) -> list[str]:
        code = re.sub(r"^\s*//.*$", "", self.text, flags=re.MULTILINE)
        return [part.strip() for part in re.split(r";\s*$", code, flags=re.MULTILINE) if part.strip()]


@functools.cache
def migrations() -> tuple[Migration, ...]:
    return tuple(map(Migration.read, sorted(resource_folder("migrations").glob("[0-9]*.cypher"))))


def is_set_up(connection: Connection) -> bool:
    """For reading verbs: whether the database has any lpgraph state. That of a newer lpgraph is refused."""
    return bool(_applied(connection))


def prepare(connection: Connection) -> None:
    """For writing verbs: set up a database that has no lpgraph state, but never upgrade one."""
    pending = _pending(connection)
    if len(pending) == len(migrations()):
        migrate(connection)
    elif pending:
        raise LpgraphError(
            f"the database at {connection.address} was set up by an older lpgraph; run `lpgraph migrate`"
        )


def migrate(connection: Connection) -> list[str]:
    """Apply the migrations that the database lacks, and give their names."""
    if not _pending(connection):
        return []
    _create_lock_constraint(connection)
    with lock(connection, "migrate"):
        pending = _pending(connection)
        for migration in pending:
            for statement in migration.statements:
                connection.write(statement)
        # Recorded together, so that an interrupted set-up is not taken for an older lpgraph's.
        rows = [{"version": each.version, "name": each.name, "checksum": each.checksum} for each in pending]
        connection.write(render("store/migrate/record"), {"migrations": rows})
    return [migration.name for migration in pending]


def lock(connection: Connection, name: str) -> AbstractContextManager[None]:
    """Wait until no other process holds the database's lock of this name, and hold it."""
    return connection.holding(render("store/migrate/lock"), {"name": name})


def _create_lock_constraint(connection: Connection) -> None:
    statement = render("store/migrate/lock_constraint")
    try:
        connection.write(statement)
    except ServerError:
        # IF NOT EXISTS does not cover a constraint that another process is creating at this moment.
        connection.write(statement)


def _applied(connection: Connection) -> dict[int, str]:
    checksums = {row["version"]: row["checksum"] for row in connection.read(render("store/migrate/applied"))}
    newest, known = max(checksums, default=0), migrations()[-1].version
    if newest > known:
        raise LpgraphError(
            f"the database at {connection.address} was written by a newer lpgraph (schema {newest}, "
            f"and this one knows {known}); upgrade lpgraph"
        )
    return checksums


def _pending(connection: Connection) -> list[Migration]:
    checksums = _applied(connection)
    for migration in migrations():
        if checksums.get(migration.version, migration.checksum) != migration.checksum:
            raise LpgraphError(
                f"migration {migration.name} was edited after it was applied, so its checksum differs; "
                "restore the file, and put the change in a new one"
            )
    return [migration for migration in migrations() if migration.version not in checksums]
