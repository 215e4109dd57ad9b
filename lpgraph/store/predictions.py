"""One job's relationships in the database: what is there, and the statements that change it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from lpgraph.core.arrays import Floats, Ints, Mask
from lpgraph.scoring.lists import Lists
from lpgraph.store.connection import Connection
from lpgraph.store.definition import Definition
from lpgraph.store.export_links import ID_BITS
from lpgraph.store.export_nodes import Nodes
from lpgraph.store.lease import Lease
from lpgraph.store.pages import read_pages
from lpgraph.store.queries import render


class Rows(NamedTuple):
    """The predictions of some sources, in the form in which old and new are compared."""

    pairs: Ints
    """The source's position among them, above the target's id."""
    scores: Floats
    ranks: Ints
    """Negative for the fallback's rows, and 0 for those of a method that is not in use."""

    @classmethod
    def of(cls, lists: Lists, nodes: Nodes, methods: Sequence[str]) -> Rows:
        owners = np.repeat(np.arange(len(lists.sources), dtype=np.int64), lists.counts)
        ranks = np.where(lists.fallback_rows() & (methods[-1] != methods[0]), -1, 1) * lists.ranks()
        return cls(owners << ID_BITS | nodes.ids[lists.targets], lists.scores, ranks)

    @property
    def owners(self) -> Ints:
        return self.pairs >> ID_BITS


@dataclass(frozen=True)
class Predictions:
    connection: Connection
    job: str
    into: str

    def held(self, ids: Ints, methods: Sequence[str]) -> Rows:
        """What is stored for the nodes with these ids. `methods` are the main one and any fallback."""
        query = render("store/predictions/held", into=self.into)
        values = {"job": self.job, "shift": 1 << ID_BITS, **_methods(methods)}

        def page(low: int, high: int) -> Rows:
            ((pairs, scores, ranks),) = self.connection.read(query, {"ids": ids[low:high].tolist(), **values})
            moved = np.array(pairs, np.int64) + (low << ID_BITS)
            return Rows(moved, np.array(scores, np.float64), np.array(ranks, np.int64))

        return Rows(*map(np.concatenate, zip(*read_pages(page, range(len(ids)), len(ids)), strict=True)))

    def replace(
        self, lease: Lease, definition: Definition, nodes: Nodes, lists: Lists, methods: Sequence[str]
    ) -> tuple[Mask, int]:
        """Store these lists in one transaction. Gives the rows that could be, and how many others went."""
        starts = np.append(0, np.cumsum(lists.counts, dtype=np.int64))
        fallbacks = np.diff(np.append(0, np.cumsum(lists.fallback_rows()))[starts])
        keyed = lists.keyed(nodes.keys)
        columns = {
            "source_ids": nodes.ids[lists.sources],
            "source_keys": keyed.sources,
            "starts": starts,
            "fallback_starts": starts[1:] - fallbacks,
            "target_ids": nodes.ids[lists.targets],
            "target_keys": keyed.targets,
            "scores": lists.scores,
        }
        rows, deleted = lease.write(
            render("store/predictions/replace", network=definition, into=self.into),
            {name: column.tolist() for name, column in columns.items()} | _methods(methods),
        )
        stored = np.zeros(len(lists.targets), dtype=bool)
        stored[rows] = True
        return stored, deleted

    def owners(self, outside: Definition | None, most: int) -> tuple[Ints, Ints]:
        """The ids of nodes that have a list, and its length. Sources of `outside` are left out."""
        ((ids, counts),) = self._owners(outside, total=False, most=most)
        return np.array(ids, np.int64), np.array(counts, np.int64)

    def count(self, outside: Definition | None) -> int:
        """The number of predictions that all such nodes have."""
        return int(self._owners(outside, total=True)[0]["count"])

    def type_count(self) -> int:
        """How many relationships have the job's type, whoever wrote them. Neo4j keeps this count."""
        return int(self._sizes()["relationships"])

    def _sizes(self) -> Any:
        return self.connection.read(render("store/predictions/sizes", into=self.into))[0]

    def delete(self, lease: Lease, ids: Ints) -> int:
        """Delete the lists of these nodes in one transaction, and count their rows."""
        query = render("store/predictions/delete", into=self.into)
        return int(lease.write(query, {"ids": ids.tolist()})["deleted"])

    def _owners(self, outside: Definition | None, *, total: bool, **values: Any) -> list[Any]:
        nodes, relationships = self._sizes()
        by_nodes = outside is not None and nodes < relationships
        query = render(
            "store/predictions/owners", network=outside, into=self.into, by_nodes=by_nodes, total=total
        )
        return self.connection.read(query, {"job": self.job, **values})


def _methods(methods: Sequence[str]) -> dict[str, Any]:
    return {"method": methods[0], "fallback": methods[-1]}
