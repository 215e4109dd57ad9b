"""Training pairs. Links are hidden, and the features of both classes come from the network that is left."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core import quantities
from lpgraph.core.arrays import Array, Csr, Floats, Ints, Mask, unsigned
from lpgraph.core.errors import InputError
from lpgraph.core.topology import Rules, Topology
from lpgraph.scoring import blocks, splits
from lpgraph.scoring.learning.features import Features
from lpgraph.scoring.scorer import Scorer, entries
from lpgraph.scoring.splits import Split
lazy from lpgraph.kernels.nearby import new_pairs

LEAST_EXAMPLES = 10
# Holdouts by time go back no further than this share of the links.
EARLIEST_CUT = 0.55
# The guide's scores are added up over this many sources, to set the rate of drawing.
PILOT_SOURCES = 256


class TooFewLinksError(InputError):
    """The network is too small, or too bare, to learn from."""


class Examples(NamedTuple):
    columns: Array
    """A row per feature and a column per pair."""
    linked: Mask
    chance: Floats
    """How often the pair would be drawn on average if it were no link, as a multiple of a link's chance."""

    @classmethod
    def join(cls, parts: list[Examples]) -> Examples:
        return cls(*(np.concatenate(column, axis=-1) for column in zip(*parts, strict=True)))

    def take(self, rows: Ints) -> Examples:
        return Examples(self.columns.take(rows, axis=1), self.linked[rows], self.chance[rows])


@dataclass(frozen=True)
class Sampling:
    holdout: float
    most_holdouts: int
    wanted_links: int
    """Holdouts are added, or sources left out, to get about this many hidden links."""
    guided_ratio: float
    """Unlinked pairs per hidden link that are drawn from the guide's reach, in proportion to its scores."""
    uniform_ratio: float = 0
    """The same, from all pairs alike. Unless it is 0, hidden links beyond that reach are examples too."""


def draw_examples(
    graph: Topology,
    sampling: Sampling,
    guide: Callable[[Topology], Scorer],
    features: Callable[[Topology], Features],
    seed: int,
) -> Examples:
    """The rules about what may be suggested do not apply: every link has something to teach."""
    graph = replace(graph, rules=Rules())
    hidden = sampling.holdout * graph.link_count
    parts: list[Examples] = []
    if hidden >= LEAST_EXAMPLES:
        count = int(np.clip(round(sampling.wanted_links / hidden), 1, sampling.most_holdouts))
        share, random = sampling.wanted_links / count / hidden, np.random.default_rng(seed)
        for split in holdouts(graph, sampling.holdout, count, seed):
            parts += _Draw(split, sampling, guide(split.train), features(split.train), share, random).run()
    links = sum(int(part.linked.sum()) for part in parts)
    if min(links, sum(len(part.linked) for part in parts) - links) < LEAST_EXAMPLES:
        raise TooFewLinksError(
            f"this network of {graph.link_count:,} links is too small to learn from: hiding "
            f"{sampling.holdout:.0%} of them must give {LEAST_EXAMPLES} linked and as many unlinked "
            "candidates; use auto, or a method that needs no training"
        )
    return Examples.join(parts)


def holdouts(graph: Topology, share: float, count: int, seed: int) -> Iterator[Split]:
    """Up to `count` splits: by time if the newest links can be told from the rest, and otherwise random."""
    if splits.has_times(graph):
        split = splits.newest(graph, 1 - share)
        if _present(split)[[split.sources, split.targets]].all(axis=0).sum() >= LEAST_EXAMPLES:
            yield split
            cuts = 1 - share * (1 + np.arange(1, count) / 2)
            yield from (splits.newest(graph, cut, cut + share) for cut in cuts[cuts >= EARLIEST_CUT])
            return
    yield from (splits.holdout(graph, share, seed * count + number) for number in range(count))


def _present(split: Split) -> Mask:
    """The nodes that examples may join. In a split by time, one without links is not there yet."""
    return quantities.degrees(split.train) >= (split.cut is not None)


class _Draw:
    """The examples of one holdout, for a random `share` of the sources.

    An undirected pair belongs to its smaller end.
    """

    def __init__(
        self,
        split: Split,
        sampling: Sampling,
        guide: Scorer,
        features: Features,
        share: float,
        random: np.random.Generator,
    ) -> None:
        graph = self.graph = split.train
        self.split, self.guide, self.features, self.present = split, guide, features, _present(split)
        chosen = self.present & (random.random(graph.size) < share)
        chosen[graph.second_side or graph.size :] = False
        self.sources = np.flatnonzero(chosen).astype(np.int32)
        self.seeds = random.integers(2**32, size=len(self.sources))
        kept = chosen[split.sources] & self.present[split.targets]
        self.links = split.sources[kept], split.targets[kept]
        self.block_work = guide.block_work

        pilot = self.sources[:: len(self.sources) // PILOT_SOURCES + 1]
        pieces = blocks.cut(guide.work(pilot), guide.block_work, wanted=1)
        mass = sum(self._candidates(pilot[block]).data.sum() for block, _ in pieces)
        self.guided_rate = (
            sampling.guided_ratio * kept.sum() * len(pilot) / max(mass * len(self.sources), 1e-300)
        )
        pairs = (
            len(self.sources) * (graph.size - graph.second_side) / (2 if graph.kind == "undirected" else 1)
        )
        self.uniform_rate = min(sampling.uniform_ratio * kept.sum() / max(pairs, 1), 1)

    def run(self) -> Iterator[Examples]:
        if len(self.links[0]):
            work = self.guide.work(self.sources)
            yield from blocks.run(
                self, _Draw._block, (self.sources, self.seeds), work=work, description="Learning"
            )

    def _candidates(self, sources: Ints) -> csr_array:
        """The guide's rows, without the pairs that are linked or belong to another source."""
        rows, graph = self.guide.rows(sources), self.graph
        assert isinstance(rows, csr_array)
        lowest = sources + 1 if graph.kind == "undirected" else np.full(len(sources), graph.second_side)
        parts = new_pairs(Csr.of(graph.arcs), unsigned(sources), unsigned(lowest), Csr.of(rows), rows.data)
        return csr_array(parts, shape=rows.shape)

    def _block(self, sources: Ints, seeds: Ints) -> Examples:
        graph, random, rows = self.graph, np.random.default_rng(seeds[0]), self._candidates(sources)
        guided = np.flatnonzero(random.random(rows.nnz) < self.guided_rate * rows.data)
        count = random.poisson(self.uniform_rate * len(sources) * (graph.size - graph.second_side))
        starts = np.append(
            sources[np.searchsorted(rows.indptr, guided, "right") - 1], random.choice(sources, count)
        )
        ends = np.append(
            rows.indices[guided], random.integers(graph.second_side, graph.size, count, np.int32)
        )
        unlinked = splits.are_negatives(self.split, starts, ends) & self.present[ends]
        if graph.kind == "undirected":
            unlinked &= starts < ends

        here = slice(*np.searchsorted(self.links[0], [sources[0], sources[-1] + 1]))
        starts, ends = (
            np.append(self.links[0][here], starts[unlinked]),
            np.append(self.links[1][here], ends[unlinked]),
        )
        linked = np.arange(len(starts)) < here.stop - here.start
        order = np.argsort(starts, kind="stable")
        scores = entries(rows, np.searchsorted(sources, starts[order]), ends[order], 0.0)
        chance = np.minimum(self.guided_rate * scores, 1) + self.uniform_rate
        order = order[chance > 0]
        return Examples(self.features.of(starts[order], ends[order]), linked[order], chance[chance > 0])
