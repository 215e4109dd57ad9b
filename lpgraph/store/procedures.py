"""A network's stored procedures, `custom.<network>.<method>`, which APOC Extended keeps.

A procedure's description marks it as lpgraph's and holds its method, so there is no other record.
"""

import itertools
import logging
import re
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from secrets import token_hex
from typing import NamedTuple

from lpgraph.core.errors import InputError, LpgraphError, ServerError
from lpgraph.scoring.method import all_methods
from lpgraph.scoring.parameters import REQUIRED
from lpgraph.scoring.spec import Spec
from lpgraph.store import catalog
from lpgraph.store.connection import Connection
from lpgraph.store.definition import Definition
from lpgraph.store.live.query import Query, refusal_in
from lpgraph.store.migrate import lock
from lpgraph.store.queries import render

SIGNATURE = (
    "(source::ANY, top_k=10.0::FLOAT, options={}::MAP) :: "
    "(node::NODE, target::ANY, score::FLOAT, rank::INTEGER)"
)
# APOC looks for changes every 60 s, unless apoc.custom.procedures.refresh says otherwise.
WAIT_SECONDS = 90.0

_DESCRIPTION = re.compile(r"Suggests links by (?P<method>.*) \(lpgraph, (?P<database>\S+), \w+\)", re.DOTALL)
_NAMED = re.compile(r"\s*(\w+)\s*=(.*)", re.DOTALL)

log = logging.getLogger(__name__)


class Procedure(NamedTuple):
    description: str
    statement: str


def install(connection: Connection, network: str, methods: Iterable[str] | None) -> dict[str, Spec]:
    """Add or replace the procedures of these methods, or of all that suit the network, and name them."""
    procedures = _Procedures(connection, network)
    procedures.require_apoc()
    with lock(connection, "procedures"):
        definition = catalog.fetch(connection, network)
        specs = (
            dict(map(_named, methods)) if methods is not None else suitable(definition) | procedures.specs()
        )
        procedures.change(_queries(definition, specs))
    return {procedures.prefix + name: spec for name, spec in specs.items()}


def redefine(connection: Connection, network: str, definition: Definition) -> None:
    """Replace a saved definition and its procedures, or neither."""
    old = catalog.definitions(connection).get(network)
    catalog.save(connection, network, definition, replace=True)
    try:
        refresh(connection, network)
    except BaseException:
        if old is not None:
            catalog.save(connection, network, old, replace=True)
        raise


def refresh(connection: Connection, network: str) -> None:
    """Bring the network's procedures, if it has any, into step with its saved definition."""
    procedures = _Procedures(connection, network)
    if not procedures.specs():
        return
    with lock(connection, "procedures"):
        definition, specs = catalog.fetch(connection, network), procedures.specs()
        unsuited = [name for name, spec in specs.items() if definition.kind not in spec.kinds]
        procedures.change(_queries(definition, specs) | dict.fromkeys(unsuited))
    if unsuited:
        log.warning("removed the procedures that do not suit the new definition: %s", ", ".join(unsuited))


def uninstall(connection: Connection, network: str) -> None:
    """Remove the procedures that lpgraph installed for a network."""
    procedures = _Procedures(connection, network)
    if installed := procedures.methods():
        procedures.change(dict.fromkeys(installed))


