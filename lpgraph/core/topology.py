"""What the maths sees: a network between numbered nodes, with no keys and no verbs."""

import functools
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Concatenate, Literal, cast

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core.arrays import Array, Floats, Ints, Mask
from lpgraph.core.links import Decay, Links

Kind = Literal["undirected", "directed", "two_sided"]

# A dataclass evaluates its annotations but not an alias, so scipy stays unloaded for a live prediction.
type Pattern = csr_array


@dataclass(frozen=True, eq=False)
class Rules:
    """What may be suggested, beyond "not yet linked". None sets no limit."""

    sources: Mask | None = None
    """Nodes that get suggestions: those with a key."""
    targets: Mask | None = None
    """Nodes that can be suggested: those with a key that pass `candidate_where`."""
    tenants: Ints | None = None
    """A code for each node's value of `within`. A missing value is -1, and matches nothing."""
    barred: Pattern | None = None
    """Pairs that are never suggested, as a `pattern` from source to target."""


@dataclass(frozen=True, eq=False)
class Whole:
    """The facts of a whole network that an exported part of it cannot tell."""

    node_count: int
    target_count: int
    link_count: float
    """Links of the undirected view; NaN unless it was asked for, since counting reads every link."""
    total_weight: float
    """The sum of the undirected view's weights; NaN unless it was asked for."""
    degrees: Floats
    """True degrees in the undirected view, also at the rim."""
    strengths: Floats | None = None
    """True sums of weights in the undirected view, if there are weights."""


@dataclass(frozen=True, eq=False)
class Topology:
    """An immutable network. Build one with `of`, and read it through `core.quantities`."""

    arcs: Pattern
    """A `pattern`: symmetric if undirected, and from the first side to the second if two-sided."""
    kind: Kind
    second_side: int = 0
    """On a two-sided network, the first node of the second side."""
    links: Links | None = None
    """The relationships behind `arcs`, kept only if they have weights or times."""
    decay: Decay | None = None
    weight_fault: str | None = None
    rules: Rules = field(default_factory=Rules)
    columns: Mapping[str, Array] = field(default_factory=dict)
    """Node properties by name, a value per node. A missing value is None or NaN."""
    events: Pattern | None = None
    """On a `through` network, a `pattern` with a row per shared node and a column per node.

    The rows of `links` are then the pairs of one event after another.
    """
    whole: Whole | None = None
    """Set if this is only a neighbourhood of a larger network."""
    memo: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, size: int, links: Links, kind: Kind = "undirected", **fields: Any) -> Topology:
        """The network of `size` nodes that `links` make, without their loops and repeats."""
        loops = links.sources == links.targets
        if loops.any():
            links = links.take(~loops)
        arcs = pattern(size, links.sources, links.targets, both_ways=kind == "undirected")
        plain = links.weights is None and links.times is None
        return cls(arcs, kind, links=None if plain else links, **fields)

    def with_links(self, links: Links, **changes: Any) -> Topology:
        """The same nodes and rules with other links, such as the training part of a split."""
        linked = Topology.of(self.size, links, self.kind)
        return replace(self, **{"arcs": linked.arcs, "links": linked.links, "events": None, **changes})

    @property
    def size(self) -> int:
        """The number of nodes that are here, which is the length of every array over nodes."""
        return int(self.arcs.shape[0])

    @property
    def link_count(self) -> int:
        """The number of links that are here: arcs, unless the network is undirected."""
        return int(self.arcs.nnz // 2 if self.kind == "undirected" else self.arcs.nnz)

    @property
    def weighted(self) -> bool:
        return self.links is not None and (self.links.weights is not None or self.decay is not None)


def pattern(size: int, sources: Ints, targets: Ints, *, both_ways: bool = False) -> csr_array:
    """A square boolean matrix of pairs, with int32 indices and rows that are sorted and free of repeats."""
    ends = (sources.astype(np.int32, copy=False), targets.astype(np.int32, copy=False))
    pairs = csr_array((np.ones(len(sources), dtype=bool), ends), shape=(size, size))
    return pairs + pairs.T.tocsr() if both_ways else pairs


def memoised[**P, T](
    function: Callable[Concatenate[Topology, P], T],
) -> Callable[Concatenate[Topology, P], T]:
    """Keep a function's results with the topology. Callers share them, and must not change them."""

    @functools.wraps(function)
    def lookup(graph: Topology, /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (function.__module__, function.__qualname__, args, tuple(kwargs.items()))
        if key not in graph.memo:
            graph.memo[key] = function(graph, *args, **kwargs)
        return cast(T, graph.memo[key])

    return lookup
