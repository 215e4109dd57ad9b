"""Which targets a source may be given, in the form that kernels take."""

from typing import NamedTuple

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core.arrays import Array, Csr, Ints, Mask
from lpgraph.core.topology import Topology, memoised

NO_GROUPS = np.empty(0, np.int32)


class Allowed(NamedTuple):
    """y is allowed for x if it is not x, not in x's `known` row, in x's group, and scores `floor` or more."""

    known: Csr
    source_group: Array = NO_GROUPS
    target_group: Array = NO_GROUPS
    """Empty if nothing is filtered. A node that is no source is -2, and one that is no target is -1."""
    floor: float = -np.inf
    """A `comparable` score."""

    @classmethod
    def of(cls, graph: Topology, wanted: Mask | None = None) -> Allowed:
        """The topology's own rules, with the targets narrowed to `wanted`."""
        allowed = _by_rules(graph)
        if wanted is None:
            return allowed
        if not len(allowed.target_group):
            allowed = cls(allowed.known, *_groups(graph))
        return allowed._replace(target_group=np.where(wanted, allowed.target_group, np.int32(-1)))

    def in_group(self, sources: Ints, targets: Ints) -> Mask:
        """Whether each pair passes the filters. Known pairs are not looked at."""
        if not len(self.target_group):
            return np.ones(np.broadcast(sources, targets).shape, dtype=bool)
        return np.asarray(self.source_group[sources] == self.target_group[targets])

    def unfiltered(self) -> Allowed:
        return self._replace(source_group=NO_GROUPS, target_group=NO_GROUPS)


@memoised
def known_pairs(graph: Topology) -> csr_array:
    """The pattern of pairs that are linked or barred."""
    return graph.arcs if graph.rules.barred is None else graph.arcs + graph.rules.barred


@memoised
def _by_rules(graph: Topology) -> Allowed:
    rules = graph.rules
    filters = (rules.sources, rules.targets, rules.tenants)
    if graph.kind != "two_sided" and all(each is None for each in filters):
        return Allowed(Csr.of(known_pairs(graph)))
    return Allowed(Csr.of(known_pairs(graph)), *_groups(graph))


def _groups(graph: Topology) -> tuple[Array, Array]:
    rules = graph.rules
    tenants = np.zeros(graph.size, np.int32) if rules.tenants is None else rules.tenants.astype(np.int32)
    is_source, is_target = tenants >= 0, tenants >= 0
    if graph.kind == "two_sided":
        is_source[graph.second_side :] = is_target[: graph.second_side] = False
    if rules.sources is not None:
        is_source &= rules.sources
    if rules.targets is not None:
        is_target &= rules.targets
    return np.where(is_source, tenants, np.int32(-2)), np.where(is_target, tenants, np.int32(-1))
