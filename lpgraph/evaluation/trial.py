"""One split, made ready to be put to any method."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
lazy from scipy.sparse import csr_array, eye_array

from lpgraph.core import quantities
from lpgraph.core.allowed import known_pairs
from lpgraph.core.arrays import Floats, Ints
from lpgraph.core.topology import Topology, pattern
from lpgraph.scoring import splits

# Sources are sampled when a method's rows would hold more numbers than this, but never to fewer than these.
MOST_WORK = 2**30
FEWEST_SOURCES = 1000


@dataclass(frozen=True, eq=False)
class Trial:
    """Pairs are ordered, as they are when serving: an undirected link is hidden from each of its ends."""

    split: splits.Split
    seed: int = 0
    sample: int | None = None
    """How many sources to rank from. By default all, unless that is too much work."""
    negatives: tuple[Ints, Ints] | None = None
    """What the hidden links are ranked against, if not all other pairs."""

    @property
    def graph(self) -> Topology:
        return self.split.train

    @cached_property
    def hidden(self) -> csr_array:
        """The pattern of hidden links that could be suggested."""
        graph, split = self.graph, self.split
        pairs = pattern(graph.size, split.sources, split.targets, both_ways=graph.kind == "undirected")
        sources, targets = quantities.row_numbers(pairs), pairs.indices
        allowed = splits.could_be_suggested(graph, sources, targets)
        return pattern(graph.size, sources[allowed], targets[allowed])

    @cached_property
    def hidden_links(self) -> tuple[Ints, Ints]:
        """The same, with an undirected link once."""
        sources, targets = quantities.row_numbers(self.hidden), self.hidden.indices
        once = np.unique(splits.pair_codes(self.graph, sources, targets), return_index=True)[1]
        return sources[once], targets[once]

    @cached_property
    def passed_over(self) -> tuple[Ints, Ints]:
        """The pairs that pass the filters and still are no candidates: known ones, and a node with itself."""
        pairs = known_pairs(self.graph) + eye_array(self.graph.size, dtype=bool, format="csr")
        sources, targets = quantities.row_numbers(pairs), pairs.indices
        source_group, target_group = splits.groups(self.graph)
        inside = source_group[sources] == target_group[targets]
        return sources[inside], targets[inside]

    @cached_property
    def candidate_counts(self) -> Ints:
        """How many targets are allowed for each node."""
        source_group, target_group = splits.groups(self.graph)
        sizes = np.bincount(target_group + 2, minlength=source_group.max(initial=0) + 3)
        passed_over = np.bincount(self.passed_over[0], minlength=self.graph.size)
        return np.asarray(sizes[source_group + 2] - passed_over)

    @cached_property
    def all_sources(self) -> Ints:
        return np.flatnonzero(self.candidate_counts).astype(np.int32)

    def sources(self, work: Floats | None = None) -> Ints:
        """The sources to rank from, given the work of each of `all_sources`. Samples nest."""
        count = self.sample
        if count is None and work is not None and work.sum() > MOST_WORK:
            count = max(int(MOST_WORK / work.mean()), FEWEST_SOURCES)
        if count is None:
            return self.all_sources
        # Those with a hidden link are spread evenly over the order, so that every sample has its share.
        shuffled = np.random.default_rng(self.seed).permutation(self.all_sources)
        tested = quantities.row_sizes(self.hidden)[shuffled] > 0
        place = np.where(
            tested, (np.cumsum(tested) - 1) / tested.sum(), np.cumsum(~tested) / (~tested).sum().clip(1)
        )
        return np.sort(shuffled[np.argsort(place, kind="stable")[:count]])

    def tested(self, sources: Ints) -> Ints:
        """Those of the sources that have a hidden link."""
        return sources[quantities.row_sizes(self.hidden)[sources] > 0]

    def counts(self) -> dict[str, int]:
        sources, targets = self.hidden_links
        unseen = quantities.degrees(self.graph) == 0
        return {
            "train_links": self.graph.link_count,
            "test_links": len(sources),
            "unseen_end": int((unseen[sources] | unseen[targets]).sum()),
            "excluded": len(self.split.sources) - len(sources),
        }
