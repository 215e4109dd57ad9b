"""The best new links and the weakest existing ones, over a whole network.

On an undirected network a pair counts once, and an asymmetric method's two directions are added.
"""

import math
from collections.abc import Callable, Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from lpgraph.core import quantities
from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Floats, Ints, Mask, comparable
from lpgraph.scoring import blocks
from lpgraph.scoring.lists import Lists
from lpgraph.scoring.scorer import Scorer

# A first look at some sources gives a bar, so that the first blocks need not list `count` targets for each.
SAMPLE_STEP, SAMPLE_TARGETS = 32, 16


class Pairs(NamedTuple):
    sources: Ints
    targets: Ints
    scores: Floats

    @classmethod
    def of(cls, lists: Lists) -> Pairs:
        return cls(lists.row_sources(), lists.targets, lists.scores)

    def lists(self) -> Lists:
        """A list of one for each pair."""
        return Lists(self.sources, np.ones(len(self.sources), np.int64), self.targets, self.scores)

    def take(self, rows: Ints | Mask) -> Pairs:
        return Pairs(self.sources[rows], self.targets[rows], self.scores[rows])

    def plus(self, other: Pairs) -> Pairs:
        return Pairs._make(map(np.append, self, other, strict=True))

    def first(self, count: int, sign: int = -1) -> Pairs:
        """The `count` highest, or with `sign` 1 the lowest, in order. Ties go by key."""
        ranks = sign * comparable(self.scores)
        rows = np.arange(len(ranks))
        if len(rows) > count:
            rows = np.flatnonzero(ranks <= np.partition(ranks, count - 1)[count - 1])
        return self.take(rows[np.lexsort((self.targets[rows], self.sources[rows], ranks[rows]))[:count]])

    def unordered(self) -> Pairs:
        """Each pair once, the smaller node first."""
        low, high = np.minimum(self.sources, self.targets), np.maximum(self.sources, self.targets)
        rows = np.unique(low.astype(np.int64) << 32 | high, return_index=True)[1]
        return Pairs(low, high, self.scores).take(rows)

    def floor(self, count: int) -> float:
        """What a pair must score to join these, which are in order, as one of the best `count`."""
        return float(comparable(self.scores[count - 1])) if len(self.scores) >= count else -np.inf


NO_PAIRS = Pairs(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0))


def best(scorer: Scorer, sources: Ints, count: int, allowed: Allowed, symmetric: bool) -> Pairs:
    if scorer.graph.kind != "undirected" or symmetric:
        return _best_one_way(scorer, sources, count, allowed)
    # A pair that reaches a given sum reaches half of it in one direction. A first pass finds such a sum.
    found = _both_ways(scorer, _best_one_way(scorer, sources, count, allowed._replace(floor=-np.inf)))
    floor = max(found.first(count).floor(count), allowed.floor)
    halves = allowed.unfiltered()._replace(floor=floor / 2 - abs(floor) * 1e-9)
    k, found = 16, NO_PAIRS
    while len(sources):
        full = []
        for lists in _top(scorer, sources, k, lambda: halves):
            full.append(lists.sources[lists.counts == k])
            new = Pairs.of(lists)
            new = new.take(
                allowed.in_group(new.sources, new.targets) | allowed.in_group(new.targets, new.sources)
            )
            found = found.plus(new)
        sources, k = np.concatenate(full), k * 8
    found = _both_ways(scorer, found.unordered()).first(count)
    return found.take(comparable(found.scores) >= allowed.floor)


def weakest(scorer: Scorer, count: int, symmetric: bool, among: Mask | None = None) -> Pairs:
    starts, ends = quantities.distinct_links(scorer.graph)
    links = Pairs(starts, ends, np.zeros(len(starts)))
    if among is not None:
        links = links.take(among[starts] & among[ends])
    if scorer.graph.kind == "undirected" and not symmetric:
        return _both_ways(scorer, links).first(count, sign=1)
    return links._replace(scores=scorer.score_pairs(links.sources, links.targets)).first(count, sign=1)


def _best_one_way(scorer: Scorer, sources: Ints, count: int, allowed: Allowed) -> Pairs:
    """Blocks need only reach the best so far. That bar only prunes, so timing changes no result."""
    undirected = scorer.graph.kind == "undirected"
    # Ties go to the earlier source, if an undirected pair is sure to be met at its first end.
    ties_lose = not undirected or (scorer.approximate is None and not len(allowed.target_group))

    def merged(found: Pairs, lists: Lists) -> Pairs:
        found = found.plus(Pairs.of(lists))
        return (found.first(2 * count).unordered() if undirected else found).first(count)

    bar, found, sample = allowed.floor, NO_PAIRS, sources[::SAMPLE_STEP]
    # Made first, since it may refuse the work. It starts only when it is read.
    stream = _top(scorer, sources, count, lambda: allowed._replace(floor=bar))
    # A scorer that needs full blocks pays more for the sample than the bar saves.
    if len(sample) * SAMPLE_TARGETS >= 2 * count and scorer.wanted_blocks > 1:
        first_look = reduce(merged, _top(scorer, sample, SAMPLE_TARGETS, lambda: allowed), NO_PAIRS)
        bar = max(bar, first_look.floor(count))
    for lists in stream:
        found = merged(found, lists)
        if len(found.scores) == count:
            bar = max(bar, math.nextafter(found.floor(count), np.inf) if ties_lose else found.floor(count))
    return found


def _top(scorer: Scorer, sources: Ints, k: int, allowed: Callable[[], Allowed]) -> Iterator[Lists]:
    k = min(k, max(scorer.graph.size, 1))
    work = scorer.top_work(sources) + k
    return blocks.run(scorer, lambda scorer, block: scorer.top(block, k, allowed()), (sources,), work=work)


def _both_ways(scorer: Scorer, pairs: Pairs) -> Pairs:
    starts, ends = (
        np.concatenate([pairs.sources, pairs.targets]),
        np.concatenate([pairs.targets, pairs.sources]),
    )
    return pairs._replace(scores=scorer.score_pairs(starts, ends).reshape(2, -1).sum(axis=0))