class _Procedures:
    """Those of one network. Names are without the `prefix`."""

    def __init__(self, connection: Connection, network: str) -> None:
        self.connection, self.system = connection, connection.on("system")
        self.network, self.prefix = network, f"custom.{network}."
        ((self.database,),) = connection.read(render("store/procedures/database"))

    def require_apoc(self) -> None:
        if "apoc.custom.list" not in self._visible():
            raise ServerError(
                f"Neo4j at {self.connection.address} cannot store procedures: add the APOC Extended plugin "
                "and allow apoc.custom.* and custom.*; or use `cypher` or `write`, which need no plugin"
            )

    def methods(self) -> dict[str, str]:
        """The method of each procedure that lpgraph installed."""
        # A dropped procedure stays visible until a restart, but not every account may ask what is registered.
        if not any(map(self._method, self._visible().values())):
            return {}
        found = {name: self._method(each.description) for name, each in self._registered().items()}
        return {name: method for name, method in found.items() if method}

    def specs(self) -> dict[str, Spec]:
        return {name: Spec.of(method) for name, method in self.methods().items()}

    def change(self, queries: Mapping[str, Query | None]) -> None:
        """Set these procedures, or drop those that are None, and wait. A failure puts the old ones back."""
        before = self._registered()
        self._refuse_taken(queries, before)
        wanted = {
            name: self._procedure(query, before.get(name)) if query else None
            for name, query in queries.items()
        }
        touched = []
        try:
            for name, procedure in wanted.items():
                if procedure != before.get(name):
                    touched.append(name)
                    self._set(name, procedure)
            self._wait(wanted)
        except BaseException:
            with suppress(LpgraphError):
                for name in touched:
                    self._set(name, before.get(name))
            raise

    def _refuse_taken(self, names: Iterable[str], registered: Mapping[str, Procedure]) -> None:
        visible = self._visible()
        for name in names:
            in_any_database = _DESCRIPTION.fullmatch(visible.get(name) or "")
            holder = registered[name].description if name in registered else in_any_database and visible[name]
            if holder is not None and not self._method(holder):
                raise InputError(
                    f"{self.prefix}{name} exists, and lpgraph did not install it for this database; "
                    "drop it, or install the method under another name, as in 'other=jaccard'"
                )

    def _procedure(self, query: Query, old: Procedure | None) -> Procedure:
        spec, statement = query.spec, query.text
        if old and (old.statement, self._method(old.description)) == (statement, str(spec)):
            return old
        # The token shows when this body has replaced the one before.
        return Procedure(f"Suggests links by {spec} (lpgraph, {self.database}, {token_hex(4)})", statement)

    def _method(self, description: str | None) -> str | None:
        # Procedures' names are shared by all databases of a server.
        match = _DESCRIPTION.fullmatch(description or "")
        return match["method"] if match and match["database"] == self.database else None

    def _visible(self) -> dict[str, str]:
        rows = self.connection.read(render("store/procedures/visible"), {"prefix": self.prefix})
        return {row["name"].removeprefix(self.prefix): row["description"] for row in rows}

    def _registered(self) -> dict[str, Procedure]:
        rows = self.system.write(render("store/procedures/registered"), {"database": self.database})
        return {
            row["name"].removeprefix(f"{self.network}."): Procedure(row["description"], row["statement"])
            for row in rows
            if row["type"] == "procedure" and row["name"].startswith(f"{self.network}.")
        }

    def _set(self, name: str, procedure: Procedure | None) -> None:
        values = {"name": f"{self.network}.{name}", "database": self.database}
        if procedure is None:
            self.system.write(render("store/procedures/drop"), values)
        else:
            values |= {"signature": values["name"] + SIGNATURE, **procedure._asdict()}
            self.system.write(render("store/procedures/install"), values)

    def _answers(self, name: str) -> bool:
        try:
            self.connection.read(render("store/procedures/probe", network=self.network, name=name))
        except ServerError as error:
            return refusal_in(error) is not None
        return True

    def _wait(self, wanted: Mapping[str, Procedure | None]) -> None:
        deadline = time.monotonic() + WAIT_SECONDS
        for attempt in itertools.count(1):
            visible = self._visible()
            late = [
                name
                for name, each in wanted.items()
                if (visible.get(name) != each.description if each else self._answers(name))
            ]
            if not late:
                return
            if time.monotonic() > deadline:
                raise ServerError(
                    f"the procedures did not change within {WAIT_SECONDS:g} s, so the old ones stay; lower "
                    "apoc.custom.procedures.refresh in apoc.conf, and allow custom.* in Neo4j's settings"
                )
            if attempt % 50 == 0:  # in case the change fell inside a refresh, and was passed over
                self._set(late[0], wanted[late[0]])
            time.sleep(0.1)


def _queries(definition: Definition, specs: Mapping[str, Spec]) -> dict[str, Query | None]:
    return {
        name: Query.of(definition, spec, "procedure", "exclude", "min_score") for name, spec in specs.items()
    }


def _named(method: str) -> tuple[str, Spec]:
    """From a method string, which may start with `name=`."""
    match = _NAMED.fullmatch(method) if isinstance(method, str) else None
    spec = Spec.of(match[2].strip() if match else method)
    return catalog.check_name(match[1] if match else spec.name, "procedure"), spec


def suitable(definition: Definition) -> dict[str, Spec]:
    """Every method that has a Cypher form at its defaults, and runs on this kind of network."""
    specs = (
        Spec(name)
        for name, method in all_methods().items()
        if "cypher" in method.engines
        and all(each.default is not REQUIRED for each in method.parameters.values())
    )
    return {spec.name: spec for spec in specs if spec.cypher is not None and definition.kind in spec.kinds}
