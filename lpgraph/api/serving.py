"""The verbs of a `Network` that serve applications in their own Cypher."""

from lpgraph.api.bound import Bound


class Serving(Bound):
    pass
