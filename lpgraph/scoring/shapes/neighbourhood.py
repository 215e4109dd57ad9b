"""The scorer behind every `Formula`."""

from collections.abc import Callable

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core import quantities
from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Array, Csr, Floats, Ints, unsigned
from lpgraph.core.topology import Topology
from lpgraph.scoring.formula import Call, Expression, Formula, nodes_of, parts, vanishes
from lpgraph.scoring.lists import Lists
from lpgraph.scoring.scorer import Evidence, Scorer
from lpgraph.scoring.shapes.programs import Compiler, evaluate
lazy from lpgraph.kernels import neighbourhood
lazy from lpgraph.kernels.common_neighbours import (
    Paths,
    add_by_pair,
    inner_links_between,
    inner_links_from,
    paths_between,
    paths_from,
)
lazy from lpgraph.kernels.program import zero_unless_finite

# The fused kernel stores no paths, so its blocks can hold this many times more of them.
FUSED_GAIN = 32


class Neighbourhood(Scorer):
    """Scores the pairs with a common neighbour, skipping those with more than `limit` links.

    `given` replaces quantities by their letter: `w` has a value per arc, and `s` or `t` one per node.
    """

    def __init__(self, graph: Topology, formula: Formula, limit: int | None = None, **given: Floats) -> None:
        super().__init__(graph)
        compiler = Compiler(graph, formula, given)
        self.formula, self.limit = formula, graph.size if limit is None else limit
        self.links = Csr.of(compiler.links)
        in_terms = {part for term in formula.terms for part in parts(term) if part in formula.quantities}
        self.inner: list[Expression] = [name for name in ("gz", "hz") if name in in_terms]
        self.ends_in_terms = {node for node in "xy" if any(nodes_of(name) == {node} for name in in_terms)}
        self.terms = [compiler.program(term, self.inner) for term in formula.terms]
        self.final = compiler.program(formula.tree, [Call("sum", (term,)) for term in formula.terms])
        self.out_of_reach = 0.0 if vanishes(formula.tree) else -np.inf
        self.products = compiler.products()
        factors = (values for product in self.products or () for values in (product.first, product.second))
        moderate = all(-1e100 < values.min(initial=0) <= values.max(initial=0) < 1e100 for values in factors)
        self.one_sum = moderate and isinstance(formula.tree, Call) and formula.tree.name == "sum"
        sums = [product.sum for product in self.products or ()]
        self.by_node = {
            product.sum: product.first
            for product in self.products or ()
            if product.by_node and not len(product.second) and sums.count(product.sum) == 1
        }
        """The terms that depend on z alone, with a value per node."""
        self.block_work = max(2**20, graph.size)

    def work(self, sources: Ints) -> Floats:
        return 8 + quantities.steps(self.graph, self.formula.directed, 2, sources)

    def top_work(self, sources: Ints) -> Floats:
        return self.work(sources) / (FUSED_GAIN if self.products else 1)

    def top(self, sources: Ints, k: int, allowed: Allowed) -> Lists:
        if self.products is None:
            return super().top(sources, k, allowed)
        if self.one_sum:
            best = neighbourhood.top_sum(self.links, self.limit, self.products, unsigned(sources), allowed, k)
        else:
            best = neighbourhood.top(
                self.links, self.limit, self.products, self.final, unsigned(sources), allowed, k
            )
        return Lists.from_kernel(sources, best)

    def rows(self, sources: Ints) -> csr_array:
        starts, most = unsigned(sources), int(self.work(sources).sum())
        shape = (len(sources), self.graph.size)
        if self.products and len(self.products) == 1:  # with more, sums would differ from `pairs` in order
            return csr_array(
                neighbourhood.rows(self.links, self.limit, self.products, self.final, starts, most), shape
            )
        reach, paths = paths_from(self.links, self.limit, starts, most)
        xs = np.repeat(starts, np.diff(reach.indptr))
        terms = self._terms(xs, reach.indices, paths, inner_links_from, self.limit, starts)
        entries = (reach.indices.view(np.int32), reach.indptr.view(np.int32))
        scores = self._scores(xs, reach.indices, paths, terms)
        return csr_array((scores, *entries), shape)

    def pairs(self, sources: Ints, targets: Ints) -> Floats:
        xs, ys = unsigned(sources), unsigned(targets)
        return self._scores(xs, ys, *self._between(xs, ys))

    def pair_order(self, sources: Ints) -> slice:
        return slice(None)

    def pair_work(self, sources: Ints, targets: Ints) -> Floats:
        return (1 + quantities.degrees(self.graph, self.formula.directed) / 8).take(sources)

    def explain(self, source: int, target: int) -> Evidence:
        xs, ys = unsigned(np.array([source])), unsigned(np.array([target]))
        paths, terms = self._between(xs, ys)
        shares = np.sum(terms, axis=0) if terms else np.zeros(len(paths.pair))
        if not (np.isfinite(shares.sum()) and shares.sum()):
            shares = np.ones(len(shares))
        score = self._scores(xs, ys, paths, terms)[0]
        return Evidence(self.links.indices[paths.first].tolist(), score * shares / shares.sum())

    def _between(self, xs: Array, ys: Array) -> tuple[Paths, list[Floats]]:
        reverse = Csr.of(quantities.incoming(self.graph)) if self.formula.directed else self.links
        paths = paths_between(self.links, reverse, self.limit, xs, ys)
        return paths, self._terms(xs, ys, paths, inner_links_between, paths.pair, paths.first)

    def _terms(
        self, xs: Array, ys: Array, paths: Paths, count_inner: Callable[..., None], *arguments: object
    ) -> list[Floats]:
        """Each sum's term on each path. `count_inner` is the kernel for gz and hz that suits the paths."""
        inner = np.zeros((len(self.inner), len(paths.pair)))
        for name, counts in zip(self.inner, inner, strict=True):
            count_inner(self.links, *arguments, quantities.degrees(self.graph), name == "hz", counts)
        places = {"z": self.links.indices.take(paths.first), "xz": paths.first, "zy": paths.second}
        for node, ends in (("x", xs), ("y", ys)):
            if node in self.ends_in_terms:
                places[node] = ends.take(paths.pair)
        return [
            self.by_node[number].take(places["z"])
            if number in self.by_node
            else evaluate(term, len(paths.pair), inner, **places)
            for number, term in enumerate(self.terms)
        ]

    def _scores(self, xs: Array, ys: Array, paths: Paths, terms: list[Floats]) -> Floats:
        sums = np.zeros((len(terms), len(xs)))
        for values, out in zip(terms, sums, strict=True):
            add_by_pair(paths.pair, values, out)
        scores = evaluate(self.final, len(xs), sums, x=xs, y=ys)
        zero_unless_finite(scores, len(scores))
        return scores
