"""Reads the relationships between numbered nodes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
lazy from scipy.sparse import csr_array

from lpgraph.core.arrays import Array, Ints, Mask
from lpgraph.core.links import Decay, Links, effective_weights
from lpgraph.core.memory import require_memory
from lpgraph.core.progress import progress
from lpgraph.store.connection import Connection
from lpgraph.store.definition import Definition
from lpgraph.store.export_nodes import Nodes
from lpgraph.store.pages import read_pages
from lpgraph.store.queries import render

Part = Literal["evidence", "declined", "excluded"]

PAGE_LINKS = 100_000
# links.cypher packs a position in the page above an id, in one signed 64-bit integer.
ID_BITS = 48
MOST_PAGE_NODES = 2 ** (63 - ID_BITS)
BYTES_PER_SHARED_PAIR = 80
EXTRAS = ("weights", "times")


@dataclass(frozen=True)
class LinkReader:
    connection: Connection
    definition: Definition
    nodes: Nodes
    links_per_node: float
    inner: Mask | None = None
    """If given, only the relationships with an end among these nodes are needed."""

    def stored(self, part: Part) -> Links:
        """The relationships, each once, from its start to its end."""
        if self.inner is None:
            return joined(self._pages(np.arange(len(self.nodes)), part, "out"))
        starts = np.flatnonzero(self.inner)
        incoming = joined(self._pages(starts, part, "in"))
        from_rim = reverse(incoming.take(~self.inner[incoming.targets]))
        return joined([*self._pages(starts, part, "out"), from_rim])

    def shared(self, part: Part) -> tuple[Links, csr_array]:
        """A link for each pair and each `through` node that it shares; and the members of those nodes."""
        rows = joined(self._pages(np.arange(len(self.nodes)), part, None))
        ids, first, event = np.unique(rows.targets, return_index=True, return_inverse=True)
        ends = (event.astype(np.int32), rows.sources)
        members = csr_array((np.ones(len(rows), dtype=bool), ends), shape=(len(ids), len(self.nodes)))
        self._refuse_crowds(np.diff(members.indptr))
        sources, targets, of_pair = _pairs_within(members)
        pairs = replace(rows.take(first[of_pair]), sources=sources, targets=targets)
        return pairs if pairs.weights is not None else replace(pairs, weights=np.ones(len(pairs))), members

    def _pages(self, starts: Ints, part: Part, arrow: str | None) -> list[Links]:
        """Links from `starts` to the other node or, with no `arrow`, to the id of the `through` node."""
        query = render("store/export/links", network=self.definition, part=part, arrow=arrow)
        # In the order of their ids, nodes lie close together in the store.
        starts = starts[np.argsort(self.nodes.ids[starts], kind="stable")].astype(np.int32)

        def page(low: int, high: int) -> Links:
            near = starts[low:high]
            (lists,) = self.connection.read(query, {"ids": self.nodes.ids[near].tolist()})
            packed = np.array(lists["ends"], dtype=np.int64)
            far = packed & (2**ID_BITS - 1)
            extras = (
                None if each is None else np.array(each, dtype=float) for each in map(lists.get, EXTRAS)
            )
            links = Links(near[packed >> ID_BITS], self.nodes.numbers(far) if arrow else far, *extras)
            return links.take(links.targets >= 0)

        size = int(np.clip(PAGE_LINKS / max(self.links_per_node, 1), 1, MOST_PAGE_NODES))
        with progress("Reading links", len(starts)) as advance:
            return list(read_pages(page, range(len(starts)), size, advance)) or [page(0, 0)]

    def _refuse_crowds(self, sizes: Ints) -> None:
        pairs = float((sizes * (sizes - 1.0)).sum()) / 2
        require_memory(
            pairs * BYTES_PER_SHARED_PAIR,
            f"linking the {pairs:,.0f} pairs that share a {self.definition.through!r}",
            f"leave out the largest (of {sizes.max(initial=0):,} nodes) with link_where, or use target_label",
        )


def joined(pages: Iterable[Links]) -> Links:
    columns = zip(*((page.sources, page.targets, page.weights, page.times) for page in pages), strict=True)
    sources, targets, weights, times = (list(column) for column in columns)

    def optional(parts: list[Array]) -> Array | None:
        return None if parts[0] is None else np.concatenate(parts)

    return Links(np.concatenate(sources), np.concatenate(targets), optional(weights), optional(times))


def reverse(links: Links) -> Links:
    return replace(links, sources=links.targets, targets=links.sources)


def across(links: Links, second_side: int) -> tuple[Links, Links]:
    """The links stored from the first side to the second, and those stored the other way, turned round."""
    starts_first, ends_first = links.sources < second_side, links.targets < second_side
    return links.take(starts_first & ~ends_first), reverse(links.take(~starts_first & ends_first))


def heavier_way(forward: Links, backward: Links, decay: Decay | None) -> Links:
    """Of a pair that is stored both ways, the way that weighs more, so that the copy changes nothing."""
    both = joined([forward, backward])
    if not (len(forward) and len(backward)):
        return both
    is_forward = np.arange(len(both)) < len(forward)
    pair = pd.factorize(both.sources.astype(np.int64) << 32 | both.targets)[0]
    weights = np.nan_to_num(effective_weights(both, decay), nan=1.0)
    there, back = (np.bincount(pair, weights * way) for way in (is_forward, ~is_forward))
    return both.take((there >= back)[pair] == is_forward)


def _pairs_within(members: csr_array) -> tuple[Ints, Ints, Ints]:
    """Every two entries of one row: the first's column, the second's, and the row."""
    row = np.repeat(np.arange(members.shape[0]), np.diff(members.indptr))
    entry = np.arange(members.nnz)
    later = members.indptr[row + 1] - entry - 1
    first = np.repeat(entry, later)
    second = first + 1 + np.arange(len(first)) - np.repeat(np.cumsum(later) - later, later)
    return members.indices[first], members.indices[second], row[first]
