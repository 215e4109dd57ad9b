"""A method of bounded reach gives the whole network's answer from an exported neighbourhood."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

from lpgraph.scoring.method import all_methods
from lpgraph.scoring.parameters import REQUIRED
from lpgraph.scoring.spec import Spec

SOURCES = [5, 200]
FURTHER = [
    "local_path(max_length=4)",
    "propflow(max_length=2)",
    "superposed_random_walk(steps=2)",
    "negated_shortest_path(max_depth=3)",
    "local_interacting_score(iterations=1)",
]


def bounded(kind):
    plain = [
        Spec(name)
        for name, method in all_methods().items()
        if all(parameter.default is not REQUIRED for parameter in method.parameters.values())
    ]
    specs = plain + [Spec.of(text) for text in FURTHER]
    specs += [Spec.of(spec, weighted=True) for spec in specs if spec.values.get("weighted") is False]
    return [spec for spec in specs if spec.horizon and kind in spec.kinds and not spec.columns]


def ring():
    """Long enough that a few steps cover little of it, and uneven, so that wrong degrees show."""
    random = np.random.default_rng(0)
    starts = random.integers(400, size=1100)
    links = pd.DataFrame({"source": starts, "target": (starts + random.integers(-4, 5, size=1100)) % 400})
    return links.assign(weight=random.uniform(0.5, 3, len(links)))


@pytest.mark.parametrize("kind", ["undirected", "directed", "two_sided"])
def test_a_neighbourhood_is_enough(db, kind):
    network = db.load(ring(), name="ring", **({} if kind == "undirected" else {kind: True}))
    whole, pairs = network.snapshot(), [(5, target) for target in (3, 7, 9, 14, 200)]
    for spec in bounded(kind):
        method = str(spec)
        # Counting the links reads them all, so where that is needed a network exports everything.
        part = network.snapshot(around=SOURCES, hops=spec.horizon.hops) if spec.horizon.totals else network
        assert part._worker(network._request(method=method), SOURCES).graph.whole, f"{method} exported all"
        same = partial(pd.testing.assert_frame_equal, rtol=1e-10, atol=0, obj=method)
        same(*(on.predict(SOURCES, method=method, top_k=50, engine="worker") for on in (part, whole)))
        same(*(on.score(pairs, method=method, engine="worker") for on in (network, whole)))
    assert len(whole.predict(SOURCES, method="local_path"))
