"""The declaration of a method, from which validation, the reference and the contract tests derive."""

import functools
import importlib
import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.metadata import entry_points
from typing import Any, NamedTuple

from lpgraph.core.errors import InputError, LpgraphError, unknown
from lpgraph.core.topology import Kind
from lpgraph.scoring.formula import Formula
from lpgraph.scoring.parameters import Parameter, parameters_of
from lpgraph.scoring.scorer import Scorer

ONE_SIDED: tuple[Kind, ...] = ("undirected", "directed")
ANY_KIND: tuple[Kind, ...] = (*ONE_SIDED, "two_sided")

CypherForm = Formula | str | None
"""A formula, the name of a query in `cypher/methods/`, or None for the worker only."""


class Needs(NamedTuple):
    """A rough estimate of what preparing a method takes."""

    memory: float = 0
    """In bytes."""
    seconds: float = 0
    way_out: str = "use a local method such as resource_allocation"
    """What to do if the memory is not there."""


@dataclass(frozen=True, eq=False)
class Method:
    """See `method` for the fields."""

    function: Callable[..., Formula | Scorer]
    parameters: Mapping[str, Parameter]
    takes_graph: bool
    reference: str
    cost: str
    kinds: tuple[Kind, ...] | Callable[..., tuple[Kind, ...]]
    symmetric: bool | Callable[..., bool]
    hops: int | Callable[..., int | None] | None
    rim: bool
    totals: bool
    cypher: CypherForm | Callable[..., CypherForm]
    needs: Callable[..., Needs] | None
    trials: Callable[..., list[dict[str, Any]]] | None
    linear_in: tuple[str, ...]
    learns: bool

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def family(self) -> str:
        """The name of the module that declares it."""
        return self.function.__module__.rpartition(".")[2]

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @property
    def summary(self) -> str:
        return " ".join(self.description.partition("\n\n")[0].split())

    @property
    def engines(self) -> tuple[str, ...]:
        """Where it can run, for some parameters at least."""
        return ("worker",) if self.takes_graph and self.cypher is None else ("cypher", "worker")


_declared: dict[str, Method] = {}


def method[F: Callable[..., Formula | Scorer]](
    *,
    reference: str = "",
    cost: str = "two-step paths",
    kinds: tuple[Kind, ...] | Callable[..., tuple[Kind, ...]] = ONE_SIDED,
    symmetric: bool | Callable[..., bool] = True,
    hops: int | Callable[..., int | None] | None = None,
    rim: bool = True,
    totals: bool = False,
    cypher: CypherForm | Callable[..., CypherForm] = None,
    needs: Callable[..., Needs] | None = None,
    trials: Callable[..., list[dict[str, Any]]] | None = None,
    linear_in: tuple[str, ...] = (),
    learns: bool = False,
) -> Callable[[F], F]:
    """Declare the decorated function as a link prediction method of the same name.

    The function returns a `Formula`, which runs in Cypher and in the worker; or it takes `graph`, a
    `Topology`, and returns a `Scorer`. Its other arguments are the method's parameters, and its docstring
    is the method's entry in the reference. An option given as a function receives those of the method's
    parameters that it names.

    Parameters
    ----------
    reference
        Where the method comes from.
    cost
        What the time for one source grows with, in a few words.
    kinds
        The kinds of network that it runs on.
    symmetric
        Whether s(x, y) = s(y, x). Formulas work this out themselves, as they do the next three.
    hops
        The scores of a source depend only on the nodes within this many steps, the links among them,
        and n. None means the whole graph.
    rim
        Whether they also depend on the degrees of, or links between, the farthest of those nodes.
    totals
        Whether they also depend on the number of links.
    cypher
        The Cypher form of a method that takes `graph`.
    needs
        The memory and time that preparing takes; it may name `graph`. What cannot fit is refused.
    trials
        The parameter sets that `tune` tries, in order of preference, if not every combination of the grids.
    linear_in
        Parameters in which the scores are linear, 0 being out of reach. `tune` computes each part once.
    learns
        Whether it is fitted to the graph's links, and so needs enough of them.

    Examples
    --------
    >>> @method(reference="our own")
    ... def damped_allocation(power: float = 0.5) -> Formula:
    ...     return Formula("sum(1 / kz ** power)", power=power)
    """

    def declare(function: F) -> F:
        name = function.__name__
        if not re.fullmatch(r"[a-z][a-z0-9_]+", name):
            raise InputError(f"a method's name is lower-case letters, digits and underscores, not {name!r}")
        owner = _built_in(function).get(name)
        if owner is not None and owner.function.__module__ != function.__module__:
            raise InputError(f"{owner.function.__module__} already declares a method {name!r}; rename yours")
        takes_graph = "graph" in inspect.signature(function).parameters
        traits = (
            reference,
            cost,
            kinds,
            symmetric,
            hops,
            rim,
            totals,
            cypher,
            needs,
            trials,
            linear_in,
            learns,
        )
        _declared[name] = Method(function, parameters_of(function), takes_graph, *traits)
        return function

    return declare


def _built_in(newcomer: Callable[..., Any] | None = None) -> dict[str, Method]:
    """The methods declared so far, lpgraph's own among them unless one of those is being declared."""
    if newcomer is None or not newcomer.__module__.startswith("lpgraph."):
        importlib.import_module("lpgraph.methods")
    return _declared


@functools.cache
def _load_installed() -> None:
    for entry in entry_points(group="lpgraph.methods"):
        try:
            entry.load()
        except Exception as error:
            raise LpgraphError(f"the installed methods {entry.value!r} failed to load: {error}") from error


def all_methods() -> Mapping[str, Method]:
    """lpgraph's own methods, those declared in this process, and those of installed packages."""
    _built_in()
    _load_installed()
    return _declared


def find_method(name: str) -> Method:
    found = _declared.get(name) or _built_in().get(name) or all_methods().get(name)
    if found is None:
        raise unknown("method", name, _declared)
    return found
