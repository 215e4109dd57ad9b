"""Tables of nodes: their keys, their properties, and the sides and labels that graph files give them."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lpgraph.core.arrays import Array
from lpgraph.files.columns import column, is_admin_id
from lpgraph.files.keys import KeyColumn, one_type
from lpgraph.files.options import ReadOptions
from lpgraph.files.table import Found, Table, logger
from lpgraph.files.values import property_values


@dataclass(frozen=True, eq=False)
class Nodes:
    """A table of nodes, and the columns of it that are no properties."""

    keys: KeyColumn
    used: tuple[str, ...]

    @classmethod
    def of(cls, table: Table, key: str, *others: str) -> Nodes:
        return cls(KeyColumn.of(table, key), (key, *others))

    def properties(self, keys: Array, options: ReadOptions) -> pd.DataFrame:
        """The other columns, indexed by `keys`, which are this table's keys in their side's type."""
        table = self.keys.table
        index = pd.Index(keys, dtype=keys.dtype)
        table.refuse(index.duplicated(), "the key {} is on two nodes; remove one, or set node_key", keys)
        declared = {name for name in table.columns if name.lower().endswith(":string")}
        table = replace(table, texts=table.texts | declared)
        is_admin = any(map(is_admin_id, table.columns))
        columns = {}
        for name in table.columns:
            if name not in self.used and not re.search(r"(?i)^unnamed:? \d+$|:IGNORE$", name):
                values = property_values(table, name, options)
                bare = (name.partition(":")[0] or name[1:].lower()) if is_admin else name
                columns[bare] = pd.Series(values, index=index, dtype=values.dtype)
        return pd.DataFrame(columns, index=index)


def listed_nodes(
    found: Found, ends: list[KeyColumn], options: ReadOptions
) -> tuple[list[KeyColumn], list[Nodes], bool]:
    """The links' ends as keys, the nodes that the data itself lists by side, and whether it has two sides."""
    if found.nodes is None:
        return ends, [], False
    if found.target_nodes is not None:
        return ends, [Nodes.of(table, "id") for table in (found.nodes, found.target_nodes)], True
    table = found.nodes
    starts, stops = _positions(table, ends)
    key = _key_column(found, table, options)
    second = _second_side(table, starts, stops) if options.two_sided is not False else None
    if second is None and options.two_sided:
        second = np.isin(np.arange(len(table.rows)), stops)
        problem = "{} is at both ends of links; give the nodes an attribute bipartite, 0 or 1"
        ends[0].table.refuse(second[starts], problem, ends[0].keys)
    if second is None:
        nodes = Nodes.of(table, key, "id")
        return [replace(nodes.keys, keys=nodes.keys.keys[at]) for at in (starts, stops)], [nodes], False
    sides = [
        Nodes.of(replace(table, rows=table.rows[mask]), key, "id", "bipartite") for mask in (~second, second)
    ]
    within_side = np.where(second, second.cumsum(), (~second).cumsum()) - 1
    turned = second[starts]
    oriented = (np.where(turned, stops, starts), np.where(turned, starts, stops))
    keys = [replace(n.keys, keys=n.keys.keys[within_side[at]]) for n, at in zip(sides, oriented, strict=True)]
    return keys, sides, True


def _positions(table: Table, ends: list[KeyColumn]) -> list[Array]:
    """Where each end of a link stands among the nodes."""
    ids, *references = one_type([KeyColumn.of(table, "id"), *ends])
    index = pd.Index(ids, dtype=ids.dtype)
    table.refuse(index.duplicated(), "two nodes have the id {}", ids)
    positions = [index.get_indexer(pd.Index(keys, dtype=keys.dtype)) for keys in references]
    for end, at in zip(ends, positions, strict=True):
        end.table.refuse(at < 0, "the link refers to {}, which is not among the nodes", end.keys)
    return positions


def _key_column(found: Found, table: Table, options: ReadOptions) -> str:
    if options.node_key is not None and options.nodes is None:
        return column(table, options.node_key)
    if not found.labelled or "label" not in table.columns:
        return "id"
    labels = pd.Series([str(label or "").strip() for label in table["label"]], dtype=object)
    unfit = (labels.duplicated() | (labels == "")).to_numpy()
    if unfit.any():
        logger.warning("%s: a label is missing or repeated, so the nodes' numbers are their keys", table.name)
    return "id" if unfit.any() else "label"


def _second_side(table: Table, starts: Array, stops: Array) -> Array | None:
    """The nodes that the attribute `bipartite` puts on the second side, if every link joins the two."""
    if "bipartite" not in table.columns:
        return None
    marks = np.array([str(mark).lower() for mark in table["bipartite"]])
    second = np.isin(marks, ["1", "true"])
    stated = (second | np.isin(marks, ["0", "false"])).all() and (second[starts] != second[stops]).all()
    return second if stated else None
