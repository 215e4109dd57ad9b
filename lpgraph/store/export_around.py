"""Finds the neighbourhood of some nodes, and the facts of the whole network that it cannot tell."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from lpgraph.core.arrays import Floats, Ints, Mask
from lpgraph.core.keys import Key, as_keys, unknown_key
from lpgraph.core.topology import Whole
from lpgraph.store.connection import Connection, Record
from lpgraph.store.definition import Definition
from lpgraph.store.export_nodes import Nodes, confirming_repeats, repeated_key
from lpgraph.store.pages import read_pages
from lpgraph.store.queries import render

PAGE_NODES = 5_000


def find_seeds(
    connection: Connection, definition: Definition, sources: Iterable[object], targets: Iterable[object]
) -> list[Ints]:
    """By side, the ids of the nodes that have these keys. An unknown key is an error."""
    by_side = [sources, targets] if definition.target_label else [[*sources, *targets]]
    return [
        np.sort(find_ids(connection, definition, as_keys(keys), side)) for side, keys in enumerate(by_side)
    ]


def find_ids(connection: Connection, definition: Definition, keys: Sequence[Key], side: int = 0) -> Ints:
    """The id of the one node that has each key."""
    query = render("store/export/find", network=definition, side=side)

    def read() -> dict[Key, int]:
        ids, found = connection.read(query, {"keys": keys})[0]
        if len(set(found)) < len(found):
            raise repeated_key(Counter(found).most_common(1)[0][0], definition, side)
        return dict(zip(found, ids, strict=True))

    by_key = confirming_repeats(read) if keys else {}
    try:
        return np.array([by_key[key] for key in keys], np.int64)
    except KeyError as error:
        raise unknown_key(error.args[0]) from None


def spread(
    connection: Connection, definition: Definition, seeds: list[Ints], hops: int, most: float, reads_rim: bool
) -> tuple[list[Ints], Ints] | None:
    """By side, the ids within `hops` steps of `seeds`; and those at the rim.

    None if those whose links will be read have over `most` relationships between them.
    """
    reached, rim = seeds, seeds
    for hop in range(hops + reads_rim):
        if most < np.inf and (most := most - _ends(connection, definition, np.concatenate(rim))) < 0:
            return None
        if hop == hops or not any(map(len, rim)):
            break
        # A step leads to the other side, where there is one.
        stepped = [_step(connection, definition, ids, side) for side, ids in enumerate(rim)][::-1]
        rim = [np.setdiff1d(new, old) for new, old in zip(stepped, reached, strict=True)]
        reached = [np.concatenate(ids) for ids in zip(reached, rim, strict=True)]
    return reached, np.concatenate(rim)


def read_whole(
    connection: Connection, definition: Definition, nodes: Nodes, wanted: Mask, totals: bool
) -> Whole:
    """True degrees and strengths of the `wanted` nodes, NaN for the others, and the network's counts."""
    sides = range(len(definition.labels))
    degrees: Floats = np.full(len(nodes), np.nan)
    strengths = degrees.copy()
    side_of = (np.arange(len(nodes)) >= nodes.keys.targets.start) * sides[-1]
    for side in sides:
        query = render("store/export/degrees", network=definition, side=side, listed=True)
        for page in _by_ids(connection, query, nodes.ids[wanted & (side_of == side)]):
            numbers = nodes.numbers(np.array(page["ids"], dtype=np.int64))
            degrees[numbers], strengths[numbers] = page["degrees"], page["strengths"]
    counts = [
        connection.read(render("store/export/count", network=definition, side=side))[0][0] for side in sides
    ]
    link_count = total_weight = np.nan
    if totals:
        (sums,) = connection.read(render("store/export/degrees", network=definition, side=0, listed=False))
        ends_counted = 1 if definition.target_label else 2
        link_count, total_weight = sums["degrees"] / ends_counted, sums["strengths"] / ends_counted
    return Whole(
        sum(counts), counts[-1], link_count, total_weight, degrees, strengths if definition.weighted else None
    )


def _ends(connection: Connection, definition: Definition, ids: Ints) -> int:
    query = render("store/export/ends", network=definition)
    return sum(page["ends"] for page in _by_ids(connection, query, ids))


def _step(connection: Connection, definition: Definition, ids: Ints, side: int) -> Ints:
    pages = _by_ids(connection, render("store/export/step", network=definition, side=side), ids)
    return np.concatenate([ids[:0], *(np.array(page["ids"], dtype=np.int64) for page in pages)])


def _by_ids(connection: Connection, query: str, ids: Ints) -> list[Record]:
    def page(low: int, high: int) -> Record:
        return connection.read(query, {"ids": ids[low:high].tolist()})[0]

    return list(read_pages(page, range(len(ids)), PAGE_NODES))
