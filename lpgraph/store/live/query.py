"""One method's query on one network, for one of the routes by which it is run."""

import functools
import re
from dataclasses import dataclass, field
from typing import Any, Literal

from lpgraph.core.errors import InputError, ServerError
from lpgraph.core.links import bad_time, bad_weight
from lpgraph.scoring.formula import Formula
from lpgraph.scoring.method import Method
from lpgraph.scoring.parameters import Parameter
from lpgraph.scoring.spec import Spec
from lpgraph.store.definition import Definition
from lpgraph.store.live.stages import Stages
from lpgraph.store.queries import literal, quote, render

Route = Literal["lists", "pairs", "text", "procedure"]
"""The engine's two queries, the text for applications, and the body of a stored procedure."""

REFUSAL = "lpgraph: "
"""How the message starts when a query stops itself."""


@dataclass(frozen=True)
class Query:
    """What the templates know as `query`. Make one with `of`."""

    network: Definition
    spec: Spec
    route: Route
    options: frozenset[str]
    """Which of `exclude`, `among`, `min_score` and `max_intermediate_degree` the query takes."""
    declaration: Method = field(repr=False)
    """Only to tell a method from an earlier one of its name."""

    @classmethod
    def of(cls, network: Definition, spec: Spec, route: Route, *options: str) -> Query:
        return _shared(cls(network, spec, route, frozenset(options), spec.method))

    @functools.cached_property
    def text(self) -> str:
        self.spec.require_kind(self.network.kind)
        frame = "traversals/pairs" if self.route == "pairs" else "traversals/lists"
        return _indented(render(frame, network=self.network, query=self, refusal=REFUSAL))

    @functools.cached_property
    def form(self) -> Formula | str:
        form = self.spec.cypher
        if form is None:
            raise InputError(f"{self.spec} has no Cypher form; write its predictions, and read those instead")
        return form

    @property
    def template(self) -> str:
        """The file whose macro `scores` gives a row of y and score for each candidate of x."""
        name = f"methods/{self.form}" if isinstance(self.form, str) else "traversals/common_neighbours"
        return f"{name}.cypher"

    @functools.cached_property
    def stages(self) -> Stages:
        assert isinstance(self.form, Formula)
        return Stages(self.form, self.network.weighted, self.value, reached=self.route != "pairs")

    @functools.cached_property
    def values(self) -> dict[str, Any]:
        """A formula's constants, or the parameters of a method with a query of its own."""
        return _values(self.spec)

    @functools.cached_property
    def parameters(self) -> dict[str, Any]:
        """The values as the engine sends them."""
        return {f"the_{name}": value for name, value in self.values.items() if _is_number(value)}

    @functools.cached_property
    def adjustable(self) -> list[Parameter]:
        """The numeric parameters that reach the query as they are, which a procedure's caller can set."""
        declared = self.spec.method.parameters.values()
        numeric = [each for each in declared if each.type in (int, float) and not each.many]
        return [each for each in numeric if each.name in self.values and self._passes_through(each)]

    def value(self, name: str) -> str:
        """One of `values` as an expression."""
        value = self.values[name]
        if self.route in ("lists", "pairs") and _is_number(value):
            return "$" + quote(f"the_{name}")
        for parameter in self.adjustable if self.route == "procedure" else ():
            if parameter.name == name:
                cast = "toInteger" if parameter.type is int else "toFloat"
                return f"{cast}(coalesce($options.{quote(name)}, {literal(value)}))"
        return f"({literal(value)})" if _is_number(value) and value < 0 else literal(value)

    def largest(self, name: str) -> int:
        """The most that a whole number among `values` can be when the query runs."""
        limit = self.spec.method.parameters[name].range.at_most
        return int(limit if self.route == "procedure" and limit else self.values[name])

    def option(self, name: str) -> str:
        """An option of the request as an expression, or empty if the query does not take it."""
        if name not in self.options:
            return ""
        return f"$options.{name}" if self.route == "procedure" else f"${name}"

    @staticmethod
    def fault(about: Literal["weight", "time"]) -> list[str]:
        """The message for a bad link, in the pieces that stand around the keys of its ends."""
        return (bad_weight if about == "weight" else bad_time)(None, None).split("None")

    def _passes_through(self, parameter: Parameter) -> bool:
        """Whether another value of the parameter changes the constant of its name, and nothing else."""
        if isinstance(self.form, str):
            return True
        now = self.spec.values[parameter.name] or 0
        for other in filter(parameter.range.holds, map(parameter.type, (now + 1, now - 1, now / 2, 0.5))):
            if other != now:
                changed = Spec.of(self.spec, **{parameter.name: other})
                same_tree = isinstance(changed.cypher, Formula) and changed.cypher.tree == self.form.tree
                return same_tree and _values(changed) == self.values | {parameter.name: other}
        return False


def refusal_in(error: ServerError) -> str | None:
    """The message with which a query stopped itself, if it did."""
    match = re.search(f'"{REFUSAL}(.*)"', str(error.__cause__))
    return match[1] if match else None


@functools.lru_cache(maxsize=256)
def _shared(query: Query) -> Query:
    """The first of equal queries, which keeps what it has worked out."""
    return query


def _values(spec: Spec) -> dict[str, Any]:
    form = spec.cypher
    return {"exponent": form.exponent, **form.constants} if isinstance(form, Formula) else spec.values


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _indented(text: str) -> str:
    """Indent by the depth of braces, so that macros need not know where they are used."""
    lines, depth = [], 0
    for line in map(str.strip, text.split("\n")):
        depth -= line.startswith("}")
        lines.append("  " * (depth + line.startswith(("WHEN ", "ELSE "))) + line)
        depth += line.endswith("{")
    return "\n".join(lines)
