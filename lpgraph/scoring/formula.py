"""Scores as arithmetic over the common neighbours z of a pair (x, y).

A formula is parsed, never evaluated as Python, and both engines work from its tree. Division by
zero, and a root or logarithm outside its domain, give 0. So does a score that is not finite.
"""

import ast
import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from lpgraph.core.errors import InputError, unknown

LONGEST_TEXT = 500
DEEPEST_NESTING = 12


class Quantity(NamedTuple):
    nodes: str
    """Which of x, y and z it depends on."""
    meaning: str


def _of_each_node(letter: str, meaning: str) -> dict[str, Quantity]:
    return {letter + node: Quantity(node, f"{meaning} {node}") for node in "xyz"}


QUANTITIES = {
    "n": Quantity("", "number of nodes"),
    "m": Quantity("", "number of links"),
    "kbar": Quantity("", "mean degree"),
    **_of_each_node("k", "degree of"),
    **_of_each_node("t", "triangles through"),
    **_of_each_node("s", "sum of the weights, each raised to `exponent`, on the links of"),
    "wxz": Quantity("xz", "weight of the link x-z, raised to `exponent`"),
    "wzy": Quantity("zy", "weight of the link z-y, raised to `exponent`"),
    "gz": Quantity("xyz", "neighbours of z that are common neighbours too"),
    "hz": Quantity("xyz", "those of `gz` with a larger degree than z, less those with a smaller one"),
}
# Reached only through the shorthands `same` and `within`.
COMMUNITIES = _of_each_node("c", "community of")
DIRECTED_QUANTITIES = frozenset({"n", "kx", "kz"})

FUNCTIONS = {"sum": 1, "ln": 1, "log2": 1, "log1p": 1, "exp": 1, "sqrt": 1, "abs": 1, "min": 2, "max": 2}
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}


@dataclass(frozen=True)
class Call:
    """One of `FUNCTIONS`; one of + - * / **; or "equal", which is 1 for two equal communities, else 0."""

    name: str
    arguments: tuple[Expression, ...]


Expression = float | str | Call
"""A number, the name of a quantity or of a constant, or a call."""

_SHORTHANDS: dict[str, Expression] = {
    "c": Call("sum", (1.0,)),
    "same": Call("equal", ("cx", "cy")),
    "within": Call("*", (Call("equal", ("cx", "cz")), Call("equal", ("cz", "cy")))),
}


class Formula:
    """A local method's score, such as "c / (kx + ky - c)" or "sum(1 / ln(kz))".

    `sum` runs over the common neighbours z, and `c` counts them. `same` is 1 if x and y share a
    community, and `within` is 1 if z is in it too. `QUANTITIES` lists the other names. Candidates are
    the pairs with a common neighbour.

    Parameters
    ----------
    text
        The formula.
    directed
        Follow arcs x -> z -> y, and take degrees to be out-degrees.
    exponent
        The power to which weights are raised.
    community
        The node property that holds communities.
    **constants
        Numbers that the text refers to by name.
    """

    def __init__(
        self,
        text: str,
        *,
        directed: bool = False,
        exponent: float = 1.0,
        community: str | None = None,
        **constants: float,
    ) -> None:
        self.text, self.directed, self.exponent, self.community = text, directed, exponent, community
        self.constants = {name: float(value) for name, value in constants.items()}
        self.tree, self.quantities = _parse(text, tuple(constants))
        if community is None and self.quantities & COMMUNITIES.keys():
            raise InputError(
                f"the formula {text!r} needs community, the node property that holds communities"
            )
        if directed and (stray := self.quantities - DIRECTED_QUANTITIES):
            raise InputError(f"a directed formula can use only c, kx, kz and n, not {min(stray)}")

    def __repr__(self) -> str:
        return f"Formula({self.text!r})"

    @functools.cached_property
    def terms(self) -> list[Expression]:
        """What each distinct `sum` adds up, in order of appearance."""
        sums = (part for part in parts(self.tree) if isinstance(part, Call) and part.name == "sum")
        return list(dict.fromkeys(call.arguments[0] for call in sums))

    @property
    def symmetric(self) -> bool:
        """Whether swapping x and y plainly changes nothing."""
        swap = {"wxz": "wzy", "wzy": "wxz"} | {q + a: q + b for q in "ktsc" for a, b in ("xy", "yx")}
        return bool(_normal_form(self.tree, {}) == _normal_form(self.tree, swap))


