"""The errors that users see. There is a subclass only where a caller would act differently."""

import difflib
import importlib
from collections.abc import Iterable
from types import ModuleType


class LpgraphError(Exception):
    """Base of every error that lpgraph raises. The message is one line: the cause and the way out."""


class InputError(LpgraphError, ValueError):
    """An argument, a file or the data is wrong, so the same call will fail again."""


class UnknownKeyError(InputError):
    """No node of the network has this key."""


class TooLargeError(LpgraphError):
    """The work would not fit in memory or in its time-out."""


class ServerError(LpgraphError):
    """Neo4j cannot be started or reached, or it refused a request."""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one or what there is."""
    choices = sorted(known)
    by_lower_case = {choice.lower(): choice for choice in choices}
    nearest = difflib.get_close_matches(str(name).lower(), by_lower_case, n=1)
    if nearest:
        hint = f"did you mean {by_lower_case[nearest[0]]!r}?"
    elif choices:
        hint = "choose from " + ", ".join(map(repr, choices[:12])) + (", ..." if len(choices) > 12 else "")
    else:
        hint = "there is none to choose from"
    return InputError(f"unknown {kind} {name!r}; {hint}")


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise LpgraphError(f"{module} is not installed; install lpgraph with its [{extra}] extra") from error
