"""The model of `auto`: a logistic regression, and a layer of rectified units that corrects it.

Both are fitted with each example's chance of being drawn as an offset to its log-odds. That undoes the
sampling as inverse-probability weights would, with less noise (Fithian and Hastie 2014).
"""

from collections.abc import Sequence

import numpy as np
lazy import scipy

from lpgraph.core.arrays import Array, Floats
from lpgraph.scoring.learning.examples import Examples
from lpgraph.scoring.learning.learned import Model
lazy from lpgraph.kernels.perceptron import Layers, forward

# Holdouts of a small network repeat the same few pairs, its missing links among the unlinked ones. So the
# fewer links there are than this, the more the model is held to the features that are trusted anywhere.
FEW_LINKS = 800
RIDGE = 10.0
# A feature that hardly varied in training must not be blown up when it differs in the whole network.
LEAST_SPREAD = 0.05
NEWTON_ROWS = 50_000
UNITS = 64
EPOCHS = 6
BATCH = 256
RATE = 0.01
DECAY = 0.3


class Perceptron(Model):
    def __init__(self, examples: Examples, *, links: int, trusted: Sequence[int], seed: int) -> None:
        random = np.random.default_rng(seed)
        columns, linked, chance = examples.take(random.permutation(len(examples.linked)))
        sample = np.abs(columns[:, :NEWTON_ROWS])
        units = [np.quantile(row[row > 0], 0.1) if row.any() else 1 for row in sample]
        self.units = np.maximum(units, 1e-12).astype(np.float32)[:, None]
        squashed = _squash(columns[:, :NEWTON_ROWS], self.units)
        self.mean, self.spread = squashed.mean(axis=1), squashed.std(axis=1) + LEAST_SPREAD

        inputs, offsets = np.ascontiguousarray(self._inputs(columns).T), -np.log(chance).astype(np.float32)
        doubt = (FEW_LINKS / links) ** 2
        ridge = np.full(inputs.shape[1], RIDGE * (1 + 10 * doubt))
        ridge[[*trusted, len(columns)]] = 0.1
        linear = _regress(inputs[:NEWTON_ROWS], linked[:NEWTON_ROWS], offsets[:NEWTON_ROWS], ridge)
        inner, outer = _descend(inputs, linked, offsets + inputs @ linear, random)
        self.layers = Layers(np.vstack([linear, inner.T]), np.append(np.float32(1), outer / (1 + doubt)))

    def log_odds(self, columns: Array) -> Floats:
        return forward(self.layers, self._inputs(columns))

    def _inputs(self, columns: Array) -> Array:
        """Standardised signed logarithms, then a 1, then zeros up to a multiple of four."""
        inputs = np.zeros((len(columns) // 4 * 4 + 4, columns.shape[1]), np.float32)
        inputs[len(columns)] = 1
        for i, values in enumerate(columns):  # a row stays in the cache
            inputs[i] = (_squash(values, self.units[i]) - self.mean[i]) / self.spread[i]
        return inputs


def _squash(values: Array, unit: Array) -> Array:
    return np.asarray(np.copysign(np.log(1 + np.abs(values) / unit), values))


def _regress(inputs: Array, linked: Array, offsets: Array, ridge: Floats) -> Array:
    """Ridge logistic regression by Newton's method, which halves a step that does not help."""

    def loss(weights: Floats) -> float:
        log_odds = inputs @ weights.astype(np.float32) + offsets
        errors = np.logaddexp(0, np.where(linked, -log_odds, log_odds))
        return float(errors.sum(dtype=np.float64) + ridge @ weights**2 / 2)

    weights = (inputs == 1).all(axis=0) * -float(offsets.mean())
    now = loss(weights)
    for _ in range(30):
        chances = scipy.special.expit(inputs @ weights.astype(np.float32) + offsets)
        scaled = inputs * np.sqrt(chances * (1 - chances))[:, None]
        step = np.linalg.solve(
            scaled.T @ scaled + np.diag(ridge), (chances - linked) @ inputs + ridge * weights
        )
        before = now
        while (now := loss(weights - step)) > before and np.abs(step).max() > 1e-6:
            step /= 2
        weights -= step
        if before - now < 1e-3 * now:
            break
    return np.asarray(weights, dtype=np.float32)


def _descend(
    inputs: Array, linked: Array, offsets: Array, random: np.random.Generator
) -> tuple[Array, Array]:
    """The weights of the hidden layer, by Adam with weight decay and a rate that falls to 0."""
    count, width = inputs.shape
    weights = random.standard_normal((width + 1, UNITS), np.float32) / width**0.5
    inner, outer = weights[:-1], weights[-1]
    outer[:] = 0
    slope, mean, square = np.zeros((3, *weights.shape), np.float32)
    starts = np.concatenate([random.permutation(np.arange(0, count, BATCH)) for _ in range(EPOCHS)])
    for step, start in enumerate(starts.tolist(), 1):
        rows = slice(start, start + BATCH)
        hidden = np.maximum(inputs[rows] @ inner, 0)
        errors = scipy.special.expit(hidden @ outer + offsets[rows]) - linked[rows]
        slope[:-1] = ((inputs[rows].T * errors) @ np.sign(hidden)) * outer
        slope[-1] = errors @ hidden
        mean += 0.1 * (slope - mean)
        square += 0.01 * (slope * slope - square)
        rate = RATE * min(step / 20, 1.01 - step / len(starts))
        weights -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-6) + DECAY * weights)
        weights[np.abs(weights) < 1e-12] = 0  # subnormal numbers are slow
    return inner, outer
