"""A network in tables, by the users' keys: what a file holds, and what `load` stores."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lpgraph.core.arrays import Array, Ints
from lpgraph.core.keys import Keys, Side
from lpgraph.core.links import Decay, Links, weight_fault
from lpgraph.core.topology import Kind, Topology


@dataclass(frozen=True, eq=False)
class Dataset:
    """Checked tables. The keys of one side are all int64 or all strings, and none is missing."""

    links: pd.DataFrame
    """`source`, `target` and optionally float64 `weight` and `time` (Unix seconds), NaN where unusable."""
    kind: Kind = "undirected"
    nodes: pd.DataFrame | None = None
    """Node properties, indexed by unique keys. It may name nodes that have no link."""
    target_nodes: pd.DataFrame | None = None
    """The same for the second side of a two-sided network."""

    def numbered(self) -> tuple[Keys, Links, int]:
        """The keys in order, the links between node numbers, and the number of nodes."""
        sources, targets = self.links["source"].to_numpy(), self.links["target"].to_numpy()
        if self.kind == "two_sided":
            first, (starts,) = _number([sources], self.nodes, 0)
            second, (ends,) = _number([targets], self.target_nodes, len(first))
        else:
            first, (starts, ends) = _number([sources, targets], self.nodes, 0)
            second = first
        extras = (
            self.links[name].to_numpy(float) if name in self.links else None for name in ("weight", "time")
        )
        return Keys(first, second), Links(starts, ends, *extras), second.start + len(second)

    def topology(self, until: float | None = None, decay: Decay | None = None) -> tuple[Topology, Keys]:
        """The network, without the links that are later than `until`."""
        keys, links, size = self.numbered()
        if until is not None and links.times is not None:
            links = links.take(~(links.times > until))
        graph = Topology.of(
            size,
            links,
            self.kind,
            second_side=keys.targets.start,
            decay=decay,
            weight_fault=weight_fault(links, decay, keys),
            columns=self._columns(keys, size),
        )
        return graph, keys

    def _columns(self, keys: Keys, size: int) -> dict[str, Array]:
        tables = [
            table.set_axis(side.require(table.index.to_numpy()))
            for table, side in ((self.nodes, keys.sources), (self.target_nodes, keys.targets))
            if table is not None
        ]
        if not tables:
            return {}
        by_node = pd.concat(tables).reindex(np.arange(size))
        return {str(name): column.to_numpy() for name, column in by_node.items()}


def _number(ends: list[Array], nodes: pd.DataFrame | None, start: int) -> tuple[Side, list[Ints]]:
    listed = [] if nodes is None else [nodes.index.to_numpy()]
    named = [column for column in ends + listed if len(column)] or ends
    codes, keys = pd.factorize(np.concatenate(named), sort=True)
    numbers = codes[: sum(map(len, ends))].astype(np.int32) + np.int32(start)
    return Side(keys, start), list(np.split(numbers, len(ends)))
