"""Reads a job's predictions as users see them: without those that the data has overtaken."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lpgraph.core.arrays import Array, Floats, Ints, positions
from lpgraph.core.keys import Key
from lpgraph.core.progress import progress
from lpgraph.store.connection import Connection
from lpgraph.store.definition import Definition
from lpgraph.store.export_around import find_seeds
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
    listed = None if keys is None else find_seeds(connection, definition, keys, ())
    nodes = read_nodes(connection, definition, listed=listed)
    side = nodes.keys.sources
    sources = side.nodes if keys is None else side.require(keys)
    source_type, target_type = (
        np.int64 if kind is int else object for kind in key_types(connection, definition)
    )
    query = render("store/predictions/stored", network=definition, into=into)

    def page(low: int, high: int) -> Stored:
        (row,) = connection.read(query, {"job": job, "ids": nodes.ids[sources[low:high]].tolist()})
        owners = np.array(row["positions"], np.int64)
        order = np.lexsort((np.array(row["ranks"]), owners))
        ranks = positions(np.bincount(owners)) + 1
        kept = ranks <= (top_k or np.inf)
        names: dict[str, str] = {}  # one object for each name, not for each row
        return Stored(
            side.of(sources[low + owners[order[kept]]]).astype(source_type),
            np.array(row["targets"], target_type)[order[kept]],
            np.array(row["scores"], np.float64)[order[kept]],
            ranks[kept],
            np.array([names.setdefault(name, name) for name in row["methods"]], object)[order[kept]],
        )

    with progress("Reading predictions", len(sources)) as advance:
        pages = list(read_pages(page, range(len(sources)), PAGE_SOURCES, advance)) or [page(0, 0)]
    return Stored(*map(np.concatenate, zip(*pages, strict=True)))
