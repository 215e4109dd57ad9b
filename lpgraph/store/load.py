"""Stores a dataset in the database, as a saved network."""

from contextlib import suppress
from dataclasses import dataclass

from lpgraph.core.dataset import Dataset
from lpgraph.core.errors import InputError, LpgraphError
from lpgraph.store import catalog
from lpgraph.store.connection import Connection, Execute
from lpgraph.store.definition import Definition
from lpgraph.store.load_receipt import refuse_additions, save_receipt
from lpgraph.store.load_rows import KEY, Rows
from lpgraph.store.load_staging import count_nodes, refuse_incomplete, settle, stage, swap
from lpgraph.store.migrate import lock, prepare
from lpgraph.store.queries import render
from lpgraph.store.verify import has_index


@dataclass(frozen=True)
class Loaded:
    """What a load stored: the definition that it gave the data, and the data's fingerprint."""

    definition: Definition
    fingerprint: str


def load(
    connection: Connection,
    dataset: Dataset,
    *,
    name: str,
    label: str | None = None,
    relationship: str | None = None,
    target_label: str | None = None,
    replace: bool = False,
) -> Definition:
    """Store the data and save its network. Loads into one database take turns."""
    catalog.check_name(name)
    definition = _definition(dataset, name, label, relationship, target_label)
    rows = Rows.of(dataset)
    prepare(connection)
    with lock(connection, "load"):
        settle(connection)
        try:
            saved = _load(connection, name, Loaded(definition, rows.fingerprint(definition)), rows, replace)
        except BaseException:
            # If the server is out of reach, the next load does this.
            with suppress(LpgraphError):
                settle(connection)
            raise
        settle(connection)
    return saved


def _definition(
    dataset: Dataset, name: str, label: str | None, relationship: str | None, target_label: str | None
) -> Definition:
    if target_label is not None and dataset.kind != "two_sided":
        raise InputError("target_label is for two-sided data; add two_sided, or leave it out")
    label = "".join(word.capitalize() for word in name.split("_")) if label is None else label
    definition = Definition.of(
        label=label,
        relationship=f"{name.upper()}_LINK" if relationship is None else [relationship],
        key=KEY,
        directed=dataset.kind == "directed",
        target_label=(target_label or f"{label}Target") if dataset.kind == "two_sided" else None,
        **{column: column for column in ("weight", "time") if column in dataset.links},
    )
    if any(each.startswith("_Lpgraph") for each in definition.labels):
        raise InputError("labels that start with _Lpgraph are lpgraph's own; choose another")
    return definition


def _load(connection: Connection, name: str, new: Loaded, rows: Rows, replace: bool) -> Definition:
    loads = {
        row["name"]: Loaded(Definition.from_json(row["definition"]), row["fingerprint"])
        for row in connection.read(render("store/load/records"))
    }
    old = loads.pop(name, None)
    definition = _to_save(connection, name, old, new, replace)
    if old and not any(count_nodes(connection, label) for label in old.definition.labels):
        old = None
    _refuse_taken_labels(connection, new, old, loads)
    catalog.refuse_output_types(connection.read, definition)
    if old and old != new and not replace:
        raise InputError(
            f"{name!r} already holds other data; use replace to change it, or choose another name"
        )
    gone = refuse_additions(connection, old.definition, old.fingerprint) if old and replace else 0
    if old == new and not gone:
        catalog.save(connection, name, definition, replace=True)
        return definition

    stage(connection, rows, new.definition.relationship[0])
    save_receipt(connection, new.fingerprint, rows.marks)
    for label in new.definition.labels:
        if not has_index(connection, label, KEY):
            connection.write(render("store/load/constrain", label=label, key=KEY))
    # Staging takes time, and the application has been running.
    _refuse_taken_labels(connection, new, old, loads)
    if old:
        refuse_additions(connection, old.definition, old.fingerprint)

    def begin(execute: Execute) -> None:
        refuse_incomplete(execute, rows)
        catalog.put(execute, name, definition, replace)
        record = {"name": name, "definition": new.definition.to_json(), "fingerprint": new.fingerprint}
        execute(render("store/load/begin_swap"), record | {"retiring": old.definition.labels if old else []})

    swap(connection, begin)
    return definition


def _to_save(connection: Connection, name: str, old: Loaded | None, new: Loaded, replace: bool) -> Definition:
    """The data's own definition, with what the user has since changed in it, such as an excluded type."""
    saved = catalog.definitions(connection).get(name)
    if saved is None:
        return new.definition
    if old and saved.labels == old.definition.labels:
        before, after, fields = old.definition.to_dict(), new.definition.to_dict(), saved.to_dict()
        fields |= {
            field: after.get(field) for field in before | after if before.get(field) != after.get(field)
        }
        return Definition.of(**fields)
    if not replace:
        catalog.refuse_other_definition(name, saved, new.definition)
    return new.definition


def _refuse_taken_labels(
    connection: Connection, new: Loaded, old: Loaded | None, others: dict[str, Loaded]
) -> None:
    for label in new.definition.labels:
        if (old is None or label not in old.definition.labels) and count_nodes(connection, label):
            owners = [name for name, other in others.items() if label in other.definition.labels]
            whose = f"the nodes of {owners[0]!r}" if owners else "nodes that lpgraph did not load"
            raise InputError(
                f"the label {label!r} holds {whose}; choose another label, or use define for them"
            )
