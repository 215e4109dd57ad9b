"""The tallies of a score that depends on the target alone, by counting rather than by a row per source.

It keeps the baselines exact on a network of any size.
"""

import numpy as np
import pandas as pd

from lpgraph.core.arrays import Floats, Ints
from lpgraph.core.quantities import row_numbers
from lpgraph.evaluation.trial import Trial
from lpgraph.scoring.metrics import Places, Ranking, as_ranks
from lpgraph.scoring.splits import groups


def place_by_target(scores: Floats, trial: Trial, sources: Ints) -> Places:
    levels, level = np.unique(as_ranks(scores), return_inverse=True)
    xs, ys = _hidden(trial, sources)

    def above_and_tied(owners: Ints, targets: Ints, asked: Ints) -> Ints:
        """Among the targets of each asked owner."""
        held = np.sort(owners.astype(np.int64) * len(levels) + level[targets])
        base = asked.astype(np.int64) * len(levels)
        low, high, end = np.searchsorted(held, [base + level[ys], base + level[ys] + 1, base + len(levels)])
        return np.array([end - high, high - low])

    source_group, target_group = groups(trial.graph)
    in_group = above_and_tied(target_group, np.arange(len(scores)), source_group[xs])
    return Places(xs, *(in_group - above_and_tied(*trial.passed_over, xs)))


def rank_by_target(scores: Floats, trial: Trial, sources: Ints, both_ways: bool) -> Ranking:
    own = scores if both_ways else np.zeros(len(scores))
    source_group, target_group = groups(trial.graph)
    starts = pd.DataFrame({"group": source_group[sources], "own": own[sources]}).value_counts()
    ends = pd.DataFrame({"group": target_group, "score": scores}).value_counts()
    cells = starts.reset_index(name="starts").merge(ends.reset_index(name="ends"), on="group")
    xs, ys = trial.passed_over
    passed_over = (own[xs] + scores[ys])[np.isin(xs, sources)]
    xs, ys = _hidden(trial, sources)
    hidden = own[xs] + scores[ys]
    others = np.concatenate([cells["own"] + cells["score"], passed_over, hidden])
    weights = np.append(cells["starts"] * cells["ends"], np.full(len(passed_over) + len(hidden), -1))
    return Ranking.of(as_ranks(hidden), as_ranks(others), weights)


def _hidden(trial: Trial, sources: Ints) -> tuple[Ints, Ints]:
    hidden = trial.hidden[sources]
    return sources[row_numbers(hidden)], hidden.indices
