"""Huang's model, in which each short path between two nodes changes the odds of their link."""

from itertools import combinations, compress, product

import numpy as np
lazy import networkx as nx
lazy from scipy.optimize import brentq
lazy from scipy.sparse import csr_array
lazy from scipy.special import expit

from lpgraph.core import quantities
from lpgraph.core.arrays import Csr, Floats, Ints, unsigned
from lpgraph.core.topology import Topology, memoised
from lpgraph.scoring import blocks
from lpgraph.scoring.formula import Formula
from lpgraph.scoring.scorer import Evidence, Scorer
from lpgraph.scoring.shapes.neighbourhood import Neighbourhood
from lpgraph.scoring.shapes.series import Series
lazy from lpgraph.kernels.long_paths import four_step_paths

LEAST_CHANCE = 1e-9
MOST_LOG_ODDS = 100.0


class FourSteps(Scorer):
    def rows(self, sources: Ints) -> csr_array:
        return csr_array(four_step_paths(Csr.of(quantities.neighbours(self.graph)), unsigned(sources)))

    def work(self, sources: Ints) -> Floats:
        return np.asarray(self.graph.size + four_step_walks(self.graph)[sources] / 16)


class Cycles(Scorer):
    """The log-odds: those of any link, plus an amount for each path of 2 to `order` steps."""

    def __init__(self, graph: Topology, order: int) -> None:
        super().__init__(graph)
        counters = [Neighbourhood(graph, Formula("c")), Series(graph, {3: 1.0}, paths=True), FourSteps(graph)]
        self.counters, self.block_work = counters[: order - 1], counters[0].block_work
        closure: dict[int, float] = {}
        self.log_odds = [_logit(quantities.link_count(graph) / max(graph.size * (graph.size - 1) / 2, 1))]
        for length, counter in enumerate(self.counters, 2):
            paths = _path_count(counter, length)
            closed = counter.score_pairs(*quantities.undirected_links(graph)).sum()
            closure[length] = float(np.clip(closed / max(paths, 1), LEAST_CHANCE, 1 - LEAST_CHANCE))
            self.log_odds.append(_fit(length, closure, self.log_odds) if paths else 0.0)
        self.out_of_reach = self.log_odds[0]

    def rows(self, sources: Ints) -> csr_array:
        # The real part counts the paths, so that a pair whose amounts cancel stays within reach.
        amounts = zip(self.counters, self.log_odds[1:], strict=True)
        sums: csr_array = sum(counter.rows(sources) * complex(1, amount) for counter, amount in amounts)
        return csr_array((sums.data.imag + self.log_odds[0], sums.indices, sums.indptr), shape=sums.shape)

    def pairs(self, sources: Ints, targets: Ints) -> Floats:
        counts = [np.ones(len(sources)), *(counter.pairs(sources, targets) for counter in self.counters)]
        return np.asarray(sum(amount * count for amount, count in zip(self.log_odds, counts, strict=True)))

    def work(self, sources: Ints) -> Floats:
        return np.asarray(sum(counter.work(sources) for counter in self.counters))

    def pair_work(self, sources: Ints, targets: Ints) -> Floats:
        return np.asarray(sum(counter.pair_work(sources, targets) for counter in self.counters))

    def explain(self, source: int, target: int) -> Evidence:
        found = [counter.explain(source, target) for counter in self.counters]
        shares = [amount * each.contributions for amount, each in zip(self.log_odds[1:], found, strict=True)]
        return Evidence([via for each in found for via in each.via], np.concatenate(shares))


@memoised
def four_step_walks(graph: Topology) -> Floats:
    links = quantities.adjacency(graph)
    return np.asarray(links @ (links @ quantities.two_step_paths(graph, False)))


def _path_count(counter: Scorer, length: int) -> float:
    graph = counter.graph
    degrees = quantities.degrees(graph)
    if length == 2:
        return float(degrees @ (degrees - 1) / 2)
    if length == 3:
        starts, ends = quantities.undirected_links(graph)
        return float((degrees[starts] - 1) @ (degrees[ends] - 1) - quantities.triangles(graph).sum())
    nodes = np.arange(graph.size, dtype=np.int32)
    sums = blocks.run(counter, lambda _, block: counter.rows(block).sum(), (nodes,), work=counter.work(nodes))
    return float(sum(sums) / 2)


def _fit(length: int, closure: dict[int, float], shorter: list[float]) -> float:
    """The amount per path at which the model closes as many paths of this length as the network does.

    It averages over the chords that such a path may have, each as likely as its span is closed.
    """
    chords = [(a, b) for a, b in combinations(range(length + 1), 2) if 2 <= b - a < length]
    chances, counts = [], []
    for present in product((False, True), repeat=len(chords)):
        shape = nx.Graph([*nx.path_graph(length + 1).edges, *compress(chords, present)])
        steps = [len(path) - 2 for path in nx.all_simple_paths(shape, 0, length)]
        counts.append(np.bincount([0, *steps], minlength=length))
        spans = np.array([closure[b - a] for a, b in chords])
        chances.append(np.where(present, spans, 1 - spans).prod())

    def excess(amount: float) -> float:
        return float(chances @ expit(np.array(counts) @ [*shorter, amount]) - closure[length])

    if excess(-MOST_LOG_ODDS) >= 0 or excess(MOST_LOG_ODDS) <= 0:
        return float(np.copysign(MOST_LOG_ODDS, -excess(0)))
    return float(brentq(excess, -MOST_LOG_ODDS, MOST_LOG_ODDS))


def _logit(chance: float) -> float:
    chance = min(max(chance, LEAST_CHANCE), 1 - LEAST_CHANCE)
    return float(np.log(chance / (1 - chance)))
