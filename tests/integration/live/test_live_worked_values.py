"""The scores that were worked out by hand, from the Cypher engine."""

from lpgraph.scoring.spec import Spec
from tests import worked


def check(network, pairs, scores):
    expected = {method: values for method, values in scores.items() if Spec.of(method).cypher}
    found = {
        method: list(network.score(pairs, method=method, engine="cypher")["score"]) for method in expected
    }
    assert found == {method: worked.close_to(values) for method, values in expected.items()}


def test_undirected(db):
    network = db.load(worked.undirected_links(), name="worked", nodes=worked.COMMUNITIES)
    check(network, worked.PAIRS, worked.LOCAL_SCORES | {"popularity": (4, 1, 3)})


def test_directed(db):
    walks = {
        "directed_friendlink": (0.35, 0.2, 0.0333333, 0.0166667),
        "directed_propflow": (0.666667, 0.388889, 0.222222, 0.0833333),
        "reciprocity": (0, 1, 0, 0),
    }
    check(
        db.load(worked.ARCS, name="worked", directed=True),
        worked.DIRECTED_PAIRS,
        worked.DIRECTED_SCORES | walks,
    )
