"""Node properties as features of a pair."""

import numbers
from collections.abc import Sequence

import numpy as np
import pandas as pd
lazy from scipy.sparse import csr_array, diags_array

from lpgraph.core.arrays import Array, Floats, Ints
from lpgraph.core.errors import InputError, unknown
from lpgraph.core.quantities import inverse, row_sizes
from lpgraph.core.topology import Topology, memoised
from lpgraph.scoring.learning.features import LARGEST, Part


def numeric(graph: Topology, names: Sequence[str]) -> dict[str, Floats]:
    """Those of the properties that hold one number per node. A missing one is the median."""
    return {name: values for name in names if isinstance(values := encoded(graph, name), np.ndarray)}


class Alike(Part):
    """How alike the two ends are in a property.

    For numbers it is 1 / (1 + their difference in standard deviations). For vectors and lists of tags it is
    the cosine, and for anything else whether the values are equal. There, a missing value matches nothing.
    """

    def __init__(self, graph: Topology, name: str) -> None:
        self.names, self.values = [f"alike in {name}"], encoded(graph, name)
        self.deviation = (self.values.std() or 1.0) if isinstance(self.values, np.ndarray) else 1.0

    def fill(self, sources: Ints, targets: Ints, out: Array) -> None:
        first, second = self.values[sources], self.values[targets]
        if isinstance(self.values, np.ndarray):
            out[0] = 1 / (1 + np.abs(first - second) / self.deviation)
        else:
            out[0] = (first * second).sum(axis=1)

    def work(self, sources: Ints, targets: Ints) -> Floats | float:
        if isinstance(self.values, np.ndarray):
            return 0
        sizes = row_sizes(self.values).astype(float)
        return np.asarray(sizes[sources] + sizes[targets])


@memoised
def encoded(graph: Topology, name: str) -> Floats | csr_array:
    """A number per node, or a row of unit length."""
    if name not in graph.columns:
        raise unknown("node property", name, graph.columns)
    items = pd.Series(graph.columns[name]).explode().dropna()
    if items.empty:
        raise InputError(f"no node has a value of {name!r}; leave it out of features")
    lengths = items.index.value_counts()
    are_numbers = all(issubclass(kind, numbers.Real) for kind in set(map(type, items)))
    if are_numbers and lengths.nunique() == 1:
        values = items.astype(float).clip(-LARGEST, LARGEST)
        if lengths.max() == 1:
            return np.asarray(values.reindex(range(graph.size), fill_value=values.median()))
        columns = items.groupby(level=0).cumcount()
    else:
        values, columns = np.ones(len(items)), pd.factorize(items)[0]
    rows = csr_array((values, (items.index, columns)), shape=(graph.size, columns.max() + 1))
    return csr_array(diags_array(inverse(np.sqrt((rows * rows).sum(axis=1)))) @ rows)
