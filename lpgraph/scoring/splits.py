"""Hiding links, to test a method or to train one.

A split is by pair: an arc if the network is directed, and otherwise both directions. Every copy of a
hidden pair leaves the training network, with its weight and its share of any event.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
lazy from scipy.sparse import csr_array, vstack

from lpgraph.core import quantities
from lpgraph.core.allowed import Allowed, known_pairs
from lpgraph.core.arrays import Floats, Ints, Mask
from lpgraph.core.links import Decay, Links
from lpgraph.core.topology import Topology, memoised

# Sampling gives up after this many rounds, which only a network with almost no unlinked pair reaches.
MOST_ROUNDS = 50


@dataclass(frozen=True, eq=False)
class Split:
    """A training network, and the pairs hidden from it: each once, in order, the smaller end first if
    the network is undirected."""

    train: Topology
    sources: Ints
    targets: Ints
    cut: float | None = None
    """In a split by time, the last moment of the training network."""


def folds(graph: Topology, count: int, seed: int) -> Iterator[Split]:
    """Random splits that hide every pair once."""
    fold = np.random.default_rng(seed).permutation(graph.link_count) % count
    return (_hide(graph, fold == number) for number in range(count))


def holdout(graph: Topology, share: float, seed: int) -> Split:
    """Hide a random share of the pairs, rounded up."""
    order = np.random.default_rng(seed).permutation(graph.link_count)
    return _hide(graph, order < share * graph.link_count)


def given(graph: Topology, sources: Ints, targets: Ints) -> Split:
    """Hide these pairs, whether or not the network holds them."""
    codes = np.unique(pair_codes(graph, sources, targets))
    train = _hide(graph, np.isin(_link_codes(graph), codes)).train
    return Split(train, *_ends(codes))


def has_times(graph: Topology) -> bool:
    links = graph.links
    return links is not None and links.times is not None and bool(np.isfinite(links.times).any())


def newest(graph: Topology, after: float, until: float = 1.0) -> Split:
    """Train on the oldest share `after` of the pairs, and hide those that follow, up to the share `until`.

    Pairs of the same moment stay together, so nothing may be hidden.
    """
    times = np.sort(first_times(graph))
    cut, end = (times[max(round(share * len(times)), 1) - 1] for share in (after, until))
    return at_time(graph, float(cut), float(end))


def at_time(graph: Topology, cut: float, end: float = np.inf) -> Split:
    """Train on the network as it was at `cut`, and hide the pairs that were first linked by `end`."""
    links, first = _stored(graph), first_times(graph)
    assert links.times is not None
    kept = ~(links.times > cut)
    changes: dict[str, Any] = {"decay": graph.decay and Decay(graph.decay.half_life, cut)}
    if _are_usable(links.take(kept), graph.decay):
        changes["weight_fault"] = None  # it lay in the future, or in the age of the data at `as_of`
    hidden = _link_codes(graph)[(cut < first) & (first <= end)]
    return Split(_keep(graph, kept, **changes), *_ends(hidden), cut)


@memoised
def first_times(graph: Topology) -> Floats:
    """When each of `quantities.distinct_links` was first linked. A link without a time is the oldest."""
    times = _stored(graph).times
    assert times is not None
    first = np.full(graph.link_count, np.inf)
    np.minimum.at(first, _pair_of_rows(graph), np.where(np.isnan(times), -np.inf, times))
    return first


def are_negatives(split: Split, sources: Ints, targets: Ints) -> Mask:
    """Whether each pair could be suggested, and is not hidden."""
    graph, hidden = split.train, pair_codes(split.train, split.sources, split.targets)
    return could_be_suggested(graph, sources, targets) & ~np.isin(pair_codes(graph, sources, targets), hidden)


def could_be_suggested(graph: Topology, sources: Ints, targets: Ints) -> Mask:
    """Whether each target is allowed for its source."""
    if not len(sources):
        return np.zeros(0, dtype=bool)
    known = np.asarray(known_pairs(graph)[sources, targets], dtype=bool)
    return np.asarray(Allowed.of(graph).in_group(sources, targets) & ~known & (sources != targets))


def sample_negatives(split: Split, count: int, seed: int) -> tuple[Ints, Ints]:
    """Distinct pairs for which `are_negatives` holds, each as likely as another. Fewer, if it runs out."""
    graph, random = split.train, np.random.default_rng(seed)
    source_group, target_group = groups(graph)
    by_group = np.argsort(target_group, kind="stable")
    low, high = (np.searchsorted(target_group[by_group], source_group, side) for side in ("left", "right"))
    count, found = min(count, int((high - low).sum())), np.empty((2, 0), np.int32)
    for _ in range(MOST_ROUNDS):
        if found.shape[1] >= count:
            break
        sources = random.choice(graph.size, count + 100, p=(high - low) / (high - low).sum())
        drawn = np.array([sources, by_group[random.integers(low[sources], high[sources])]], dtype=np.int32)
        found = np.hstack([found, drawn[:, are_negatives(split, *drawn)]])
        found = found[:, np.sort(np.unique(pair_codes(graph, *found), return_index=True)[1])]
    return found[0, :count], found[1, :count]


def groups(graph: Topology) -> tuple[Ints, Ints]:
    """The groups of `Allowed` for sources and for targets, spelt out even if nothing is filtered."""
    allowed, everyone = Allowed.of(graph), np.zeros(graph.size, np.int32)
    return allowed[1:3] if len(allowed.target_group) else (everyone, everyone)


def pair_codes(graph: Topology, sources: Ints, targets: Ints) -> Ints:
    """One number for each pair, the same for all its copies. They sort by source, then by target."""
    if graph.kind == "undirected":
        sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
    return sources.astype(np.int64) << 32 | targets


def _ends(codes: Ints) -> tuple[Ints, Ints]:
    return (codes >> 32).astype(np.int32), (codes & 0xFFFFFFFF).astype(np.int32)


@memoised
def _link_codes(graph: Topology) -> Ints:
    return pair_codes(graph, *quantities.distinct_links(graph))


def _stored(graph: Topology) -> Links:
    return Links(*quantities.distinct_links(graph)) if graph.links is None else graph.links


@memoised
def _pair_of_rows(graph: Topology) -> Ints:
    links = _stored(graph)
    return np.searchsorted(_link_codes(graph), pair_codes(graph, links.sources, links.targets))


def _hide(graph: Topology, hidden: Mask) -> Split:
    return Split(_keep(graph, ~hidden[_pair_of_rows(graph)]), *_ends(_link_codes(graph)[hidden]))


def _keep(graph: Topology, kept: Mask, **changes: Any) -> Topology:
    """The network of some rows of its links."""
    links = _stored(graph)
    changes["whole"] = None  # a larger network's degrees would count the hidden links
    if graph.events is None:
        return graph.with_links(links.take(kept), **changes)
    # The rows are the pairs of one event after another. An event that loses any falls into the rest.
    sizes = quantities.row_sizes(graph.events).astype(np.int64)
    event = np.repeat(np.arange(len(sizes)), sizes * (sizes - 1) // 2)
    intact = (np.bincount(event[~kept], minlength=len(sizes)) == 0) & (sizes > 1)
    loose = np.flatnonzero(kept & ~intact[event])
    members = np.column_stack([links.sources[loose], links.targets[loose]]).ravel().astype(np.int32)
    starts = np.arange(0, len(members) + 1, 2, dtype=np.int32)
    pieces = csr_array((np.ones(len(members), bool), members, starts), shape=(len(loose), graph.size))
    train = graph.with_links(links.take(np.append(np.flatnonzero(intact[event]), loose)), **changes)
    return replace(train, events=vstack([graph.events[np.flatnonzero(intact)], pieces], format="csr"))


def _are_usable(links: Links, decay: Decay | None) -> bool:
    weighable = links.weights is None or (np.isfinite(links.weights) & (links.weights > 0)).all()
    return bool(weighable and (decay is None or links.times is None or np.isfinite(links.times).all()))
