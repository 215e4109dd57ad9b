"""Link prediction for networks that live in Neo4j."""

# Each name is imported on first use, so that `import lpgraph` and `lpgraph --help` are quick.
lazy from lpgraph.api.connect import connect, predict
lazy from lpgraph.api.database import Database
lazy from lpgraph.api.graph import Graph, read
lazy from lpgraph.api.network import Network
lazy from lpgraph.core.errors import InputError, LpgraphError, ServerError, TooLargeError, UnknownKeyError
lazy from lpgraph.core.topology import Topology
lazy from lpgraph.evaluation.result import Evaluation
lazy from lpgraph.jobs.run import Run
lazy from lpgraph.scoring.formula import Formula
lazy from lpgraph.scoring.method import method
lazy from lpgraph.scoring.reference import methods
lazy from lpgraph.scoring.scorer import Scorer

__all__ = [
    "Database",
    "Evaluation",
    "Formula",
    "Graph",
    "InputError",
    "LpgraphError",
    "Network",
    "Run",
    "Scorer",
    "ServerError",
    "TooLargeError",
    "Topology",
    "UnknownKeyError",
    "connect",
    "method",
    "methods",
    "predict",
    "read",
]
