"""A weighted sum of features, with the weights evolved for precision."""

import warnings

import numpy as np

from lpgraph.core.arrays import Array, Floats
from lpgraph.core.errors import import_extra
from lpgraph.core.progress import progress
from lpgraph.core.quantities import inverse
from lpgraph.scoring.learning.examples import Examples
from lpgraph.scoring.learning.learned import Model

STEP_SIZE = 0.3


class Blend(Model):
    """Each feature is scaled to [0, 1] by its range in training. The weights have unit length."""

    def __init__(self, examples: Examples, *, generations: int, seed: int) -> None:
        random = np.random.default_rng(seed)
        columns, linked, chance = examples.take(random.permutation(len(examples.linked)))  # ties at random
        self.low = columns.min(axis=1, keepdims=True).astype(float)
        self.scale = inverse(columns.max(axis=1, keepdims=True) - self.low)
        scaled, hidden = self._scaled(columns), int(linked.sum())
        stands_for = np.where(linked, 1.0, 1 / chance)

        def precision(weights: Floats) -> float:
            """Among as many candidates as there are hidden links."""
            scores = weights @ scaled
            top = np.argpartition(-scores, hidden)[:hidden]
            top = top[np.argsort(-scores[top], kind="stable")]
            return float(linked[top][np.cumsum(stands_for[top]) <= hidden].sum() / hidden)

        best = np.full(len(columns), 1 / len(columns))
        if len(columns) > 1:
            with warnings.catch_warnings(action="ignore"):  # it warns if it cannot plot
                cma = import_extra("cma", "learn")
            options = {"randn": lambda *shape: random.standard_normal(shape), "seed": np.nan, "verbose": -9}
            strategy, highest = cma.CMAEvolutionStrategy(best, STEP_SIZE, options), precision(best)
            with progress("Evolving the weights", generations) as advance:
                for _ in range(generations):
                    population = strategy.ask()
                    fitness = np.array([precision(weights) for weights in population])
                    if fitness.max() > highest:
                        best, highest = population[fitness.argmax()].copy(), fitness.max()
                    strategy.tell(population, list(-fitness))
                    advance(1)
        self.weights = best / np.linalg.norm(best)

    def log_odds(self, columns: Array) -> Floats:
        return np.asarray(np.einsum("f,fp->p", self.weights, self._scaled(columns)))

    scores = log_odds

    def _scaled(self, columns: Array) -> Floats:
        return np.asarray((columns - self.low) * self.scale)
