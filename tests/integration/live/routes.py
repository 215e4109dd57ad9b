"""The ways to get one node's suggestions, each as a list of (target, score)."""

import pytest


class Routes:
    """Procedures are included where the server has APOC, and are installed here."""

    def __init__(self, run, release, network, *methods):
        self.run, self.network, self.procedures = run, network, {}
        if release.apoc:
            named = [f"method{place}={method}" for place, method in enumerate(methods)]
            self.procedures = dict(zip(methods, network.install(named)["procedure"], strict=True))

    def lists(self, method, source, top_k=10):
        found = {
            engine: pairs(self.network.predict(source, method=method, top_k=top_k, engine=engine))
            for engine in ("cypher", "worker")
        }
        return found | self.in_cypher(method, source, top_k)

    def in_cypher(self, method, source, top_k=10):
        texts = {"text": self.network.cypher(method)}
        if method in self.procedures:
            texts["procedure"] = f"CALL {self.procedures[method]}($source, $top_k) YIELD target, score, rank"
        found = {route: self.run(text, source=source, top_k=float(top_k)) for route, text in texts.items()}
        for rows in found.values():
            assert [row["rank"] for row in rows] == list(range(1, len(rows) + 1))
        return {route: [(row["target"], row["score"]) for row in rows] for route, rows in found.items()}

    def expect(self, method, source, expected, top_k=10):
        for route, found in self.lists(method, source, top_k).items():
            assert found == close(expected), f"{method} for {source!r}, by {route}"


def pairs(frame):
    return list(zip(frame["target"], frame["score"], strict=True))


def close(rows, rel=1e-6):
    return [(target, pytest.approx(score, rel=rel)) for target, score in rows]
