"""A formula's expressions as programs for the kernel, and its sums as products of one factor per step."""

from collections.abc import Mapping

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core import quantities
from lpgraph.core.arrays import Array, Floats, unsigned
from lpgraph.core.topology import Topology
from lpgraph.scoring.formula import Call, Expression, Formula, nodes_of
lazy from lpgraph.kernels import program
lazy from lpgraph.kernels.neighbourhood import Product
lazy from lpgraph.kernels.program import Program, apply, new_stack

PLACES = ("x", "y", "z", "xz", "zy")
NOWHERE = np.zeros(1, np.uint32)
NO_COLUMNS = np.empty((0, 0))
MOST_PRODUCTS = 4


class Compiler:
    """Binds a formula's quantities to one graph. `given` replaces quantities by their letter: "w", "t"..."""

    def __init__(self, graph: Topology, formula: Formula, given: Mapping[str, Floats]) -> None:
        self.graph, self.formula, self.given = graph, formula, dict(given)
        self.links: csr_array = quantities.neighbours(graph, formula.directed)

    def program(self, expression: Expression, columns: list[Expression], tabled: bool = False) -> Program:
        """`columns` are the expressions whose values the caller supplies, in that order.

        If `tabled`, a part that depends on one node is computed beforehand, once for each node.
        """
        steps: list[tuple[int, int, int]] = []
        numbers: list[float] = []
        tables: dict[Expression, int] = {}

        def emit(part: Expression) -> None:
            if part in columns:
                steps.append((program.COLUMN, columns.index(part), 0))
            elif isinstance(part, Call) and tabled and len(nodes := nodes_of(part)) == 1:
                steps.append((program.NODE, tables.setdefault(part, len(tables)), PLACES.index(min(nodes))))
            elif isinstance(part, Call):
                for argument in part.arguments:
                    emit(argument)
                steps.append((program.OPERATIONS[part.name], 0, 0))
            elif isinstance(part, float) or not nodes_of(part):
                steps.append((program.NUMBER, len(numbers), 0))
                numbers.append(part if isinstance(part, float) else self._constant(part))
            elif part[0] == "w":
                steps.append((program.ARC, 0, PLACES.index(part[1:])))
            else:
                steps.append((program.NODE, tables.setdefault(part[0], len(tables)), PLACES.index(part[1:])))

        emit(expression)
        rows = [self._table(name) if isinstance(name, str) else self._over_nodes(name) for name in tables]
        nodes = np.array(rows).reshape(len(tables), self.graph.size)
        arcs = self._table("w") if any(step[0] == program.ARC for step in steps) else np.empty(0)
        return program.Program(np.array(steps), np.array(numbers, dtype=float), nodes, arcs)

    def products(self) -> tuple[Product, ...] | None:
        """The formula's sums in the form that the fused kernel takes, if they have it."""
        products = []
        for number, term in enumerate(self.formula.terms or [1.0]):
            factored = _factor(term)
            if factored is None or len(factored) > MOST_PRODUCTS:
                return None
            for first, second in factored:
                by_node = "x" not in nodes_of(first)
                along_first = self._over_nodes(first) if by_node else self._over_arcs(first, "x", "z")
                along_second = np.empty(0) if second == 1.0 else self._over_arcs(second, "z", "y")
                products.append(Product(number, by_node, along_first, along_second))
        return tuple(products)

    def _over_nodes(self, expression: Expression) -> Floats:
        nodes = np.arange(self.graph.size, dtype=np.uint32)
        return evaluate(self.program(expression, []), len(nodes), x=nodes, y=nodes, z=nodes)

    def _over_arcs(self, expression: Expression, start: str, end: str) -> Floats:
        if expression == f"w{start}{end}":
            return self._table("w")
        places = {
            start: unsigned(quantities.row_numbers(self.links)),
            end: unsigned(self.links.indices),
            start + end: np.arange(self.links.nnz, dtype=np.uint32),
        }
        return evaluate(self.program(expression, [], tabled=True), self.links.nnz, NO_COLUMNS, **places)

    def _constant(self, name: str) -> float:
        if name in self.formula.constants:
            return self.formula.constants[name]
        n, m = quantities.node_count(self.graph), quantities.link_count(self.graph)
        return {"n": n, "m": m, "kbar": 2 * m / max(n, 1)}[name]

    def _table(self, letter: str) -> Floats:
        if letter not in self.given:
            self.given[letter] = self._compute(letter)
        return self.given[letter]

    def _compute(self, letter: str) -> Floats:
        graph, formula = self.graph, self.formula
        if letter == "k":
            return quantities.degrees(graph, formula.directed)
        if letter == "t":
            return quantities.triangles(graph)
        if letter == "w":
            weights = quantities.adjacency(graph, False, True).data
            with np.errstate(over="ignore"):
                return np.asarray(weights if formula.exponent == 1 else weights**formula.exponent)
        if letter == "s":
            return np.asarray(
                csr_array((self._table("w"), self.links.indices, self.links.indptr), self.links.shape)
                @ np.ones(graph.size)
            )
        codes = quantities.value_codes(graph, str(formula.community))
        return np.where(codes < 0, np.nan, codes)


def evaluate(program: Program, count: int, columns: Floats = NO_COLUMNS, **places: Array) -> Floats:
    """A program's value for `count` rows, whose nodes and arcs are given by the names in `PLACES`."""
    out = np.empty(count)
    apply(
        program, tuple(places.get(name, NOWHERE) for name in PLACES), columns, count, new_stack(program), out
    )
    return out


def _factor(term: Expression) -> list[tuple[Expression, Expression]] | None:
    """The term as a sum of products f(x, z) * g(z, y), or None if it is plainly none."""
    nodes = nodes_of(term)
    if "y" not in nodes:
        return [(term, 1.0)]
    if "x" not in nodes:
        return [(1.0, term)]
    if not isinstance(term, Call) or term.name not in ("+", "-", "*", "/"):
        return None
    left, right = map(_factor, term.arguments)
    if left is None or right is None:
        return None
    if term.name == "+":
        return left + right
    if term.name == "-":
        return left + [(Call("-", (0.0, first)), second) for first, second in right]
    if term.name == "/" and len(right) > 1:
        return None
    return [(_join(term.name, a, c), _join(term.name, b, d)) for a, b in left for c, d in right]


def _join(operation: str, left: Expression, right: Expression) -> Expression:
    return left if right == 1.0 else Call(operation, (left, right))
