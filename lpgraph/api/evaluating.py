"""The verbs that measure and tune methods, on a `Graph` and a `Network` alike."""

from lpgraph.api.verbs import Verbs


class Evaluating(Verbs):
    pass
