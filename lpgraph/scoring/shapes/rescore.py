"""A dear pair scorer over the best candidates of cheap scorers."""

from collections.abc import Sequence

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Floats, Ints
from lpgraph.core.quantities import row_numbers
from lpgraph.scoring.lists import Lists
from lpgraph.scoring.scorer import Evidence, Scorer, best_of


class Rescore(Scorer):
    """The reach is the union of each cheap scorer's best `size` targets. Given pairs are scored exactly."""

    out_of_reach = -np.inf

    def __init__(self, scorer: Scorer, cheap: Sequence[Scorer], size: int, chosen_by: str) -> None:
        super().__init__(scorer.graph)
        self.scorer, self.cheap, self.size = scorer, cheap, min(size, max(scorer.graph.size, 1))
        shortlisted = f"only each source's best {size:,} candidates by {chosen_by} were scored"
        self.approximate = (
            "; ".join(filter(None, [shortlisted if size < scorer.graph.size else None, scorer.approximate]))
            or None
        )
        self.note, self.block_work = scorer.note, scorer.block_work

    def rows(self, sources: Ints, allowed: Allowed | None = None) -> csr_array:
        rows = self.shortlist(sources, Allowed.of(self.graph) if allowed is None else allowed)
        scores = self.scorer.pairs(sources[row_numbers(rows)], rows.indices)
        return csr_array((scores, rows.indices, rows.indptr), shape=rows.shape)

    def top(self, sources: Ints, k: int, allowed: Allowed) -> Lists:
        return best_of(sources, self.rows(sources, allowed._replace(floor=-np.inf)), k, allowed)

    def shortlist(self, sources: Ints, allowed: Allowed) -> csr_array:
        """The candidates, as a pattern with a row per source."""
        lists = [cheap.top(sources, self.size, allowed) for cheap in self.cheap]
        rows = np.concatenate(
            [np.repeat(np.arange(len(sources), dtype=np.int32), part.counts) for part in lists]
        )
        targets = np.concatenate([part.targets for part in lists])
        return csr_array((np.ones(len(rows), bool), (rows, targets)), shape=(len(sources), self.graph.size))

    def pairs(self, sources: Ints, targets: Ints) -> Floats:
        return self.scorer.pairs(sources, targets)

    def score_pairs(self, sources: Ints, targets: Ints) -> Floats:
        return self.scorer.score_pairs(sources, targets)

    def explain(self, source: int, target: int) -> Evidence:
        return self.scorer.explain(source, target)

    def pair_work(self, sources: Ints, targets: Ints) -> Floats:
        return self.scorer.pair_work(sources, targets)

    def work(self, sources: Ints) -> Floats:
        # Two pairs per source tell what a source costs once, and what each further pair adds.
        twice = np.repeat(sources, 2)
        first, further = self.scorer.pair_work(twice, twice).reshape(-1, 2).T
        listing = sum(cheap.top_work(sources) for cheap in self.cheap)
        return np.asarray(first + further * self.size * len(self.cheap) + listing)
