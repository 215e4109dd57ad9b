"""What an evaluation found."""

import os
from dataclasses import dataclass, field

import pandas as pd

from lpgraph.core.topology import Topology
from lpgraph.evaluation.curves import Curves
from lpgraph.evaluation.protocol import Protocol
from lpgraph.scoring.metrics import LIST_METRICS, PAIR_METRICS
lazy from lpgraph.evaluation.report import page
lazy from lpgraph.files.replace import replace_file

BASELINE = "popularity"
CHANCE = "chance"
RANKED_BY = "map_at_k"
MEASURES = [*PAIR_METRICS, *LIST_METRICS, "coverage", "seconds"]


@dataclass(eq=False, repr=False)
class Evaluation:
    """How well each method found the hidden links.

    Attributes
    ----------
    table
        A row per method, the best first: means over the folds (for seconds, the median), then standard
        deviations in columns that end in `_std`. `attrs["approximate"]` says what was sampled, or is None.
    folds
        A row per method and fold, with the sizes of the fold.
    best
        The recommended method, as a method string.
    """

    folds: pd.DataFrame
    _curves: dict[str, Curves]
    _graph: Topology
    _protocol: Protocol
    _network: str | None
    _approximate: list[str]
    _skipped: list[str]
    table: pd.DataFrame = field(init=False)
    best: str = field(init=False)

    def __post_init__(self) -> None:
        by_method = self.folds.groupby("method", sort=False)[MEASURES]
        typical = by_method.mean().assign(seconds=by_method.median()["seconds"])  # the first loads kernels
        table = typical.join(by_method.std().add_suffix("_std")).reset_index()
        self.table = table.sort_values(self.metric, ascending=False, kind="stable", ignore_index=True)
        self.table.attrs["approximate"] = self.folds.attrs["approximate"] = (
            "; ".join(self._approximate) or None
        )
        self.best = next(name for name in self.table["method"] if name != CHANCE)

    def __repr__(self) -> str:
        return str(self.table[["method", *MEASURES]].to_string(index=False, float_format="{:.4f}".format))

    @property
    def metric(self) -> str:
        """The column by which the methods are ranked."""
        return self._protocol.metric or RANKED_BY

    @property
    def notes(self) -> list[str]:
        """What was tested, and what a reader of the figures should know."""
        sizes = self.folds[self.folds["method"] == CHANCE].sum(numeric_only=True).astype(int)
        tested, unseen, excluded = sizes[["test_links", "unseen_end", "excluded"]]
        notes = [f"{tested:,} links were tested, in {self._protocol.words(self._graph)}"]
        if unseen:
            share = f"{unseen:,} of them ({unseen / tested:.1%})"
            notes.append(f"{share} have an end with no link in training; they count in every figure")
        if excluded:
            notes.append(f"{excluded:,} more could never be suggested, and were left out")
        if "negatives" in sizes:
            against = f"{sizes['negatives']:,} negative pairs"
            notes.append(f"auc, precision and average_precision are against {against}, not all pairs")
        return notes

    def report(self, path: str | os.PathLike[str]) -> None:
        """Write one self-contained HTML page with the recommendation, the table and charts."""
        cautions = [*self._approximate, *self._skipped]
        html = page(self, self._curves, self._graph, self._protocol.top_k, self._network, cautions)
        replace_file(path, html.encode())
