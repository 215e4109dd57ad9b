"""A network in the database, or a neighbourhood in it, as arrays.

Reads are not a snapshot. A link whose end was not among the nodes when they were read is left out.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from lpgraph.core.arrays import Array, Mask
from lpgraph.core.errors import InputError
from lpgraph.core.keys import Key, Keys, as_key
from lpgraph.core.links import Decay, Links, weight_fault
from lpgraph.core.topology import Rules, Topology, pattern
from lpgraph.scoring.request import Request
from lpgraph.store.connection import Connection
from lpgraph.store.definition import Definition
from lpgraph.store.export_around import find, read_whole, spread
from lpgraph.store.export_links import LinkReader, across, heavier_way, joined
from lpgraph.store.export_nodes import Nodes, column, read_nodes, tenant_codes
from lpgraph.store.queries import render
from lpgraph.store.verify import absent_property

# Past this share of the nodes, reading them all is quicker than finding a neighbourhood and its degrees.
WORTH_SEARCHING = 0.25
MOST_SEEDS = 1000


def export(connection: Connection, definition: Definition, **options: Any) -> tuple[Topology, Keys]:
    """A network and its keys. The options are those of `export_with_nodes`."""
    graph, nodes = export_with_nodes(connection, definition, **options)
    return graph, nodes.keys


def for_request(
    connection: Connection,
    definition: Definition,
    request: Request | None,
    sources: Sequence[Key] | Array | None = None,
    targets: Sequence[Key] | Array = (),
) -> tuple[Topology, Nodes]:
    """As little of the network as gives the whole one's answer to a request about these nodes."""
    options: dict[str, Any] = {} if request is None else {"columns": request.columns}
    horizon = request and request.horizon
    if horizon and sources is not None and 0 < len(sources) <= MOST_SEEDS:
        options |= {"around": sources, "around_targets": targets, "or_whole": True, **horizon._asdict()}
    return export_with_nodes(connection, definition, **options)


def export_with_nodes(
    connection: Connection,
    definition: Definition,
    *,
    columns: Iterable[str] = (),
    around: Iterable[object] | None = None,
    around_targets: Iterable[object] = (),
    hops: int | None = None,
    rim: bool = True,
    totals: bool = False,
    or_whole: bool = False,
) -> tuple[Topology, Nodes]:
    """The whole network, or the nodes within `hops` undirected steps of some and the links among them.

    Parameters
    ----------
    columns
        Node properties to read.
    around, around_targets
        Keys of sources and of targets to start from.
    rim
        False if neither the degrees of the furthest nodes nor the links between them are needed.
        Those degrees are then NaN.
    totals
        Count the links and the weight of the whole network, which reads every link.
    or_whole
        Give the whole network instead where that is quicker, or where the part's weights are unusable.
    """
    if (around is None) != (hops is None):
        raise InputError("around and hops go together; give both, or neither for the whole network")
    ((node_count, relationship_count, now),) = connection.read(
        render("store/export/sizes", network=definition)
    )
    if definition.half_life and definition.as_of is None:
        definition = replace(definition, as_of=now)
    columns = tuple(columns)
    properties = tuple(dict.fromkeys([*columns, *filter(None, [definition.within])]))

    def topology(nodes: Nodes, inner: Mask | None = None) -> Topology:
        reader = LinkReader(connection, definition, nodes, relationship_count / max(node_count, 1), inner)
        return _topology(reader, {name: _column(connection, definition, nodes, name) for name in columns})

    if around is not None:
        if isinstance(hops, bool) or not isinstance(hops, int | np.integer) or hops < 0:
            raise InputError(f"hops must be a whole number, 0 or more, not {hops!r}")
        sources, targets = [as_key(key) for key in around], [as_key(key) for key in around_targets]
        by_side = [sources, targets] if definition.target_label else [sources + targets]
        seeds = [find(connection, definition, keys, side) for side, keys in enumerate(by_side)]
        found = spread(
            connection, definition, seeds, hops, WORTH_SEARCHING * node_count if or_whole else np.inf
        )
        if found is not None:
            reached, at_rim = found
            nodes = read_nodes(connection, definition, properties, reached)
            needed = rim | ~np.isin(nodes.ids, at_rim)
            whole = read_whole(connection, definition, nodes, needed, totals)
            part = replace(topology(nodes, None if rim else needed), whole=whole)
            if (
                whole.strengths is not None
                and np.isnan(whole.strengths[needed]).any()
                and not part.weight_fault
            ):
                fault = (
                    "a link just outside this neighbourhood has no usable weight or time; `check` names it"
                )
                part = replace(part, weight_fault=fault)
            if not (or_whole and part.weight_fault):
                return part, nodes
    nodes = read_nodes(connection, definition, properties)
    return topology(nodes), nodes


def _topology(reader: LinkReader, columns: dict[str, Array]) -> Topology:
    definition, nodes = reader.definition, reader.nodes
    second_side = nodes.keys.targets.start
    decay = Decay(definition.half_life, definition.as_of or 0.0) if definition.half_life else None
    links, events = reader.shared("evidence") if definition.through else (reader.stored("evidence"), None)
    if definition.target_label:
        forward, backward = across(links, second_side)
        links = forward if definition.directed else joined([forward, backward])
    fault = weight_fault(links, decay, nodes.keys)
    if definition.target_label and definition.weighted and not definition.directed:
        links = heavier_way(forward, backward, decay)
    return Topology.of(
        len(nodes),
        links,
        definition.kind,
        second_side=second_side,
        decay=decay,
        weight_fault=fault,
        rules=_rules(reader),
        columns=columns,
        events=events,
    )


def _rules(reader: LinkReader) -> Rules:
    definition, nodes = reader.definition, reader.nodes
    targets = nodes.keyed & nodes.candidates
    return Rules(
        sources=None if nodes.keyed.all() else nodes.keyed,
        targets=None if targets.all() else targets,
        tenants=tenant_codes(nodes.properties[definition.within]) if definition.within else None,
        barred=_barred(reader),
    )


def _barred(reader: LinkReader) -> csr_array | None:
    definition = reader.definition
    parts = [reader.stored("excluded")] if definition.exclude_types else []
    if definition.link_where:
        parts.append(reader.shared("declined")[0] if definition.through else reader.stored("declined"))
    if not any(map(len, parts)):
        return None
    pairs = joined(Links(part.sources, part.targets).take(part.sources != part.targets) for part in parts)
    if definition.target_label:
        pairs = joined(across(pairs, reader.nodes.keys.targets.start))
    return pattern(len(reader.nodes), pairs.sources, pairs.targets, both_ways=not definition.target_label)


def _column(connection: Connection, definition: Definition, nodes: Nodes, name: str) -> Array:
    values = nodes.properties[name]
    if all(value is None for value in values) and (
        fault := absent_property(connection, name, definition.labels)
    ):
        raise fault
    return column(values)
