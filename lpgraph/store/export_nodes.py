"""Reads a network's nodes, and numbers them in key order."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from lpgraph.core.arrays import Array, Ints, Mask
from lpgraph.core.errors import InputError
from lpgraph.core.keys import Key, Keys, Side
from lpgraph.store.connection import Connection
from lpgraph.store.definition import Definition
from lpgraph.store.pages import read_pages
from lpgraph.store.queries import render

PAGE_NODES = 100_000
# A page of ids costs a scan of the label, so large networks take larger pages rather than more.
MOST_PAGES = 16


class RepeatedKeyError(InputError):
    """Two nodes hold one key."""


def repeated_key(key: Key, definition: Definition, side: int) -> RepeatedKeyError:
    owner = _owner(definition, side)
    return RepeatedKeyError(f"several nodes have {key!r} as {owner}; merge them, or choose a unique key")


def confirming_repeats[T](read: Callable[[], T]) -> T:
    """A node that was deleted and made again during a read is seen twice, but only that once."""
    try:
        return read()
    except RepeatedKeyError:
        return read()


@dataclass(frozen=True, eq=False)
class Nodes:
    """Each array has a value per node number."""

    keys: Keys
    ids: Ints
    """Neo4j's own ids, which are good only while this export runs."""
    keyed: Mask
    candidates: Mask
    """Which pass `candidate_where`."""
    properties: dict[str, Array]
    """Objects, with None for an absent value."""

    def __len__(self) -> int:
        return len(self.ids)

    def numbers(self, ids: Ints) -> Ints:
        """The node with each id, or -1."""
        return np.asarray(self.index.get_indexer(ids), dtype=np.int32)

    @cached_property
    def index(self) -> pd.Index:
        return pd.Index(self.ids)


def read_nodes(
    connection: Connection,
    definition: Definition,
    properties: tuple[str, ...] = (),
    listed: Sequence[Ints] | None = None,
) -> Nodes:
    """All nodes of the network, or those whose ids are `listed` for each side."""
    sides: list[Side] = []
    tables: list[list[Array]] = []
    for side in range(len(definition.labels)):
        ids = None if listed is None else listed[side]
        keys, table = confirming_repeats(partial(_read_side, connection, definition, side, properties, ids))
        sides.append(Side(keys, start=sum(len(before[0]) for before in tables)))
        tables.append(table)
    ids, keyed, candidates, *values = (np.concatenate(parts) for parts in zip(*tables, strict=True))
    nodes = Nodes(
        Keys(sides[0], sides[-1]), ids, keyed, candidates, dict(zip(properties, values, strict=True))
    )
    # Builds the index's hash table now, before threads share it.
    if not nodes.index.is_unique:
        raise InputError(
            f"a node is both {' and '.join(map(repr, definition.labels))}; take one label off it"
        )
    return nodes


def column(values: Array) -> Array:
    """A property as numbers if every node has a number, else as it is."""
    kinds = set(map(type, values))
    return np.array(values.tolist()) if kinds and kinds <= {int, float} else values


def tenant_codes(values: Array) -> Ints:
    """A code for each value, equal where Cypher's `=` is true, and -1 where it never is."""

    def comparable(value: Any) -> Hashable:
        if isinstance(value, list):
            return tuple(map(comparable, value))
        return ("boolean", value) if isinstance(value, bool) else value

    return np.asarray(pd.factorize(_objects(list(map(comparable, values))))[0], dtype=np.int32)


def _read_side(
    connection: Connection,
    definition: Definition,
    side: int,
    properties: tuple[str, ...],
    listed: Ints | None,
) -> tuple[Array, list[Array]]:
    """The sorted keys; and the ids, who has a key, who is a candidate and the properties, in that order."""
    query = render(
        "store/export/nodes", network=definition, side=side, properties=properties, listed=listed is not None
    )

    def page(low: int, high: int) -> list[Array]:
        span = {"low": low, "high": high} if listed is None else {"ids": listed[low:high].tolist()}
        ((ids, keys, candidates, *values),) = connection.read(query, span)
        return [
            np.array(ids, dtype=np.int64),
            np.array(keys, dtype=np.int64) if set(map(type, keys)) <= {int} else _values(keys),
            np.array(candidates, dtype=bool) if definition.candidate_where else np.ones(len(ids), dtype=bool),
            *map(_values, values),
        ]

    span, size = (
        id_pages(connection, definition, side) if listed is None else (range(len(listed)), PAGE_NODES)
    )
    pages = list(read_pages(page, span, size)) or [page(0, 0)]
    ids, keys, *rest = (np.concatenate(parts) for parts in zip(*pages, strict=True))
    sorted_keys, order = _key_order(keys, ids, definition, side)
    return sorted_keys, [ids[order], np.arange(len(ids)) < len(sorted_keys), *(each[order] for each in rest)]


def id_pages(connection: Connection, definition: Definition, side: int) -> tuple[range, int]:
    """The span of a label's ids, and the size of a page of it. Paging by id needs no index."""
    ((count, low, high),) = connection.read(render("store/export/extent", network=definition, side=side))
    span = range(low, high + 1) if count else range(0)
    return span, len(span) // min(count // PAGE_NODES + 1, MOST_PAGES) + 1


def _owner(definition: Definition, side: int) -> str:
    return f"{definition.keys[side]!r} of {definition.labels[side]!r}"


def _key_order(keys: Array, ids: Ints, definition: Definition, side: int) -> tuple[Array, Ints]:
    """The sorted keys, and the rows in key order followed by those without a key."""
    keyed = np.ones(len(keys), dtype=bool) if keys.dtype != object else np.not_equal(keys, np.array(None))
    present = _of_one_type(keys[keyed], _owner(definition, side))
    by_key = np.argsort(present, kind="stable")
    present = present[by_key]
    repeats = present[1:][present[1:] == present[:-1]]
    if len(repeats):
        raise repeated_key(repeats[:1].tolist()[0], definition, side)
    keyless = np.flatnonzero(~keyed)
    return present, np.concatenate([np.flatnonzero(keyed)[by_key], keyless[np.argsort(ids[keyless])]])


def _of_one_type(keys: Array, owner: str) -> Array:
    if keys.dtype != object:
        return keys
    examples = dict(zip(map(type, keys), keys, strict=True))
    if examples.keys() <= {int}:
        return keys.astype(np.int64)
    if examples.keys() == {str}:
        return keys
    shown = " and ".join(sorted(repr(example)[:40] for example in examples.values()))
    raise InputError(
        f"{owner} must be all integers or all strings, but has {shown}; correct it, or choose another key"
    )


def _values(values: list[Any]) -> Array:
    return _objects([None if type(value) is dict else value for value in values])


def _objects(values: list[Any]) -> Array:
    return np.fromiter(values, dtype=object, count=len(values))
