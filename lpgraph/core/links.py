"""Relationships as they were stored, and the rules that turn them into weights."""

from dataclasses import dataclass

import numpy as np

from lpgraph.core.arrays import Floats, Ints, Mask
from lpgraph.core.keys import Key, Keys

SMALLEST_WEIGHT = 1e-300
# Beyond this age every weight is at the floor, and scores would say nothing about time.
MOST_HALF_LIVES = 900


@dataclass(frozen=True, eq=False)
class Links:
    """One row per relationship, between node numbers. Loops and repeats are allowed.

    Times are Unix seconds. A weight or time that is missing or not a number is NaN.
    """

    sources: Ints
    targets: Ints
    weights: Floats | None = None
    times: Floats | None = None

    def __len__(self) -> int:
        return len(self.sources)

    def take(self, rows: Mask | Ints) -> Links:
        columns = (self.weights, self.times)
        return Links(self.sources[rows], self.targets[rows], *(c if c is None else c[rows] for c in columns))


@dataclass(frozen=True)
class Decay:
    """Weights halve with every `half_life` seconds of age at the time `as_of`."""

    half_life: float
    as_of: float


def effective_weights(links: Links, decay: Decay | None) -> Floats:
    """What each row weighs, after decay."""
    weights = np.ones(len(links)) if links.weights is None else links.weights
    if decay is None or links.times is None:
        return weights
    return np.maximum(weights * np.exp2((links.times - decay.as_of) / decay.half_life), SMALLEST_WEIGHT)


def bad_weight(source: Key | None, target: Key | None) -> str:
    return (
        f"the link from {source!r} to {target!r} has no finite, positive weight; "
        "correct it, or use an unweighted method"
    )


def bad_time(source: Key | None, target: Key | None) -> str:
    return f"the link from {source!r} to {target!r} has no time, which half_life needs; give it one"


def weight_fault(links: Links, decay: Decay | None, keys: Keys) -> str | None:
    """Why weighted methods cannot run on these links, if they cannot. Unweighted ones always can."""
    checks = []
    if links.weights is not None:
        checks.append((~(np.isfinite(links.weights) & (links.weights > 0)), bad_weight))
    if decay is not None and links.times is not None:
        checks.append((~np.isfinite(links.times), bad_time))
    for faulty, message in checks:
        rows = np.flatnonzero(faulty & (links.sources != links.targets))
        if len(rows):
            return message(keys.key(links.sources[rows[0]]), keys.key(links.targets[rows[0]]))
    if decay is not None and links.times is not None and len(links):
        age = (decay.as_of - np.nanmax(links.times, initial=-np.inf)) / decay.half_life
        if age > MOST_HALF_LIVES:
            return f"the newest link is {age:,.0f} half-lives old; set as_of to a time near the data's end"
    return None
