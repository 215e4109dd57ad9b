"""Names for the array types that pass between modules."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy from scipy.sparse import csr_array

Array = NDArray[Any]
Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


class Csr(NamedTuple):
    """A sparse pattern as kernels take it. Row x is `indices[indptr[x]:indptr[x + 1]]`.

    Both are uint32, which spares numba a test for a negative index at every step.
    """

    indptr: Array
    indices: Array

    @classmethod
    def of(cls, matrix: csr_array) -> Csr:
        return cls(unsigned(matrix.indptr), unsigned(matrix.indices))


def unsigned(numbers: Ints) -> Array:
    """Node numbers as contiguous uint32, so that each kernel is compiled for one type only."""
    return np.require(numbers, np.int32, ["C", "W"]).view(np.uint32)


def comparable(scores: Any) -> Any:
    """The leading 33 bits of scores (Veltkamp's split). Ranks ignore the rest, which depends on sum order."""
    split = 1048577.0 * scores
    return split - (split - scores)


def positions(counts: Ints, first: int = 0) -> Ints:
    """Numbers from `first` within each of the consecutive groups that have these sizes."""
    steps, sizes = np.ones(counts.sum(), np.int64), counts[counts > 0]
    steps[np.cumsum(sizes[:-1])] = 1 - sizes[:-1]
    steps[:1] = first
    return np.cumsum(steps, out=steps)
