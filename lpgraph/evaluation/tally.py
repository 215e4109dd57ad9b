"""Where a scorer ranks the hidden links of a trial, worked out a block of sources at a time.

A first pass scores the hidden links. A second counts the candidates between those scores, from the first
pass's rows as far as they could be kept.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
lazy from scipy.sparse import coo_array, csr_array, vstack

from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Csr, Floats, Ints, Mask, unsigned
from lpgraph.core.quantities import row_numbers
from lpgraph.evaluation.by_target import place_by_target, rank_by_target
from lpgraph.evaluation.trial import Trial
from lpgraph.scoring import blocks
from lpgraph.scoring.metrics import Places, Ranking, as_ranks, count_in_bins
from lpgraph.scoring.scorer import Rows, Scorer, entries
from lpgraph.scoring.shapes.simple import ByTarget, Matrix
lazy from lpgraph.kernels.ranks import count_candidates, place_hidden

KEPT_ENTRIES = 2**25


@dataclass(frozen=True, eq=False)
class Tally:
    places: Places
    ranking: Ranking | None
    sources: int
    """How many sources were ranked from."""
    one_way: bool = False
    """Whether the two directions of a pair should have been added, and were ranked apart instead."""


class Block(NamedTuple):
    sources: Ints
    rows: csr_array | None
    hidden: Floats
    """The ranks of the sources' hidden links: minus infinity if out of reach."""
    places: Places


def tally(scorer: Scorer, trial: Trial, *, symmetric: bool, lists_only: bool = False) -> Tally:
    both_ways = not symmetric and trial.graph.kind == "undirected"
    all_pairs = not lists_only and trial.negatives is None
    ranking = None if lists_only or all_pairs else _rank_given(scorer, trial, both_ways)
    if isinstance(scorer, ByTarget):
        sources = trial.sources()
        ranking = rank_by_target(scorer.scores, trial, sources, both_ways) if all_pairs else ranking
        return Tally(place_by_target(scorer.scores, trial, sources), ranking, len(sources))
    sources = trial.sources(scorer.work(trial.all_sources))
    everyone = len(sources) == len(trial.all_sources)
    # A cluster computes rows again sooner than it sends them back and forth.
    reuse = blocks.cluster.get() is None
    keep = all_pairs and (reuse or (both_ways and everyone))
    first = _first_pass(scorer, trial, sources if all_pairs else trial.tested(sources), keep)
    places = Places.join([block.places for block in first])
    if not all_pairs:
        return Tally(places, ranking, len(sources))
    complete = everyone and first[-1].rows is not None
    if both_ways and complete:
        scorer = _added_both_ways(scorer, sources, first)
        first = _first_pass(scorer, trial, sources, keep=False)
    elif not reuse:
        first = [block._replace(rows=None) for block in first]
    return Tally(places, _second_pass(scorer, trial, first), len(sources), both_ways and not complete)


def place(trial: Trial, sources: Ints, rows: csr_array) -> Block:
    """Find the sources' hidden links in their rows."""
    hidden = trial.hidden[sources]
    owners = row_numbers(hidden)
    ranks = as_ranks(entries(rows, owners, hidden.indices, -np.inf))
    ranks = ranks[np.lexsort((ranks, owners))]
    above, tied = place_hidden(
        unsigned(sources), Csr.of(rows), rows.data, Allowed.of(trial.graph), unsigned(hidden.indptr), ranks
    )
    return Block(sources, rows, ranks, Places(sources[owners], above, tied))


def sparse(rows: Rows) -> csr_array:
    """Dense rows as sparse ones that store every entry, minus infinity too."""
    if not isinstance(rows, np.ndarray):
        return rows
    count, size = rows.shape
    pattern = np.tile(np.arange(size, dtype=np.int32), count), np.arange(count + 1, dtype=np.int32) * size
    return csr_array((rows.ravel(), *pattern), shape=rows.shape)


def _first_pass(scorer: Scorer, trial: Trial, sources: Ints, keep: bool) -> list[Block]:
    found, room = [], KEPT_ENTRIES if keep else -1
    wanted = np.full(len(sources), keep)
    task, work = partial(_place_rows, trial=trial), scorer.work(sources)
    for block in blocks.run(scorer, task, (sources, wanted), work=work, portable=True):
        room -= block.rows.nnz if block.rows is not None else 0
        if room < 0 and keep:
            wanted[:] = keep = False  # later blocks need not send their rows back
        found.append(block if room >= 0 else block._replace(rows=None))
    return found


def _place_rows(scorer: Scorer, sources: Ints, wanted: Mask, *, trial: Trial) -> Block:
    block = place(trial, sources, sparse(scorer.rows(sources)))
    return block if wanted.all() else block._replace(rows=None)


def _second_pass(scorer: Scorer, trial: Trial, first: list[Block]) -> Ranking:
    outside = as_ranks(np.array([scorer.out_of_reach], dtype=float))
    hidden = np.concatenate([block.hidden for block in first])
    hidden[hidden == -np.inf] = outside[0]
    levels = np.unique(hidden)
    task = partial(_count, first=first, allowed=Allowed.of(trial.graph), levels=levels)
    work = np.array([scorer.work(block.sources).sum() for block in first])
    reached = np.zeros(2 * len(levels) + 1)
    numbers = np.arange(len(first))
    for counts in blocks.run(scorer, task, (numbers,), work=work, description="Ranking", portable=True):
        reached += counts
    candidates = sum(trial.candidate_counts[block.sources].sum() for block in first)
    everything = reached + count_in_bins(levels, outside) * (candidates - reached.sum())
    positives = count_in_bins(levels, hidden)
    return Ranking(positives[::-1], (everything - positives)[::-1])


def _count(scorer: Scorer, numbers: Ints, *, first: list[Block], allowed: Allowed, levels: Floats) -> Floats:
    counts = np.zeros(2 * len(levels) + 1)
    for number in numbers:
        sources, rows, *_ = first[number]
        rows = sparse(scorer.rows(sources)) if rows is None else rows
        counts += count_candidates(unsigned(sources), Csr.of(rows), rows.data, allowed, levels)
    return counts


def _added_both_ways(scorer: Scorer, sources: Ints, first: list[Block]) -> Scorer:
    """s(x, y) + s(y, x), from all the rows. A direction that is out of reach adds nothing."""
    rows = vstack([block.rows for block in first], format="csr")
    reached = rows.data > -np.inf
    ends = (sources[row_numbers(rows)[reached]], rows.indices[reached])
    one_way = coo_array((rows.data[reached], ends), shape=scorer.graph.arcs.shape).tocsr()
    added = Matrix(scorer.graph, one_way + one_way.T.tocsr())
    added.out_of_reach = 2 * scorer.out_of_reach
    return added


def _rank_given(scorer: Scorer, trial: Trial, both_ways: bool) -> Ranking:
    assert trial.negatives is not None
    sources, targets = map(np.concatenate, zip(trial.hidden_links, trial.negatives, strict=True))
    scores = scorer.score_pairs(sources, targets)
    if both_ways:
        scores += scorer.score_pairs(targets, sources)
    return Ranking.of(*np.split(as_ranks(scores), [len(trial.hidden_links[0])]))
