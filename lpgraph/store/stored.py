"""Reads a job's predictions as users see them: without those that the data has overtaken."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lpgraph.core.arrays import Array, Floats, Ints, positions
from lpgraph.core.keys import Key, key_array
from lpgraph.core.progress import progress
from lpgraph.store.connection import Connection
from lpgraph.store.definition import Definition
from lpgraph.store.export_around import find_ids
from lpgraph.store.export_nodes import read_nodes
from lpgraph.store.pages import read_pages
from lpgraph.store.queries import render
from lpgraph.store.verify import key_types

PAGE_SOURCES = 2_000


class Stored(NamedTuple):
    """A value per row. The ranks count only the rows that are left."""

    sources: Array
    targets: Array
    scores: Floats
    ranks: Ints
    methods: Array


def stored_query(definition: Definition, job: str, into: str) -> str:
    """The text for applications, which takes $source and $top_k."""
    return render("store/predictions/read", network=definition, into=into, name=job)


def read_stored(
    connection: Connection,
    definition: Definition,
    job: str,
    into: str,
    keys: Sequence[Key] | None,
    top_k: int | None,
) -> Stored:
    """The lists of these sources in their order, or of all in key order."""
    sources, ids = _sources(connection, definition, keys)
    query = render("store/predictions/stored", network=definition, into=into)

    def page(low: int, high: int) -> Stored:
        (row,) = connection.read(query, {"job": job, "ids": ids[low:high].tolist()})
        owners = np.array(row["positions"], np.int64)
        order = np.lexsort((np.array(row["ranks"]), owners))
        ranks = positions(np.bincount(owners)) + 1
        kept = ranks <= (top_k or np.inf)
        names: dict[str, str] = {}  # one object for each name, not for each row
        return Stored(
            sources[low + owners[order[kept]]],
            key_array(row["targets"])[order[kept]],
            np.array(row["scores"], np.float64)[order[kept]],
            ranks[kept],
            np.array([names.setdefault(name, name) for name in row["methods"]], object)[order[kept]],
        )

    with progress("Reading predictions", len(sources)) as advance:
        pages = list(read_pages(page, range(len(sources)), PAGE_SOURCES, advance)) or [page(0, 0)]
    rows = Stored(*map(np.concatenate, zip(*pages, strict=True)))
    if len(rows.ranks):
        return rows
    no_keys = [np.empty(0, np.int64 if kind is int else object) for kind in key_types(connection, definition)]
    return rows._replace(sources=no_keys[0], targets=no_keys[1])


def _sources(
    connection: Connection, definition: Definition, keys: Sequence[Key] | None
) -> tuple[Array, Ints]:
    """The keys of the sources, and their ids."""
    if keys is not None:
        return key_array(keys), find_ids(connection, definition, keys)
    nodes = read_nodes(connection, definition)
    return nodes.keys.sources.keys, nodes.ids[nodes.keys.sources.nodes]
