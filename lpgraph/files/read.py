"""From a file or an object to a checked `Dataset`."""

import os
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lpgraph.core.arrays import Array, Mask
from lpgraph.core.dataset import Dataset
from lpgraph.core.errors import InputError, unknown
from lpgraph.core.keys import Keys, Side
from lpgraph.core.topology import Kind
from lpgraph.files import columns, values
from lpgraph.files.formats import delimited, excel, tables, text_graphs, xml_graphs
from lpgraph.files.formatted_keys import unformatted
from lpgraph.files.keys import INTEGER, KeyColumn, one_type
from lpgraph.files.nodes import Nodes, listed_nodes
from lpgraph.files.objects import from_object
from lpgraph.files.options import ReadOptions
from lpgraph.files.source import Source
from lpgraph.files.table import Found, Purpose, Table, logger
from lpgraph.files.totals import without_totals

READERS: dict[str, Callable[[Source, ReadOptions, Purpose], Found]] = {
    "csv": delimited.read,
    "excel": excel.read,
    "parquet": tables.read_parquet,
    "json": tables.read_json,
    "pajek": text_graphs.read_pajek,
    "gml": text_graphs.read_gml,
    "mtx": text_graphs.read_matrix_market,
    "graphml": xml_graphs.read,
    "gexf": xml_graphs.read,
}


def read_dataset(data: Any, **options: Any) -> Dataset:
    """Read a network.

    Parameters
    ----------
    data : path, open file, DataFrame, pairs, networkx graph or scipy matrix
        The links. The path "-" is standard input.
    **options
        The fields of `ReadOptions`.

    Returns
    -------
    Dataset
        Every row of the data, loops and repeats included. Written keys become integers only if
        all those of their side are plain integers. A weight that is no number is NaN.
    """
    given = ReadOptions.of(options)
    found = _find(data, given, "links")
    table = found.links
    if any(map(columns.is_admin_id, table.columns)):
        return _only_nodes(table, given)
    roles = columns.link_roles(table, given)
    if table.rows.empty and found.nodes is None and _is_file(data):
        way = "; name its data files after it: header.csv,data.csv" if roles.is_admin else ""
        raise InputError(f"{table.name} holds no links{way}")
    if found.nodes is None:
        table = without_totals(table, (roles.source, roles.target), roles.weight, given)
        found = replace(found, links=table)
    ends, listed, two_sided = listed_nodes(found, _ends(table, roles.source, roles.target), given)
    two_sided = _has_two_sides(two_sided or found.two_sided, table, roles, given)
    (sources, targets), nodes = _sides(ends, listed, two_sided, given)
    links = _frame(source=sources, target=targets)
    if roles.weight:
        links["weight"] = values.weights(table, roles.weight, given)
    if roles.time:
        links["time"] = values.times(table, roles.time, given)
    if two_sided:
        return Dataset(links, "two_sided", *nodes)
    links, kind = _with_direction(links, found, _one_way(found, roles), given.directed)
    return Dataset(links, kind, *nodes)


def read_pairs(data: Any, keys: Keys | None = None, **options: Any) -> pd.DataFrame:
    """The `source` and `target` of each row, in order and with repeats.

    With `keys`, what is written in a file takes the type of the network's keys: 7 may be "7".
    """
    given = ReadOptions.of(options)
    table = _find(data, given, "pairs").links
    names = columns.ends(table, given)
    ends = _ends(without_totals(table, names, None, given), *names)
    if keys is None or given.integer_keys:
        ends = unformatted(ends, given)
    if keys is not None:
        sources, targets = map(_typed_as, ends, (keys.sources, keys.targets), strict=True)
    else:
        sources, targets = (
            (end.keys for end in ends) if given.two_sided or not table.written else one_type(ends)
        )
    return _frame(source=sources, target=targets)


def _is_file(data: Any) -> bool:
    return isinstance(data, str | os.PathLike) or (
        hasattr(data, "read") and not isinstance(data, pd.DataFrame)
    )


def _find(data: Any, options: ReadOptions, purpose: Purpose) -> Found:
    if not _is_file(data):
        return from_object(data, options, purpose)
    if options.file_format not in (None, *READERS):
        raise unknown("file format", options.file_format, READERS)
    source = Source.open(data, options.encoding)
    return READERS[options.file_format or source.format](source, options, purpose)


def _ends(table: Table, source: str, target: str) -> list[KeyColumn]:
    ends = [KeyColumn.of(table, name) for name in (source, target)]
    if table.written and table.named and all(end.is_text for end in ends):
        repeated = (ends[0].keys == source) & (ends[1].keys == target)
        table.refuse(repeated, "the header stands here again; remove it")
        dashes = (ends[0].keys[:1] == "-") & (ends[1].keys[:1] == "-")
        table.refuse(dashes, "this looks like a row of units; remove it")
    return ends


