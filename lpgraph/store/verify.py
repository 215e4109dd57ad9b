"""Checks a definition's names against the database, so that a misspelt one is an error and not a silence."""

from collections.abc import Iterator

from lpgraph.core.errors import InputError, ServerError, unknown
from lpgraph.store.connection import Connection
from lpgraph.store.definition import Definition
from lpgraph.store.failures import TransientError
from lpgraph.store.queries import render

_NOT_YET = "(if it does not exist yet, name it in allow_missing)"
_BOTH_SIDES = "(where tests both sides; add None to its values to keep nodes without the property)"


def verify(connection: Connection, definition: Definition) -> list[str]:
    """Raise for a name that the database does not have. Gives a hint for each key that has no index."""
    for fault in name_faults(connection, definition):
        raise fault
    return index_hints(connection, definition)


def name_faults(connection: Connection, definition: Definition) -> Iterator[InputError]:
    ((labels, types),) = connection.read(render("store/verify/names"))
    used = [*definition.labels, *filter(None, [definition.through])]
    absent = [
        _absent(kind, name, known, optional=name in definition.exclude_types)
        for kind, names, known in (
            ("label", used, labels),
            ("relationship type", definition.input_types, types),
        )
        for name in names
        if name not in known and name not in definition.allow_missing
    ]
    if absent:
        yield from absent
        return
    if len(used) == 2 and connection.read(render("store/verify/both_labels", label=used[0], other=used[1])):
        yield InputError(f"a node is both {used[0]!r} and {used[1]!r}; choose labels that no node shares")
    for name in definition.input_types:
        other = used[-1] if name in definition.relationship else definition.labels[-1]
        directed = definition.directed and name in definition.relationship
        joins = render(
            "store/verify/joins", label=definition.label, type=name, other=other, directed=directed
        )
        if name not in definition.allow_missing and not connection.read(joins):
            yield _never_joins(connection, definition, name, other)
    yield from _property_faults(connection, definition, labels)


def index_hints(connection: Connection, definition: Definition) -> list[str]:
    return [
        f"{key!r} of {label!r} has no index, so every look-up reads all its nodes; "
        f"run: {render('store/verify/create_index', label=label, key=key)}"
        for label, key in zip(definition.labels, definition.keys, strict=True)
        if has_index(connection, label, key) is False
    ]


def has_index(connection: Connection, label: str, key: str) -> bool | None:
    """None if this account may not list indexes."""
    try:
        return bool(connection.read(render("store/verify/indexes"), {"label": label, "key": key}))
    except TransientError:
        raise
    except ServerError:
        return None


def key_types(connection: Connection, definition: Definition) -> tuple[type, type]:
    """`int` or `str`, for sources and for targets, judged by one node of each side."""
    sides = range(len(definition.labels))
    samples = [connection.read(render("store/verify/a_key", network=definition, side=side)) for side in sides]
    types = [int if rows and isinstance(rows[0]["key"], int) else str for rows in samples]
    return types[0], types[-1]


def absent_property(
    connection: Connection, name: str, labels: tuple[str, ...] = (), types: tuple[str, ...] = ()
) -> InputError | None:
    """The error, unless some node of `labels`, or else some relationship of `types`, has the property."""
    others: set[str] = set()
    for label in labels or (None,):
        (row,) = connection.read(render("store/verify/property", name=name, label=label, types=types))
        if row["found"]:
            return None
        others.update(row["others"])
    return unknown(f"{' or '.join(labels or types)} property", name, others)


def _property_faults(
    connection: Connection, definition: Definition, labels: list[str]
) -> Iterator[InputError]:
    sides = tuple(label for label in definition.labels if label in labels)
    for label, key in zip(definition.labels, definition.keys, strict=True):
        if label in sides and (fault := absent_property(connection, key, (label,))):
            yield InputError(f"{fault} (key names the property that identifies a node)")

    # Each property, with the labels of which one must have it. No label stands for the relationships.
    on_links = (definition.through,) if definition.through else ()
    wanted: list[tuple[str | None, tuple[str, ...]]]
    wanted = [(name, on_links) for name in (definition.weight, definition.time, *definition.link_where)]
    wanted += [(name, definition.labels[-1:]) for name in definition.candidate_where]
    wanted += [(definition.within, (label,)) for label in definition.labels]
    for name, values in definition.where.items():
        # A filter that does not accept absence would empty a side that lacks the property.
        holders = [definition.labels] if None in values else [(label,) for label in definition.labels]
        wanted += [(name, each) for each in holders]
    for property_name, holder in wanted:
        if property_name and property_name not in definition.allow_missing:
            fault = absent_property(connection, property_name, holder, definition.relationship)
            if fault:
                one_side = property_name in definition.where and holder != definition.labels
                yield InputError(f"{fault} {_BOTH_SIDES if one_side else _NOT_YET}")


def _absent(kind: str, name: str, known: list[str], *, optional: bool) -> InputError:
    fault = unknown(kind, name, known)
    return InputError(f"{fault} {_NOT_YET}") if optional else fault


def _never_joins(connection: Connection, definition: Definition, name: str, other: str) -> InputError:
    cause = f"{name!r} never joins {definition.label!r} to {other!r}"
    here = connection.read(render("store/verify/ends", type=name, label=definition.label))
    reached = sorted({label for row in here for label in row["end"]})
    if reached and name in definition.relationship:
        found = reached[0]
        if other in reached:
            return InputError(f"{name!r} points from {other!r} to {definition.label!r}; leave out directed")
        if definition.label in reached:
            return InputError(f"{cause}, but to {definition.label!r}; leave out through and target_label")
        return InputError(
            f"{cause}, but to {' and '.join(map(repr, reached))}; use through={found!r} to link those that "
            f"share one, or target_label={found!r} to suggest them"
        )
    rows = here or connection.read(render("store/verify/ends", type=name, label=None))
    joined = sorted({f"({':'.join(['', *start])}) to ({':'.join(['', *end])})" for start, end in rows})
    return InputError(f"{cause}, but {', '.join(joined[:3])}; correct the label or the type {_NOT_YET}")
