"""The log-odds of `auto`'s model. Unlike BLAS, a loop gives a pair the same bits wherever it stands."""

from typing import NamedTuple

import numpy as np

from lpgraph.core.arrays import Array, Floats
from lpgraph.kernels import kernel

# So many pairs go through all units together, and stay in the fastest cache.
BATCH = 128


class Layers(NamedTuple):
    """float32. There are a multiple of four inputs, one of which is always 1."""

    inner: Array
    """A row of weights per unit. The first unit is linear, and the others are rectified."""
    outer: Array


@kernel
def forward(layers: Layers, inputs: Array) -> Floats:
    """`inputs` has a row per input and a column per pair."""
    inner, outer = layers
    out = np.zeros(inputs.shape[1])
    batch, sums = np.zeros((len(inputs), BATCH), np.float32), np.empty(BATCH, np.float32)
    for start in range(0, len(out), BATCH):
        totals = out[start : start + BATCH]
        for j in range(len(inputs)):
            row = inputs[j, start:]
            for i in range(len(totals)):
                batch[j, i] = row[i]
        for unit in range(len(outer)):
            sums[:] = 0
            for j in range(0, len(inputs), 4):
                a, b, c, d = inner[unit, j], inner[unit, j + 1], inner[unit, j + 2], inner[unit, j + 3]
                first, second, third, fourth = batch[j], batch[j + 1], batch[j + 2], batch[j + 3]
                for i in range(BATCH):
                    sums[i] += (a * first[i] + b * second[i]) + (c * third[i] + d * fourth[i])
            floor, weight = np.float32(0 if unit else -np.inf), outer[unit]
            for i in range(len(totals)):
                totals[i] += weight * max(sums[i], floor)
    return out
