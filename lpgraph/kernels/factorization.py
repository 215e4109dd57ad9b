"""Menon and Elkan's latent-feature model, fitted by stochastic gradient descent with AdaGrad."""

from typing import NamedTuple

import numpy as np

from lpgraph.core.arrays import Array, Floats
from lpgraph.kernels import inlined, kernel

SKIPPED = -1


class Weights(NamedTuple):
    """The logit is l_x' F l_y + a_x' W a_y + w' b_xy + two biases of nodes + one of all."""

    latent: Floats
    """l, a row per node."""
    mixing: Floats
    """F. Only its diagonal is used on an undirected network."""
    node_mixing: Floats
    """W."""
    pair_weights: Floats
    """w."""
    biases: Floats
    """A row per node: its bias as a source, and as a target. An undirected network uses only the first."""
    bias: Floats


class Settings(NamedTuple):
    directed: bool
    ranking: bool
    learning_rate: float
    l2: float


@kernel
def fit_epoch(
    weights: Weights,
    squares: Weights,
    settings: Settings,
    nodes: Floats,
    sources: Array,
    targets: Array,
    pairs: Array,
) -> None:
    """A row of `sources` and `targets` is a link and then its negatives. `pairs` holds their features.

    `squares` has each weight's sum of squared gradients, and `nodes` the features a of each node.
    """
    sides = np.empty((2, len(weights.mixing)))
    _descend(weights, squares, settings, nodes, sources, targets, pairs, sides)


@inlined
def _descend(
    weights: Weights,
    squares: Weights,
    settings: Settings,
    nodes: Floats,
    sources: Array,
    targets: Array,
    pairs: Array,
    sides: Floats,
) -> None:
    for row in range(len(sources)):
        for column in range(int(settings.ranking), sources.shape[1]):
            x, y = sources[row, column], targets[row, column]
            if y == SKIPPED:
                continue
            logit = _logit(weights, settings, nodes, x, y, pairs[row, column])
            if settings.ranking:
                logit -= _logit(weights, settings, nodes, x, targets[row, 0], pairs[row, 0])
            error = 1 / (1 + np.exp(-logit)) - (column == 0)
            for turn in range(1 + settings.ranking):
                at = 0 if turn else column
                _update(
                    weights,
                    squares,
                    settings,
                    nodes,
                    x,
                    targets[row, at],
                    pairs[row, at],
                    -error if turn else error,
                    sides,
                )


@inlined
def _logit(weights: Weights, settings: Settings, nodes: Floats, x: int, y: int, pair: Array) -> float:
    latent, mixing, node_mixing, pair_weights, biases, bias = weights
    logit = bias[0] + biases[x, 0] + biases[y, int(settings.directed)]
    if settings.directed:
        logit += _bilinear(latent[x], mixing, latent[y])
    else:
        for i in range(len(mixing)):
            logit += latent[x, i] * mixing[i, i] * latent[y, i]
    for i in range(len(pair)):
        logit += pair_weights[i] * pair[i]
    return float(logit + _bilinear(nodes[x], node_mixing, nodes[y]))


@inlined
def _bilinear(left: Floats, matrix: Floats, right: Floats) -> float:
    total = 0.0
    for i in range(len(left)):
        if left[i]:
            row = 0.0
            for j in range(len(right)):
                row += matrix[i, j] * right[j]
            total += left[i] * row
    return total


@inlined
def _update(
    weights: Weights,
    squares: Weights,
    settings: Settings,
    nodes: Floats,
    x: int,
    y: int,
    pair: Array,
    error: float,
    sides: Floats,
) -> None:
    latent, mixing, directed = weights.latent, weights.mixing, settings.directed
    for i in range(len(mixing)):
        sides[0, i], sides[1, i] = (
            (0.0, 0.0) if directed else (mixing[i, i] * latent[y, i], mixing[i, i] * latent[x, i])
        )
    for i in range(len(mixing)):
        if directed:
            for j in range(len(mixing)):
                sides[0, i] += mixing[i, j] * latent[y, j]
                sides[1, j] += mixing[i, j] * latent[x, i]
            _steps(mixing[i], squares.mixing[i], settings, error * latent[x, i], latent[y])
        else:
            _step(mixing[i], squares.mixing[i], settings, i, error * latent[x, i] * latent[y, i])
    for side, node in enumerate((x, y)):
        _steps(latent[node], squares.latent[node], settings, error, sides[side])
        _step(weights.biases[node], squares.biases[node], settings, side * directed, error)
    for i in range(nodes.shape[1]):
        for j in range(nodes.shape[1] if nodes[x, i] or nodes[y, i] else 0):
            product = nodes[x, i] * nodes[y, j]
            product = (
                product if directed else (product + nodes[y, i] * nodes[x, j]) / 2
            )  # so W stays symmetric
            if product:
                _step(weights.node_mixing[i], squares.node_mixing[i], settings, j, error * product)
    _steps(weights.pair_weights, squares.pair_weights, settings, error, pair)
    _step(weights.bias, squares.bias, settings, 0, error)


@inlined
def _steps(values: Floats, squares: Floats, settings: Settings, scale: float, gradients: Array) -> None:
    for i in range(len(values)):
        _step(values, squares, settings, i, scale * gradients[i])


@inlined
def _step(values: Floats, squares: Floats, settings: Settings, i: int, gradient: float) -> None:
    gradient += settings.l2 * values[i]
    squares[i] += gradient * gradient
    values[i] -= settings.learning_rate * gradient / np.sqrt(squares[i] + 1e-12)
