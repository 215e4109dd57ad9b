"""How new lists differ from the stored ones."""

from dataclasses import dataclass

import numpy as np

from lpgraph.core.arrays import Ints, Mask, comparable
from lpgraph.store.predictions import Rows


@dataclass(frozen=True)
class Difference:
    created: Mask
    """For each new row, whether its pair is not stored."""
    updated: Mask
    """For each new row, whether its pair is stored with another score, rank or method."""
    deleted: Ints
    """For each source, how many stored rows must go. A second copy of a pair is one of them."""
    changed: Mask
    """For each source, whether any of the above concerns it."""

    @classmethod
    def between(cls, old: Rows, new: Rows, sources: int) -> Difference:
        found, same = np.zeros((2, len(new.pairs)), dtype=bool)
        if len(old.pairs):
            order = np.argsort(old.pairs)
            twin = order.take(np.searchsorted(old.pairs[order], new.pairs), mode="clip")
            found = old.pairs[twin] == new.pairs
            same = found & (old.ranks[twin] == new.ranks)
            same &= comparable(old.scores[twin]) == comparable(new.scores)

        def per_source(owners: Ints) -> Ints:
            return np.bincount(owners, minlength=sources)

        deleted = per_source(old.owners) - per_source(new.owners[found])
        return cls(~found, found & ~same, deleted, deleted + per_source(new.owners[~same]) > 0)
