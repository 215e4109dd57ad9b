"""A formula cut into what the shared traversal computes at x, at z, along each path and at y."""

from collections.abc import Callable, Iterator

from lpgraph.scoring.formula import Call, Expression, Formula, nodes_of, parts
from lpgraph.store.live.printer import to_cypher
from lpgraph.store.live.trend import COUNT, is_positive, trend
from lpgraph.store.queries import quote

_AS_IF_UNWEIGHTED: dict[Expression, Expression] = {"wxz": 1.0, "wzy": 1.0, "sx": "kx", "sy": "ky", "sz": "kz"}


class Stages:
    """`value` spells a constant. Unless `reached`, the score also suits a pair with no common neighbour."""

    def __init__(self, formula: Formula, weighted: bool, value: Callable[[str], str], reached: bool) -> None:
        self.tree = formula.tree if weighted else _replaced(formula.tree, _AS_IF_UNWEIGHTED)
        self.direction = "out" if formula.directed else "both"
        self.community = formula.community
        self.reached = reached
        sums = list(dict.fromkeys(part for part in parts(self.tree) if _is_sum(part)))
        terms = [each.arguments[0] for each in sums if isinstance(each, Call)]
        self.quantities = _names(self.tree) - formula.constants.keys()
        self.in_terms = set[str]().union(*map(_names, terms)) & self.quantities
        self.in_score = _names(_replaced(self.tree, dict.fromkeys(sums, 1.0))) & self.quantities

        self._names: dict[Expression, str] = {name: value(name) for name in formula.constants}
        if self.community:
            self._names["cy"] = f"y.{quote(self.community)}"
        early = list(dict.fromkeys(part for term in terms for part in _known_at_z(term)))
        self.at_z = self._bind({part: f"part{place}" for place, part in enumerate(early, 1)})
        """Variables that are computed once for each z, rather than for each path."""
        named = {each: "c" if each == COUNT else f"sum{place}" for place, each in enumerate(sums, 1)}
        self.sums = dict(zip(named.values(), map(self._in_sum, terms), strict=True))
        """The term that each variable adds up."""
        self._names |= named

    @property
    def trend(self) -> int | None:
        """Whether the score rises (1) or falls (-1) with ky, so that bounds on ky can spare counting."""
        alone = not self.quantities & {"ty", "sy"}
        return trend(self.tree) if self.reached and alone and is_positive(self.tree) else None

    @property
    def is_finite(self) -> bool:
        return is_positive(self.tree)

    def score(self, ky: str = "ky") -> str:
        return to_cypher(self.tree, {**self._names, "ky": ky}, self.reached)

    def _in_sum(self, expression: Expression) -> str:
        return to_cypher(expression, self._names, reached=True)

    def _bind(self, variables: dict[Expression, str]) -> dict[str, str]:
        values = {variable: self._in_sum(part) for part, variable in variables.items()}
        self._names |= variables
        return values


def _is_sum(expression: Expression) -> bool:
    return isinstance(expression, Call) and expression.name == "sum"


def _names(expression: Expression) -> set[str]:
    return {part for part in parts(expression) if isinstance(part, str)}


def _replaced(expression: Expression, by: dict[Expression, Expression]) -> Expression:
    if expression in by or not isinstance(expression, Call):
        return by.get(expression, expression)
    return Call(expression.name, tuple(_replaced(argument, by) for argument in expression.arguments))


def _known_at_z(term: Expression) -> Iterator[Expression]:
    """The largest calls in a term that depend on z and not on y."""
    if isinstance(term, Call) and "z" in nodes_of(term):
        if "y" not in nodes_of(term):
            yield term
        else:
            for argument in term.arguments:
                yield from _known_at_z(argument)
