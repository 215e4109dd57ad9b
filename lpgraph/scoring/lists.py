"""Ranked lists of targets, one per source."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lpgraph.core.arrays import Array, Floats, Ints, Mask, positions
from lpgraph.core.keys import Keys, Side
from lpgraph.scoring.blocks import side_by_side


@dataclass(frozen=True, eq=False)
class Lists:
    """Each source's targets, best first, one list after another. Nodes are numbers, or keys once `keyed`."""

    sources: Array
    counts: Ints
    """The length of each source's list, which may be 0."""
    targets: Array
    scores: Floats
    from_fallback: Mask | None = None

    @classmethod
    def from_kernel(cls, sources: Ints, best: tuple[Array, Array, Floats]) -> Lists:
        counts, targets, scores = best
        total = counts.sum()
        return cls(sources, counts, targets[:total].view(np.int32), scores[:total])

    @classmethod
    def join(cls, parts: Sequence[Lists], keys: Keys | None = None) -> Lists:
        """One or more blocks as one, between `keys` if they are given."""

        def column(name: str, side: Side | None = None) -> Array:
            values = np.concatenate([getattr(part, name) for part in parts])
            return values if side is None else side.of(values)

        targets, scores = side_by_side(
            sum(len(part.scores) for part in parts),
            lambda: column("targets", keys.targets if keys else None),
            lambda: column("scores"),
        )
        joined = cls(column("sources", keys.sources if keys else None), column("counts"), targets, scores)
        if all(part.from_fallback is None for part in parts):
            return joined
        return replace(joined, from_fallback=np.concatenate([part.fallback_rows() for part in parts]))

    def row_sources(self) -> Array:
        """The source of each row, beside `targets`."""
        return np.repeat(self.sources, self.counts)

    def ranks(self) -> Ints:
        """The rank of each row in its list, from 1."""
        return positions(self.counts, first=1)

    def fallback_rows(self) -> Mask:
        return np.zeros(len(self.targets), dtype=bool) if self.from_fallback is None else self.from_fallback

    def keyed(self, keys: Keys) -> Lists:
        return replace(self, sources=keys.sources.of(self.sources), targets=keys.targets.of(self.targets))

    def short(self, top_k: int) -> Array:
        """The sources with fewer than `top_k` targets."""
        return self.sources[self.counts < top_k]

    def filled(self, fallback: Lists, top_k: int) -> Lists:
        """These lists topped up from `fallback`, which has a list for each of `short(top_k)`."""
        short = np.flatnonzero(self.counts < top_k)
        owners = np.concatenate(
            [np.repeat(np.arange(len(self.sources)), self.counts), np.repeat(short, fallback.counts)]
        )
        targets = np.concatenate([self.targets, fallback.targets])
        rows = np.flatnonzero(~pd.DataFrame({"owner": owners, "target": targets}).duplicated())
        rows = rows[np.argsort(owners[rows], kind="stable")]
        counts = np.bincount(owners[rows], minlength=len(self.sources))
        rows = rows[positions(counts) < top_k]
        scores = np.concatenate([self.scores, fallback.scores])
        return Lists(
            self.sources, counts.clip(max=top_k), targets[rows], scores[rows], rows >= len(self.targets)
        )
