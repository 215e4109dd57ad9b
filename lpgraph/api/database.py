"""A Neo4j database and the networks in it."""

import logging
import os
from collections.abc import Mapping, Sequence
from typing import Any, Self

import pandas as pd

from lpgraph.api.network import Network
from lpgraph.api.operating import Operating
from lpgraph.core.errors import InputError
from lpgraph.core.times import Duration, Moment
from lpgraph.store.connection import Connection
from lpgraph.store.definition import Definition
from lpgraph.store.migrate import migrate
lazy from lpgraph.files.read import read_dataset
lazy from lpgraph.jobs.clear import forget_jobs
lazy from lpgraph.store import catalog, procedures
lazy from lpgraph.store.load import load

DEMO_NETWORK = "demo"

log = logging.getLogger(__name__)


class Database(Operating):
    """A connection to one database, from `lpgraph.connect`. It is thread-safe, and a context manager."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Database at {self.address}>"

    @property
    def address(self) -> str:
        """The server's URI."""
        return self._connection.address

    def close(self) -> None:
        """Close the connection. A driver that was passed to `connect` stays open."""
        self._connection.close()

    def define(
        self,
        name: str,
        *,
        label: str,
        relationship: str | Sequence[str],
        key: str = "id",
        directed: bool = False,
        target_label: str | None = None,
        target_key: str | None = None,
        through: str | None = None,
        weight: str | None = None,
        time: str | None = None,
        half_life: Duration | None = None,
        as_of: Moment | None = None,
        where: Mapping[str, Any] | None = None,
        link_where: Mapping[str, Any] | None = None,
        candidate_where: Mapping[str, Any] | None = None,
        within: str | None = None,
        exclude_types: Sequence[str] = (),
        allow_missing: Sequence[str] = (),
        replace: bool = False,
    ) -> Network:
        """Say which part of the database is a network, and save that under a name.

        Parameters
        ----------
        name
            Lower-case letters, digits and underscores.
        label
            The label of the nodes.
        relationship
            The relationship types that are links.
        key
            The property that identifies a node: all integers or all strings.
        directed
            Whether a->b leaves b->a open, so that following back can be suggested.
        target_label
            The second side of a network such as users and items. Only its nodes are suggested.
        target_key
            The key of the second side. By default, key.
        through
            A label such as Paper: two nodes are linked if both have the relationship with one such node.
        weight
            The relationship property that weighted methods use.
        time
            The relationship property that says when a link was made.
        half_life
            The age at which a link weighs half, such as "30d".
        as_of
            The moment from which ages count; later links are left out. By default, now.
        where
            The values that a node's properties must have, as in {"deleted": [None, False]}.
        link_where
            The same for relationships. One that fails is no evidence, and its pair is never suggested.
        candidate_where
            The same for suggested nodes. One that fails is still evidence.
        within
            A node property, such as a tenant, whose value a suggestion must share with its source.
        exclude_types
            Relationship types, such as BLOCKS, whose pairs are never suggested.
        allow_missing
            The types and properties above that do not exist yet, and are no misspelling.
        replace
            Replace another definition of this name.
        """
        fields = {
            field: value for field, value in locals().items() if field not in ("self", "name", "replace")
        }
        catalog.check_name(name)
        definition = Definition.of(**fields)
        saved = catalog.definitions(self._connection).get(name)
        if saved != definition and saved is not None and replace:
            procedures.redefine(self._connection, name, self._verified(definition))
        elif saved != definition:
            catalog.save(self._connection, name, self._verified(definition))
        return Network(self._connection, name, definition)

    def select(self, **definition: Any) -> Network:
        """A network that is not saved, with the fields of `define`. Its reading verbs write nothing."""
        return Network(self._connection, None, self._verified(Definition.of(**definition)))

    def network(self, name: str | None = None) -> Network:
        """A saved network: this one, else `LPGRAPH_NETWORK`, else the only one."""
        name = name or os.environ.get("LPGRAPH_NETWORK") or self._only_network()
        return Network(self._connection, name, catalog.fetch(self._connection, name))

    def networks(self) -> pd.DataFrame:
        """List the saved networks."""
        saved = catalog.definitions(self._connection)
        rows = [{"name": name, "kind": each.kind, **each.to_dict()} for name, each in saved.items()]
        return pd.DataFrame(rows, columns=None if rows else ["name", "kind", "label", "relationship", "key"])

    def load(
        self,
        data: Any,
        *,
        name: str,
        label: str | None = None,
        relationship: str | None = None,
        target_label: str | None = None,
        replace: bool = False,
        **options: Any,
    ) -> Network:
        """Store a file or an object in the database, and define it as a network.

        Parameters
        ----------
        data
            A file, a DataFrame, a list of pairs, a networkx graph or a scipy matrix.
        name
            The name of the network.
        label
            The label of its nodes. By default the name: People for people.
        relationship
            The type of its links. By default the name: PEOPLE_LINK for people.
        target_label
            The label of the second side, if the data has one.
        replace
            Replace other data that was loaded under this name.
        **options
            How to read the data, as for `lpgraph.read`.
        """
        catalog.check_name(name)
        names = {"label": label, "relationship": relationship, "target_label": target_label}
        dataset = read_dataset(data, **options)
        self._before_load()
        definition = load(self._connection, dataset, name=name, replace=replace, **names)
        if replace:
            procedures.refresh(self._connection, name)
        return Network(self._connection, name, definition)

    def forget(self, name: str) -> None:
        """Remove a network's definition, jobs, predictions and procedures. Its nodes and links stay.

        Parameters
        ----------
        name
            The name of the network.
        """
        forget_jobs(self._connection, name)
        procedures.uninstall(self._connection, name)
        catalog.remove(self._connection, name)

    def migrate(self) -> list[str]:
        """Bring lpgraph's own schema up to date, and name the migrations that were applied."""
        return migrate(self._connection)

    def _before_load(self) -> None:
        """Called once the data has been read. The local server may then be created."""

    def _verified(self, definition: Definition) -> Definition:
        for hint in catalog.verify(self._connection, definition):
            log.warning(hint)
        return definition

    def _only_network(self) -> str:
        saved = list(catalog.definitions(self._connection))
        names = [name for name in saved if name != DEMO_NETWORK] or saved
        if not names:
            raise InputError(f"{self.address} has no network yet; define or load one")
        if len(names) > 1:
            raise InputError(
                f"there are several networks ({', '.join(names)}); name one, or set LPGRAPH_NETWORK"
            )
        return names[0]
