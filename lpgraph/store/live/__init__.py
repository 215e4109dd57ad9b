"""Scores from live data, in Cypher: the engine, and the query text that it and applications run."""

from lpgraph.store.live.engine import Live

__all__ = ["Live"]
