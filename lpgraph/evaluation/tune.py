"""The parameters with which a method finds hidden links best."""

import itertools
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core.arrays import Floats, Ints, comparable
from lpgraph.core.errors import InputError, TooLargeError
from lpgraph.core.progress import progress
from lpgraph.core.quantities import row_numbers
from lpgraph.core.topology import Topology
from lpgraph.evaluation.protocol import Protocol
from lpgraph.evaluation.tally import place, sparse, tally
from lpgraph.evaluation.trial import Trial
from lpgraph.scoring import blocks
from lpgraph.scoring.metrics import LIST_METRICS
from lpgraph.scoring.prepare import prepare
from lpgraph.scoring.scorer import Scorer, entries
from lpgraph.scoring.spec import Spec

# Yu and Wang's own measure.
TUNED_FOR = "ap_over_k"
# Ranking a mix again costs about this share of computing its parts.
RERANK_COST = 1 / 4


class Tuned(NamedTuple):
    spec: Spec
    sampled: bool = False
    """Whether it was judged on a sample of the sources."""


def choices(spec: Spec, fixed: Collection[str] = ()) -> list[Spec]:
    """What to try, in order of preference. Parameters that `spec` sets, and the `fixed` ones, stay."""
    fixed = {*fixed, *dict(spec.given)}
    settings: list[dict[str, Any]] | None = spec.resolve(spec.method.trials)
    if settings is None:
        grids = {name: each.grid for name, each in spec.method.parameters.items() if each.grid}
        settings = [
            {},
            *(dict(zip(grids, values, strict=True)) for values in itertools.product(*grids.values())),
        ]
    free = ({name: value for name, value in setting.items() if name not in fixed} for setting in settings)
    return list(dict.fromkeys(Spec.of(spec, **setting) for setting in free))


def tune(specs: list[Spec], graph: Topology, trials: Iterable[Trial], protocol: Protocol) -> Tuned:
    """The best of the `choices` over the trials, among those that can run on the whole graph."""
    if len(specs) == 1:
        return Tuned(specs[0])
    metric = protocol.metric or TUNED_FOR
    judge = _judge_mixes if metric in LIST_METRICS and _are_mixes(specs) else _judge_each
    results = [judge(specs, trial, metric, protocol.top_k) for trial in trials]
    means = np.mean([values for values, _ in results], axis=0)
    for number in np.argsort(-comparable(means), kind="stable")[: np.isfinite(means).sum()]:
        if _prepared(specs[number], graph) is not None:
            return Tuned(specs[number], any(sampled for _, sampled in results))
    prepare(specs[0], graph)  # says why
    raise InputError(f"{specs[0]} cannot run on a part of this network, so it cannot be tuned")


def _prepared(spec: Spec, graph: Topology) -> Scorer | None:
    """None for a value that does not suit the graph, such as one at which a series diverges."""
    try:
        return prepare(spec, graph)
    except InputError, TooLargeError:
        return None


def _judge_each(specs: list[Spec], trial: Trial, metric: str, k: int) -> tuple[Floats, bool]:
    values, sampled = np.full(len(specs), np.nan), False
    with progress(f"Tuning {specs[0].name}", len(specs)) as advance:
        for number, spec in enumerate(specs):
            if (scorer := _prepared(spec, trial.graph)) is not None:
                symmetric = spec.symmetric(trial.graph.kind)
                found = tally(scorer, trial, symmetric=symmetric, lists_only=metric in LIST_METRICS)
                values[number] = (found.ranking.metrics() if found.ranking else found.places.metrics(k))[
                    metric
                ]
                sampled |= found.sources < len(trial.all_sources)
            advance(1)
    return values, sampled


def _are_mixes(specs: list[Spec]) -> bool:
    """Whether they differ only in parameters that the scores are linear in."""
    nothing = dict.fromkeys(specs[0].method.linear_in, 0)
    return not specs[0].shortlist and len({Spec.of(spec, **nothing) for spec in specs}) == 1


def _judge_mixes(specs: list[Spec], trial: Trial, metric: str, k: int) -> tuple[Floats, bool]:
    """Each part is computed once, and each mix only ranks their weighted sum."""
    names = specs[0].method.linear_in
    parts = [
        prepare(Spec.of(specs[0], **{name: float(name == alone) for name in names}), trial.graph)
        for alone in names
    ]
    mixes = np.array([[spec.values[name] for name in names] for spec in specs])

    def task(_: Scorer, sources: Ints) -> Floats:
        rows = [sparse(part.rows(sources)) for part in parts]
        reach = sum(map(abs, rows[1:]), abs(rows[0]))
        aligned = np.array([entries(each, row_numbers(reach), reach.indices, 0.0) for each in rows])
        totals = np.empty(len(mixes))
        for number, mix in enumerate(mixes):
            scores = np.einsum("i,ij", mix, aligned)
            scores[scores == 0] = -np.inf
            mixed = csr_array((scores, reach.indices, reach.indptr), shape=reach.shape)
            totals[number] = place(trial, sources, mixed).places.by_source(k)[metric].sum()
        return totals

    chosen = trial.sources(parts[0].work(trial.all_sources) * len(specs) * RERANK_COST)
    sources = trial.tested(chosen)
    work = parts[0].work(sources)
    totals = blocks.run(parts[0], task, (sources,), work=work, description="Tuning", portable=True)
    return np.sum(list(totals), axis=0) / len(sources), len(chosen) < len(trial.all_sources)