def _has_two_sides(stated: bool, table: Table, roles: columns.Roles, options: ReadOptions) -> bool:
    if options.two_sided is not None:
        return options.two_sided
    if stated or options.target_nodes is not None or len(columns.id_spaces(roles)) == 2:
        return True
    # Otherwise user 1 and item 1 would be one node.
    if named := columns.names_people_and_things(roles):
        note = "%s: %r and %r are read as two kinds of node; if they are one, set two_sided to false"
        logger.warning(note, table.name, roles.source, roles.target)
    return named


def _sides(
    ends: list[KeyColumn], listed: list[Nodes], two_sided: bool, options: ReadOptions
) -> tuple[list[Array], list[pd.DataFrame | None]]:
    """The keys at both ends of the links, and each side's node properties."""
    if not two_sided and (options.target_nodes is not None or len(listed) > 1):
        raise InputError("this data has a second side, so two_sided cannot be false")
    keys: list[Array] = []
    properties = []
    for at, side in enumerate([ends[:1], ends[1:]] if two_sided else [ends]):
        beside = (options.nodes, options.target_nodes)[at]
        nodes = listed[at : at + 1] + ([] if beside is None else [_node_table(beside, options)])
        typed = one_type(unformatted([*side, *(table.keys for table in nodes)], options))
        linked, indexes = typed[: len(side)], typed[len(side) :]
        frames = [table.properties(index, options) for table, index in zip(nodes, indexes, strict=True)]
        if (
            beside is not None
            and len(linked[0])
            and not any(frames[-1].index.isin(end).any() for end in linked)
        ):
            table, column = nodes[-1].keys.table, nodes[-1].used[0]
            raise InputError(f"{table.name}: column {column!r} holds none of the links' keys; set node_key")
        keys += linked
        properties.append(frames[1].combine_first(frames[0]) if len(frames) > 1 else next(iter(frames), None))
    return keys, properties


def _node_table(data: Any, options: ReadOptions) -> Nodes:
    shared = ReadOptions(encoding=options.encoding, decimal=options.decimal, node_key=options.node_key)
    table = _find(data, shared, "nodes").links
    if not table.columns:
        raise InputError(f"{table.name} has no column of keys")
    key = columns.key_column(table, options)
    return Nodes.of(without_totals(table, [key], None, options), key)


def _only_nodes(table: Table, options: ReadOptions) -> Dataset:
    logger.warning(
        "%s lists nodes and no links; it can be passed as nodes beside a file of links", table.name
    )
    nodes = Nodes.of(table, columns.key_column(table, options))
    keys = nodes.keys.keys
    return Dataset(_frame(source=keys[:0], target=keys[:0]), nodes=nodes.properties(keys, options))


def _one_way(found: Found, roles: columns.Roles) -> bool | Mask:
    """What the data states about direction, also through neo4j-admin's header and Gephi's column Type."""
    table = found.links
    for name in table.columns:
        if name.lower() == "type" and found.nodes is None and len(table.rows):
            codes, types = values.distinct(table[name])
            if {text.lower() for text in types} <= {"directed", "undirected", ""}:
                return np.array([text.lower() == "directed" for text in types])[codes]
    return True if roles.is_admin else found.one_way


def _with_direction(
    links: pd.DataFrame, found: Found, one_way: bool | Mask, directed: bool | None
) -> tuple[pd.DataFrame, Kind]:
    """In a directed network, a link that is stated to go both ways becomes two."""
    if not (np.any(one_way) if directed is None else directed):
        return links, "undirected"
    if found.mutual or (np.any(one_way) and not np.all(one_way)):
        back = links[np.logical_not(one_way) & (links["source"] != links["target"])]
        turned = back.rename(columns={"source": "target", "target": "source"})
        links = pd.concat([links, turned], ignore_index=True)
    return links, "directed"


def _typed_as(end: KeyColumn, side: Side) -> Array:
    if not end.table.written:
        return end.keys
    if side.keys.dtype == object:
        return end.as_text()
    if end.is_text:
        unfit = np.array([not INTEGER.fullmatch(key) for key in end.keys])
        end.table.refuse(unfit, "{} is no key of the network, whose keys are integers", end.keys)
    return end.keys


def _frame(**keys: Array) -> pd.DataFrame:
    return pd.DataFrame({name: pd.Series(column, dtype=column.dtype) for name, column in keys.items()})
