"""The numbers that a model sees of a pair."""

from collections.abc import Mapping

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core.arrays import Array, Floats, Ints
from lpgraph.core.topology import Topology
from lpgraph.scoring.prepare import prepare
from lpgraph.scoring.spec import Spec

# Features are float32, and models square them.
LARGEST = 1e18


class Part:
    """Some features, prepared for one graph. On an undirected one they are the same from either end."""

    names: list[str]
    approximate: str | None = None

    def fill(self, sources: Ints, targets: Ints, out: Array) -> None:
        """Write a row per name and a column per pair. Pairs with the same source are consecutive."""
        raise NotImplementedError

    def work(self, sources: Ints, targets: Ints) -> Floats | float:
        """What `Scorer.pair_work` means, beyond the features themselves."""
        return 0


class Features:
    def __init__(self, *parts: Part) -> None:
        self.parts = parts
        self.names = [name for part in parts for name in part.names]
        self.approximate = (
            "; ".join(dict.fromkeys(part.approximate for part in parts if part.approximate)) or None
        )

    def of(self, sources: Ints, targets: Ints) -> Array:
        """A float32 matrix with a row per feature and a column per pair."""
        columns, start = np.empty((len(self.names), len(sources)), np.float32), 0
        for part in self.parts if len(sources) else ():
            part.fill(sources, targets, columns[start : start + len(part.names)])
            start += len(part.names)
        return columns

    def work(self, sources: Ints, targets: Ints) -> Floats:
        held = np.full(len(sources), float(len(self.names)))
        return np.asarray(held + sum(part.work(sources, targets) for part in self.parts))


class OfMethod(Part):
    """The score of any method. On an undirected network an asymmetric one's two directions are added."""

    def __init__(self, graph: Topology, spec: Spec) -> None:
        self.names, self.scorer = [str(spec)], prepare(spec, graph)
        self.both_ways = graph.kind == "undirected" and not spec.symmetric(graph.kind)
        self.approximate = self.scorer.approximate

    def fill(self, sources: Ints, targets: Ints, out: Array) -> None:
        scores = self.scorer.pairs(sources, targets)
        if self.both_ways:
            scores = scores + self.scorer.score_pairs(targets, sources)
        out[0] = scores.clip(-LARGEST, LARGEST)

    def work(self, sources: Ints, targets: Ints) -> Floats:
        return self.scorer.pair_work(sources, targets)


class OfNodes(Part):
    """Numbers about the two ends: on an undirected network the smaller and the larger."""

    def __init__(self, graph: Topology, numbers: Mapping[str, Array]) -> None:
        self.sorted = graph.kind == "undirected"
        ends = ("smaller", "larger") if self.sorted else ("source's", "target's")
        self.names = [f"{end} {name}" for end in ends for name in numbers]
        by_name = np.reshape(list(numbers.values()), (len(numbers), graph.size))
        self.values = by_name.clip(-LARGEST, LARGEST).astype(np.float32)

    def fill(self, sources: Ints, targets: Ints, out: Array) -> None:
        ends, half = (self.values.take(sources, axis=1), self.values.take(targets, axis=1)), len(self.values)
        out[:half], out[half:] = (np.minimum(*ends), np.maximum(*ends)) if self.sorted else ends


def entries_at(matrix: csr_array, sources: Ints, targets: Ints) -> Floats:
    """scipy answers with a matrix if there are no pairs."""
    return np.asarray(matrix[sources, targets], dtype=np.float64) if len(sources) else np.empty(0)
