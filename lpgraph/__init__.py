"""Link prediction for networks that live in Neo4j."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lpgraph.api.connect import connect as connect
    from lpgraph.api.connect import predict as predict
    from lpgraph.api.database import Database as Database
    from lpgraph.api.graph import Graph as Graph
    from lpgraph.api.graph import read as read
    from lpgraph.api.network import Network as Network
    from lpgraph.core.errors import InputError as InputError
    from lpgraph.core.errors import LpgraphError as LpgraphError
    from lpgraph.core.errors import ServerError as ServerError
    from lpgraph.core.errors import TooLargeError as TooLargeError
    from lpgraph.core.errors import UnknownKeyError as UnknownKeyError
    from lpgraph.core.topology import Topology as Topology
    from lpgraph.evaluation.result import Evaluation as Evaluation
    from lpgraph.jobs.run import Run as Run
    from lpgraph.scoring.formula import Formula as Formula
    from lpgraph.scoring.method import method as method
    from lpgraph.scoring.reference import methods as methods
    from lpgraph.scoring.scorer import Scorer as Scorer

# Each name is imported on first use, so that `import lpgraph` and `lpgraph --help` are quick.
_NAMES = {
    "api.connect": ("connect", "predict"),
    "api.database": ("Database",),
    "api.graph": ("Graph", "read"),
    "api.network": ("Network",),
    "scoring.reference": ("methods",),
    "core.errors": ("InputError", "LpgraphError", "ServerError", "TooLargeError", "UnknownKeyError"),
    "core.topology": ("Topology",),
    "evaluation.result": ("Evaluation",),
    "jobs.run": ("Run",),
    "scoring.formula": ("Formula",),
    "scoring.method": ("method",),
    "scoring.scorer": ("Scorer",),
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lpgraph' has no attribute {name!r}")
    globals()[name] = getattr(importlib.import_module(f"lpgraph.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
