"""A method with checked parameters, and its string form, such as "katz(beta=0.01)"."""

import ast
import inspect
import keyword
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from lpgraph.core.errors import InputError, unknown
from lpgraph.core.topology import Kind, Topology
from lpgraph.scoring.formula import Formula
from lpgraph.scoring.method import CypherForm, Method, Needs, all_methods, find_method
from lpgraph.scoring.parameters import REQUIRED, Count, Parameter

LONGEST_STRING = 4000
# Every method takes it. Unless the method declares its own, it rescores a cheap method's best candidates.
SHORTLIST = Parameter.of("shortlist", Count | None, None)
_WORDS = {"none": None, "null": None, "true": True, "false": False}


class Horizon(NamedTuple):
    """The part of a network that decides a source's scores. The fields are those of `method`."""

    hops: int
    rim: bool
    totals: bool


@dataclass(frozen=True)
class Spec:
    """Make one with `of`. `Spec(name)` alone is that method at its defaults."""

    name: str
    given: tuple[tuple[str, Any], ...] = ()
    """The parameters that differ from their defaults, in declared order."""

    @classmethod
    def of(cls, method: str | Spec, /, **parameters: Any) -> Spec:
        """From a name, a method string or a Spec. Keyword parameters replace the ones it holds."""
        if isinstance(method, Spec):
            name, given = method.name, dict(method.given)
        elif isinstance(method, str):
            name, given = _parse(method)
        else:
            raise InputError(f"a method is a name or a string such as 'katz(beta=0.01)', not {method!r}")
        declared = {**find_method(name).parameters}
        declared.setdefault(SHORTLIST.name, SHORTLIST)
        given |= parameters
        for stray in given.keys() - declared.keys():
            raise unknown(f"parameter of {name}", stray, declared)
        checked = []
        for parameter in declared.values():
            if parameter.name in given:
                value = parameter.check(given[parameter.name])
                checked += [] if value == parameter.default else [(parameter.name, value)]
            elif parameter.default is REQUIRED:
                raise InputError(f"{name} needs its parameter {parameter.name}: {parameter.accepts}")
        spec = cls(name, tuple(checked))
        _ = spec.cypher  # a bad formula is found now, before any work
        return spec

    @classmethod
    def default(cls, kind: Kind, weighted: bool) -> Spec:
        if kind != "undirected":
            return cls("similar_node_voting")
        return cls("weighted_resource_allocation" if weighted else "resource_allocation")

    def __str__(self) -> str:
        first = next(iter(self.method.parameters.values()), SHORTLIST)
        bare = first.name if first.default is REQUIRED else None
        arguments = [show(value) if name == bare else f"{name}={show(value)}" for name, value in self.given]
        return f"{self.name}({', '.join(arguments)})" if arguments else self.name

    @property
    def method(self) -> Method:
        return find_method(self.name)

    @property
    def values(self) -> dict[str, Any]:
        """The value of each declared parameter."""
        given = dict(self.given)
        return {name: given.get(name, declared.default) for name, declared in self.method.parameters.items()}

    @property
    def shortlist(self) -> int | None:
        """How many of a cheap method's candidates to rescore, if the method does not see to that itself."""
        return None if SHORTLIST.name in self.method.parameters else dict(self.given).get(SHORTLIST.name)

    @property
    def formula(self) -> Formula | None:
        built = None if self.method.takes_graph else self.method.function(**self.values)
        return built if isinstance(built, Formula) else None

    @property
    def cypher(self) -> CypherForm:
        form: CypherForm = self.formula or self.resolve(self.method.cypher)
        return None if self.shortlist else form

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return tuple(self.resolve(self.method.kinds))

    def symmetric(self, kind: Kind) -> bool:
        """Whether s(x, y) = s(y, x) on a network of this kind."""
        if formula := self.formula:
            return formula.symmetric and not (formula.directed and kind != "undirected")
        return bool(self.resolve(self.method.symmetric, kind=kind))

    @property
    def horizon(self) -> Horizon | None:
        """None if the scores depend on the whole graph."""
        if self.shortlist:
            return None
        if formula := self.formula:
            names = formula.quantities
            return Horizon(3 if names & {"ty", "sy"} else 2, "ky" in names, bool(names & {"m", "kbar"}))
        hops = self.resolve(self.method.hops)
        return None if hops is None else Horizon(hops, self.method.rim, self.method.totals)

    @property
    def columns(self) -> tuple[str, ...]:
        """The node properties that it reads."""
        return tuple(dict.fromkeys(self._columns()))

    def _columns(self) -> Iterator[str]:
        for name, value in self.values.items():
            for item in value if isinstance(value, tuple) else [value]:
                if isinstance(item, Spec):
                    yield from item.columns
                elif item is not None and self.method.parameters[name].names_property:
                    yield item

    def needs(self, graph: Topology) -> Needs:
        needs: Needs | None = self.resolve(self.method.needs, graph=graph)
        return needs or Needs()

    def require_kind(self, kind: Kind) -> None:
        if kind in self.kinds:
            return
        if kind != "two_sided":
            raise InputError(f"{self.name} needs a {' or '.join(self.kinds)} network, and this one is {kind}")
        able = (name for name, other in all_methods().items() if callable(other.kinds) or kind in other.kinds)
        raise InputError(
            f"{self} cannot cross the sides of a two-sided network; use one of {', '.join(able)}"
        )

    def resolve(self, option: Any, **context: Any) -> Any:
        """An option of the declaration, called with the parameters that it names if it is a function."""
        if not callable(option):
            return option
        available = self.values | context
        return option(**{name: available[name] for name in inspect.signature(option).parameters})


def _parse(text: str) -> tuple[str, dict[str, Any]]:
    """The name and arguments of a method string. It is parsed, never evaluated."""
    if text.isidentifier():
        return text, {}
    if "(" not in text:
        raise unknown("method", text, all_methods())
    if len(text) > LONGEST_STRING:
        raise InputError(f"a method string has at most {LONGEST_STRING:,} characters")
    try:
        match ast.parse(text.strip(), mode="eval").body:
            case ast.Call(ast.Name(name), arguments, keywords) if all(word.arg for word in keywords):
                names = [*list(find_method(name).parameters)[: len(arguments)], *(w.arg for w in keywords)]
                values = [_value(node) for node in (*arguments, *(word.value for word in keywords))]
                if len(set(names)) == len(values):
                    return name, dict(zip(map(str, names), values, strict=True))
    except InputError:
        raise
    except SyntaxError, ValueError, TypeError, RecursionError, MemoryError:
        pass
    examples = """katz(beta=0.01) or formula('sum(1 / kz)')"""
    raise InputError(f"cannot read the method {text!r}; write it like {examples}, each parameter once")


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Name(word):
            return _WORDS.get(word, word)
        case ast.Call():
            return ast.unparse(node)
        case ast.List(items) | ast.Tuple(items):
            return tuple(map(_value, items))
    return ast.literal_eval(node)


def show(value: Any) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(show, value))}]"
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        bare = (
            value.isascii() and value.isidentifier() and not keyword.iskeyword(value) and value not in _WORDS
        )
        return value if bare else repr(value)
    return str(value)
