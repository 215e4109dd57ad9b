"""What an engine is, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from lpgraph.core.arrays import Array, Floats, Mask, comparable
from lpgraph.core.keys import Key, Keys
from lpgraph.scoring.lists import Lists
from lpgraph.scoring.request import Request
from lpgraph.scoring.scorer import Evidence


@dataclass(frozen=True)
class Answer[T]:
    value: T
    approximate: str | None = None
    """How it departs from the exact answer, if it does."""


class Engine(Protocol):
    """Cypher or the worker. Both take and give the users' keys, and refuse an unknown one."""

    def predict(self, nodes: Sequence[Key] | None, request: Request) -> Answer[Lists]:
        """A list for each of the distinct `nodes` in their order, or for all sources in key order."""

    def score(self, sources: Array, targets: Array, request: Request) -> Answer[Floats]:
        """The score of each pair. No pair is a node with itself."""


@dataclass(frozen=True)
class Explanation:
    """Evidence by key, the largest contribution first. It adds up, with a last row whose `via` is None."""

    via: list[Key | tuple[Key, ...] | None]
    contributions: list[float]
    by_feature: bool
    """Whether `via` names features, and the total is a log-odds."""

    @classmethod
    def of(cls, evidence: Evidence, total: float, keys: Keys, hidden: Mask | None) -> Explanation:
        """What goes through a `hidden` node, or one without a key, joins the remainder."""

        def name(via: int | tuple[int, ...] | str) -> Key | tuple[Key, ...] | None:
            if isinstance(via, str):
                return via
            if isinstance(via, tuple):
                names = [name(node) for node in via]
                return None if None in names else tuple(names)  # type: ignore[arg-type]
            return None if hidden is not None and hidden[via] else keys.key(via)

        order = np.argsort(-comparable(np.abs(evidence.contributions)), kind="stable")
        rows = [(name(evidence.via[row]), float(evidence.contributions[row])) for row in order]
        via = [shown for shown, _ in rows if shown is not None]
        amounts = [amount for shown, amount in rows if shown is not None]
        remainder = total - sum(amounts)
        left_over = abs(remainder) > 1e-9 * max(abs(total), sum(map(abs, amounts)))
        return cls([*via, *[None] * left_over], amounts + [remainder] * left_over, evidence.total is not None)
