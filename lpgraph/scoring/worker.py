"""The in-memory engine: it answers requests on one topology, by the users' keys."""

import functools
import logging
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Array, Floats, Ints, Mask, comparable
from lpgraph.core.errors import InputError
from lpgraph.core.keys import Key, Keys
from lpgraph.core.memory import require_memory
from lpgraph.core.topology import Topology
from lpgraph.scoring import blocks, overall
from lpgraph.scoring.answers import Answer, Explanation
from lpgraph.scoring.lists import Lists
from lpgraph.scoring.prepare import check, prepare
from lpgraph.scoring.request import Request
from lpgraph.scoring.scorer import Scorer
lazy from lpgraph.kernels.clock import working_clock

KEPT_SCORERS = 8
BYTES_PER_ROW = 64
BYTES_PER_WORK = 32
# An estimate times this many sources, if the method can be prepared within these seconds.
SAMPLED_SOURCES = 512
QUICK_SECONDS = 20.0

log = logging.getLogger("lpgraph")


class Estimate(NamedTuple):
    seconds: float
    memory: float
    """In bytes, beyond the graph itself and the result."""


class Worker:
    def __init__(self, graph: Topology, keys: Keys) -> None:
        self.graph, self.keys = graph, keys
        self._prepared = functools.lru_cache(KEPT_SCORERS)(functools.partial(prepare, graph=graph))

    def scorer(self, request: Request) -> Scorer:
        """The prepared method. The last few are kept, so a model is fitted once."""
        return self._prepared(request.spec, max_intermediate_degree=request.max_intermediate_degree)

    def sources(self, nodes: Sequence[Key] | None) -> Ints:
        """The numbers of these keys, or of all sources in key order."""
        return self.keys.sources.nodes if nodes is None else self.keys.sources.require(nodes)

    def lists(self, sources: Ints, request: Request) -> Iterator[Lists]:
        """The lists of all sources, empty ones too, as a stream of blocks between node numbers."""
        scorer, k = self.scorer(request), self._top_k(request)
        fallback = None if request.fallback is None else self.scorer(request.for_fallback())
        task = functools.partial(_best_lists, k=k, allowed=self.allowed(request), fallback=fallback)
        work = scorer.top_work(sources) + k / 2  # keeping the best k is work too
        description = f"Scoring by {request.spec.name}"
        return blocks.run(scorer, task, (sources,), work=work, description=description, portable=True)

    def predict(self, nodes: Sequence[Key] | None, request: Request) -> Answer[Lists]:
        sources = self.sources(nodes)
        parts, rows = [], 0
        for part in self.lists(sources, request):
            parts.append(part)
            rows += len(part.targets)
            require_memory(
                rows * BYTES_PER_ROW, "the result", "lower top_k, ask for fewer nodes, or use write"
            )
        return self._answer(Lists.join(parts, self.keys), request)

    def score(self, sources: Array, targets: Array, request: Request) -> Answer[Floats]:
        pairs = blocks.side_by_side(
            len(sources),
            lambda: self.keys.sources.require(sources),
            lambda: self.keys.targets.require(targets),
        )
        return self._answer(self.scorer(request).score_pairs(*pairs), request)

    def top_links(self, request: Request) -> Answer[Lists]:
        symmetric = request.spec.symmetric(self.graph.kind)
        sources, allowed = self.sources(None), self.allowed(request)
        if self.graph.kind == "undirected" and (wanted := self._wanted(request)) is not None:
            sources = sources[wanted[sources]]  # a pair has no direction, so the request narrows both ends
            allowed = allowed._replace(source_group=np.where(wanted, allowed.source_group, np.int32(-2)))
        found = overall.best(self.scorer(request), sources, request.top_k, allowed, symmetric)
        return self._answer(found.lists().keyed(self.keys), request)

    def weak_links(self, request: Request) -> Answer[Lists]:
        symmetric = request.spec.symmetric(self.graph.kind)
        keyed = np.zeros(self.graph.size, dtype=bool)
        keyed[self.keys.sources.nodes] = keyed[self.keys.targets.nodes] = True
        found = overall.weakest(self.scorer(request), request.top_k, symmetric, keyed)
        return self._answer(found.lists().keyed(self.keys), request)

    def explain(self, source: Key, target: Key, request: Request) -> Answer[Explanation]:
        starts, ends = self.keys.sources.require([source]), self.keys.targets.require([target])
        tenants = self.graph.rules.tenants
        if tenants is not None and not 0 <= tenants[starts[0]] == tenants[ends[0]]:
            raise InputError(f"{source!r} and {target!r} do not share the value that `within` names")
        scorer = self.scorer(request)
        evidence = scorer.explain(int(starts[0]), int(ends[0]))
        total = float(scorer.pairs(starts, ends)[0]) if evidence.total is None else evidence.total
        hidden = None if tenants is None else tenants != tenants[starts[0]]
        return self._answer(Explanation.of(evidence, total, self.keys, hidden), request)

    def estimate(self, sources: Ints, request: Request) -> Estimate:
        """What `lists` would take, timed on a sample unless preparing the method is itself long work."""
        check(request.spec, self.graph)
        needs = request.spec.needs(self.graph)
        if needs.seconds > QUICK_SECONDS:
            return Estimate(needs.seconds, needs.memory)
        with working_clock() as clock:
            started = clock()
            scorer, k, allowed = self.scorer(request), self._top_k(request), self.allowed(request)
            work = scorer.top_work(sources)
            scorer.top(sources[:1], k, allowed)  # some methods prepare more at their first use
            prepared = clock()
            sample = np.random.default_rng(0).permutation(len(sources))[:SAMPLED_SOURCES]
            sample = sample[blocks.cut(work[sample], scorer.block_work, wanted=1)[0][0]]
            scorer.top(sources[sample], k, allowed)
            rate = (clock() - prepared) / max(work[sample].sum(), 1)
        threads = min(blocks.thread_count(), len(blocks.cut(work, scorer.block_work)))
        held = threads * BYTES_PER_WORK * (min(work.sum(), scorer.block_work) + self.graph.size)
        return Estimate(prepared - started + rate * work.sum() / threads, needs.memory + held)

    def allowed(self, request: Request) -> Allowed:
        """The network's rules, narrowed by the request."""
        floor = -np.inf if request.min_score is None else comparable(request.min_score)
        return Allowed.of(self.graph, self._wanted(request))._replace(floor=floor)

    def _wanted(self, request: Request) -> Mask | None:
        """The nodes that `among` and `exclude` leave. Their keys need not be in the network."""
        if not len(request.exclude) and request.among is None:
            return None
        wanted = np.full(self.graph.size + 1, request.among is None)  # the last place takes unknown keys
        if request.among is not None:
            wanted[self.keys.targets.find(request.among)] = True
        wanted[self.keys.targets.find(request.exclude)] = False
        return wanted[:-1]

    def _top_k(self, request: Request) -> int:
        return min(request.top_k, max(self.graph.size, 1))

    def _answer[T](self, value: T, request: Request) -> Answer[T]:
        return Answer(value, self.approximate(request))

    def approximate(self, request: Request) -> str | None:
        """How the answer to a request departs from the exact one. Other notes go to the log."""
        scorer = self.scorer(request)
        if scorer.note:
            log.warning(scorer.note)
        return "; ".join(filter(None, [request.approximate, scorer.approximate])) or None


def _best_lists(scorer: Scorer, sources: Ints, *, k: int, allowed: Allowed, fallback: Scorer | None) -> Lists:
    lists = scorer.top(sources, k, allowed)
    if fallback is None or not len(short := lists.short(k)):
        return lists
    unlimited = allowed._replace(floor=-np.inf)
    pieces = blocks.cut(fallback.top_work(short), fallback.block_work, wanted=1)
    return lists.filled(Lists.join([fallback.top(short[block], k, unlimited) for block, _ in pieces]), k)
