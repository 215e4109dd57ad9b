"""The verbs of a `Network` that store predictions and read them back."""

from lpgraph.api.bound import Bound


class Writing(Bound):
    pass
