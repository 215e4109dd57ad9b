"""The marks of what a load stored. They tell later whether the application has added to that data."""

import numpy as np
import pandas as pd

from lpgraph.core.arrays import Array
from lpgraph.core.errors import InputError
from lpgraph.core.links import Links
from lpgraph.store.connection import Connection, Record
from lpgraph.store.definition import Definition
from lpgraph.store.export_nodes import id_pages
from lpgraph.store.load_rows import KEY, link_marks, node_marks
from lpgraph.store.pages import read_pages
from lpgraph.store.queries import render

PART_MARKS = 50_000
PAGE_NODES = 10_000


def save_receipt(connection: Connection, fingerprint: str, marks: Array) -> None:
    ordered = np.sort(marks)
    for part, low in enumerate(range(0, len(marks), PART_MARKS)):
        values = {
            "fingerprint": fingerprint,
            "part": part,
            "marks": ordered[low : low + PART_MARKS].tobytes(),
        }
        connection.write(render("store/load/save_receipt"), values)


def refuse_additions(connection: Connection, definition: Definition, fingerprint: str) -> int:
    """Raise unless all that is stored under the labels is as it was loaded. Gives how much of it is gone."""

    def refusal(change: str) -> InputError:
        return InputError(
            f"{change} since the {definition.label!r} nodes were loaded, and replacing them would lose that; "
            "load under another name, or undo the change"
        )

    parts = connection.read(render("store/load/receipt"), {"fingerprint": fingerprint})
    receipt = pd.Index(np.frombuffer(b"".join(marks for (marks,) in parts), dtype="<u8"))
    ids, keys, marks = [], [], []
    for side in range(len(definition.labels)):
        for row in connection.read(render("store/load/foreign_link", network=definition, side=side)):
            raise refusal(f"node {row['key']!r} has gained a {row['type']!r} relationship")
        for page_ids, properties, label_counts in _node_pages(connection, definition, side):
            page_keys = [values.pop(KEY, None) for values in properties]
            ids += page_ids
            keys += page_keys
            # A node with a second label keeps no mark that the receipt could hold.
            marks.append(node_marks(side, page_keys, properties) * np.equal(label_counts, 1))
    of_nodes = np.concatenate([np.empty(0, dtype="<u8"), *marks])
    for node in np.flatnonzero(~pd.Index(of_nodes).isin(receipt))[:1]:
        raise refusal(f"node {keys[node]!r} was added or changed")

    links, plain = _links(connection, definition, ids)
    for link in np.flatnonzero(~(plain & pd.Index(link_marks(of_nodes, links)).isin(receipt)))[:1]:
        ends = f"from {keys[links.sources[link]]!r} to {keys[links.targets[link]]!r}"
        raise refusal(f"a link {ends} was added or changed")
    return len(receipt) - len(ids) - len(links)


def _node_pages(connection: Connection, definition: Definition, side: int) -> list[Record]:
    query = render("store/load/stored_nodes", label=definition.labels[side])

    def page(low: int, high: int) -> Record:
        return connection.read(query, {"low": low, "high": high})[0]

    return list(read_pages(page, *id_pages(connection, definition, side)))


def _links(connection: Connection, definition: Definition, ids: list[int]) -> tuple[Links, Array]:
    """The links between positions in `ids`, and which of them hold only what a load writes."""
    query = render("store/load/stored_links", network=definition)

    def page(low: int, high: int) -> list[Array]:
        (lists,) = connection.read(query, {"ids": ids[low:high]})
        return list(map(np.array, lists, (np.int64, np.int64, float, float, bool), strict=True))

    pages = list(read_pages(page, range(len(ids)), PAGE_NODES)) or [page(0, 0)]
    sources, targets, weights, times, plain = (np.concatenate(parts) for parts in zip(*pages, strict=True))
    position = pd.Index(ids, dtype=np.int64).get_indexer
    return Links(position(sources), position(targets), weights, times), plain