def parts(expression: Expression) -> Iterator[Expression]:
    """An expression and everything inside it."""
    yield expression
    if isinstance(expression, Call):
        for argument in expression.arguments:
            yield from parts(argument)


def nodes_of(expression: Expression) -> set[str]:
    """Which of x, y and z an expression depends on. A sum depends on x and y."""
    if isinstance(expression, Call):
        return {"x", "y"} if expression.name == "sum" else set().union(*map(nodes_of, expression.arguments))
    quantity = (QUANTITIES | COMMUNITIES).get(expression) if isinstance(expression, str) else None
    return set(quantity.nodes) if quantity else set()


def vanishes(expression: Expression) -> bool:
    """Whether an expression is plainly 0 for a pair without common neighbours."""
    if not isinstance(expression, Call):
        return expression == 0.0
    zeros = [vanishes(argument) for argument in expression.arguments]
    if expression.name in ("sum", "*", "/"):
        return expression.name == "sum" or any(zeros)
    return expression.name not in ("exp", "**", "equal") and all(zeros)


def _normal_form(expression: Expression, rename: dict[str, str]) -> Any:
    if not isinstance(expression, Call):
        return rename.get(expression, expression) if isinstance(expression, str) else expression
    arguments = [_normal_form(argument, rename) for argument in expression.arguments]
    commutes = expression.name in ("+", "*", "min", "max", "equal")
    return expression.name, sorted(arguments, key=repr) if commutes else arguments


@functools.lru_cache(maxsize=256)
def _parse(text: str, constants: tuple[str, ...]) -> tuple[Expression, frozenset[str]]:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"a formula has at most {LONGEST_TEXT} characters")
    for name in set(constants) & {*QUANTITIES, *COMMUNITIES, *_SHORTHANDS}:
        raise InputError(f"the constant {name} has the name of a quantity; rename it")
    try:
        tree = _read(ast.parse(text.strip(), mode="eval").body, constants, depth=0, in_sum=False)
        if "z" in nodes_of(tree):
            raise InputError("a quantity of z must stand inside sum(...)")
    except InputError as error:
        raise InputError(f"in the formula {text!r}: {error}") from None
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise InputError(f"cannot read the formula {text!r}; write it like 'sum(1 / sqrt(kz))'") from error
    return tree, frozenset(part for part in parts(tree) if isinstance(part, str) and part not in constants)


def _read(node: ast.expr, constants: tuple[str, ...], depth: int, in_sum: bool) -> Expression:
    def call(name: str, *arguments: ast.expr) -> Call:
        inside = in_sum or name == "sum"
        return Call(name, tuple(_read(argument, constants, depth + 1, inside) for argument in arguments))

    if depth > DEEPEST_NESTING:
        raise InputError(f"operations nest at most {DEEPEST_NESTING} deep")
    match node:
        case ast.Name("c") | ast.Call(ast.Name("sum")) if in_sum:
            raise InputError("c and sum(...) cannot stand inside a sum")
        case ast.Constant(int() | float() as number) if not isinstance(number, bool) and number < 1e300:
            return float(number)
        case ast.Name(name):
            if name not in (*QUANTITIES, *_SHORTHANDS, *constants):
                raise unknown("quantity", name, (*_SHORTHANDS, *QUANTITIES, *constants))
            return _SHORTHANDS.get(name, name)
        case ast.UnaryOp(ast.USub(), operand):
            return call("-", ast.Constant(0), operand)
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            return call(_OPERATORS[type(operator)], left, right)
        case ast.Call(ast.Name(name), arguments, []):
            if name not in FUNCTIONS:
                raise unknown("function", name, FUNCTIONS)
            if len(arguments) != FUNCTIONS[name]:
                raise InputError(f"{name} takes {FUNCTIONS[name]} argument(s), not {len(arguments)}")
            return call(name, *arguments)
    raise InputError(
        f"{ast.unparse(node)!r} is not allowed; use numbers, quantities, functions and + - * / **"
    )
