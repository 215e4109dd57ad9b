"""A network in the database, or a neighbourhood in it, as arrays.

Reads are not a snapshot. A link whose end was not among the nodes when they were read is left out.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core.arrays import Array, Ints, Mask
from lpgraph.core.errors import InputError
from lpgraph.core.keys import Key, Keys
from lpgraph.core.links import Decay, Links, weight_fault
from lpgraph.core.topology import Rules, Topology, pattern
from lpgraph.scoring.request import Request
from lpgraph.store.connection import Connection
from lpgraph.store.definition import Definition
from lpgraph.store.export_around import find_seeds, read_whole, spread
from lpgraph.store.export_links import LinkReader, across, heavier_way, joined
from lpgraph.store.export_nodes import Nodes, column, read_nodes, tenant_codes
from lpgraph.store.queries import render
from lpgraph.store.verify import absent_property

# Once a neighbourhood has this share of the links' ends, reading everything is quicker.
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
    (sizes,) = connection.read(render("store/export/sizes", network=definition))
    if definition.half_life and definition.as_of is None:
        definition = replace(definition, as_of=sizes["now"])
    job = _Export(connection, definition, tuple(columns), sizes["relationships"] / max(sizes["nodes"], 1))
    if around is not None and hops is not None and not (or_whole and totals):
        seeds = find_seeds(connection, definition, around, around_targets)
        most = WORTH_SEARCHING * 2 * sizes["relationships"] if or_whole else np.inf
        if ball := spread(connection, definition, seeds, hops, most, rim):
            graph, nodes = job.part(*ball, rim=rim, totals=totals)
            if not (or_whole and graph.weight_fault):
                return graph, nodes
    return job.whole()


@dataclass(frozen=True)
class _Export:
    connection: Connection
    definition: Definition
    columns: tuple[str, ...]
    links_per_node: float

    def whole(self) -> tuple[Topology, Nodes]:
        nodes = self._nodes(None)
        return self._linked(nodes, None), nodes

    def part(self, ids: list[Ints], at_rim: Ints, *, rim: bool, totals: bool) -> tuple[Topology, Nodes]:
        nodes = self._nodes(ids)
        needed = rim | ~np.isin(nodes.ids, at_rim)
        whole = read_whole(self.connection, self.definition, nodes, needed, totals)
        graph = self._linked(nodes, None if rim else needed)
        fault = graph.weight_fault
        if not fault and whole.strengths is not None and np.isnan(whole.strengths[needed]).any():
            fault = "a link just outside this neighbourhood has no usable weight or time; `check` names it"
        return replace(graph, whole=whole, weight_fault=fault), nodes

    def _nodes(self, ids: list[Ints] | None) -> Nodes:
        properties = tuple(dict.fromkeys([*self.columns, *filter(None, [self.definition.within])]))
        return read_nodes(self.connection, self.definition, properties, ids)

    def _linked(self, nodes: Nodes, inner: Mask | None) -> Topology:
        for name in self.columns:
            unseen = all(value is None for value in nodes.properties[name])
            if unseen and (fault := absent_property(self.connection, name, self.definition.labels)):
                raise fault
        reader = LinkReader(self.connection, self.definition, nodes, self.links_per_node, inner)
        return _topology(reader, {name: column(nodes.properties[name]) for name in self.columns})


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
