"""The networks that a database has saved by name."""

import re

from lpgraph.core.errors import InputError, LpgraphError, unknown
from lpgraph.store.connection import Connection, Execute
from lpgraph.store.definition import Definition
from lpgraph.store.migrate import is_set_up, prepare
from lpgraph.store.queries import render
from lpgraph.store.verify import verify

__all__ = ["check_name", "definitions", "fetch", "refuse_input_type", "remove", "save", "verify"]


def check_name(name: str, kind: str = "network") -> str:
    if not isinstance(name, str) or not re.fullmatch(r"[a-z][a-z0-9_]{1,99}", name):
        raise InputError(
            f"{name!r} cannot name a {kind}; use 2 to 100 lower-case letters, digits and underscores, "
            "starting with a letter"
        )
    return name


def definitions(connection: Connection) -> dict[str, Definition]:
    """Every saved network, in name order."""
    rows = connection.read(render("store/catalog/networks")) if is_set_up(connection) else []
    return {row["name"]: Definition.from_json(row["definition"]) for row in rows}


def fetch(connection: Connection, name: str) -> Definition:
    rows = connection.read(render("store/catalog/networks")) if is_set_up(connection) else []
    for row in rows:
        if row["name"] == name and row["loading"]:
            raise LpgraphError(
                f"the data of {name!r} is being replaced; wait, or load it again if that was stopped"
            )
        if row["name"] == name:
            return Definition.from_json(row["definition"])
    if not rows:
        raise InputError(
            f"unknown network {name!r}; {connection.address} has none yet, so define or load one"
        )
    raise unknown("network", name, [row["name"] for row in rows])


def save(connection: Connection, name: str, definition: Definition, replace: bool = False) -> bool:
    """Save a verified definition, and say whether that changed anything."""
    check_name(name)
    prepare(connection)
    if definitions(connection).get(name) == definition:
        return False
    connection.transact(lambda execute: put(execute, name, definition, replace))
    return True


def put(execute: Execute, name: str, definition: Definition, replace: bool) -> None:
    """`save`, inside a transaction."""
    refuse_output_types(execute, definition)
    ((before,),) = execute(render("store/catalog/save"), {"name": name, "definition": definition.to_json()})
    if before is not None and not replace:
        refuse_other_definition(name, Definition.from_json(before), definition)


def remove(connection: Connection, name: str) -> None:
    """Remove a saved definition, and nothing else."""
    saved = definitions(connection)
    if name not in saved:
        raise unknown("network", name, saved)
    prepare(connection)
    connection.write(render("store/catalog/remove"), {"name": name})


def refuse_other_definition(name: str, saved: Definition, definition: Definition) -> None:
    if saved != definition:
        old, new = saved.to_dict(), definition.to_dict()
        changed = ", ".join(field for field in old | new if repr(old.get(field)) != repr(new.get(field)))
        raise InputError(f"{name!r} is already defined, with another {changed}; use replace to change it")


def refuse_output_types(execute: Execute, definition: Definition) -> None:
    """Refuse a network that would read what a job writes, since predictions are never evidence."""
    for row in execute(render("store/catalog/writers"), {"types": definition.input_types}):
        raise InputError(
            f"job {row['job']!r} writes {row['type']!r}, so a network cannot read that type; "
            "use another, or clear the job"
        )


def refuse_input_type(connection: Connection, into: str, definition: Definition) -> None:
    """Refuse to write predictions as a type that this network, or any saved one, reads."""
    saved = {f"network {name!r}": other for name, other in definitions(connection).items()}
    for reader, other in {"this network": definition, **saved}.items():
        if into in other.input_types:
            raise InputError(
                f"{reader} reads {into!r}, so predictions cannot have that type; choose another into"
            )
