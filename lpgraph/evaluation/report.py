"""An evaluation as one HTML page."""

import shlex
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from lpgraph.core.arrays import Floats, Ints
from lpgraph.core.description import describe
from lpgraph.core.topology import Topology
from lpgraph.evaluation import charts
from lpgraph.evaluation.charts import Axis, Chart, chart
from lpgraph.evaluation.curves import FALSE_RATES, LONGEST_LIST, RECALLS, Curves
from lpgraph.evaluation.result import BASELINE, CHANCE, MEASURES, Evaluation

# They stay apart for readers who are colour-blind. The best method gets the first.
COLOURS = ("#0b62c4", "#e07b00", "#009e73", "#c8407f", "#56b4e9", "#7a4fbf", "#a38a00")
BASELINE_COLOURS = {BASELINE: "#4a5260", CHANCE: "#9aa3af"}
# A band of degrees is drawn if it holds this many sources in a fold, or as many as the fullest band.
FEWEST_IN_BAND = 3


def page(
    result: Evaluation,
    curves: Mapping[str, Curves],
    graph: Topology,
    top_k: int,
    network: str | None,
    cautions: list[str],
) -> str:
    table = result.table.set_index("method")
    rivals = [name for name in table.index if name not in BASELINE_COLOURS]
    palette = dict(zip(rivals, COLOURS, strict=False)) | BASELINE_COLOURS
    colours = {name: palette[name] for name in table.index if name in palette}
    reading = "" if graph.kind == "undirected" else f" --{graph.kind.replace('_', '-')}"
    where = f"--file FILE{reading}" if network is None else f"--network {network}"
    subject = "graph" if network is None else f"db.network({network!r})"
    templates = Environment(
        loader=PackageLoader("lpgraph.evaluation", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["figure"] = _figure
    return templates.get_template("report.html").render(
        result=result,
        table=table,
        measures=[name for name in MEASURES if name != result.metric],
        lead=_lead(result),
        top_k=top_k,
        network=network,
        shell=f"lpgraph predict {where} --method {shlex.quote(result.best)}",
        python=f"{subject}.predict(method={result.best!r})",
        colours=colours,
        baselines=BASELINE_COLOURS,
        charts=_charts({name: curves[name] for name in colours}, table, result.metric, top_k),
        frame=charts,
        description={name: value for name, value in describe(graph).items() if not pd.isna(value)},
        cautions=cautions,
    )


def _lead(result: Evaluation) -> dict[str, Any]:
    """The best method beside the next. They met the same folds, so the spread is that of their difference."""
    first, second, *_ = *(name for name in result.table["method"] if name != CHANCE), CHANCE
    by_fold = result.folds.pivot(index="fold", columns="method", values=result.metric)
    gaps = by_fold[first] - by_fold[second]
    return {
        "first": first,
        "second": second,
        "gap": gaps.mean(),
        "spread": gaps.std(),
        "wins": int((gaps > 0).sum()),
        "folds": len(gaps),
        "beats_chance": by_fold[first].mean() > by_fold[CHANCE].mean(),
    }


def _charts(curves: Mapping[str, Curves], table: pd.DataFrame, metric: str, top_k: int) -> list[Chart]:
    lengths = np.arange(1.0, LONGEST_LIST + 1)
    seconds = np.log10(table["seconds"].clip(lower=1e-4))
    timed = [name for name in curves if name != CHANCE]
    sizes = curves[CHANCE].band_sizes
    bands = np.flatnonzero(sizes >= min(FEWEST_IN_BAND, sizes.max()))
    return [
        chart(
            "ROC curve",
            "All pairs in one ranking. The area below a curve is its auc.",
            Axis.from_zero("share of unlinked pairs passed", 1),
            "share of hidden links found",
            {name: (FALSE_RATES, each.roc) for name, each in curves.items()},
        ),
        chart(
            "Precision and recall",
            "The same ranking, where it matters most: at its top.",
            Axis.from_zero("recall", 1),
            "precision",
            {name: (RECALLS, each.precisions) for name, each in curves.items()},
        ),
        chart(
            "Precision by length of list",
            "The share of each source's best k suggestions that were hidden links.",
            Axis.from_zero("k", LONGEST_LIST),
            "precision_at_k",
            {name: (lengths, each.by_k) for name, each in curves.items()},
        ),
        chart(
            "Accuracy by degree of the source",
            f"Who is served well. Bands with fewer than {FEWEST_IN_BAND} sources in a fold are left out.",
            Axis.of_labels("links of the source in training", [_band(band) for band in bands.tolist()]),
            f"map_at_k, k = {top_k}",
            {name: _by_degree(each, bands) for name, each in curves.items()},
            dots=True,
        ),
        chart(
            "Accuracy against time",
            "The time to fit, score and rank one fold. The upper left is best.",
            Axis.of_powers("seconds", list(seconds[timed])),
            metric,
            {name: (seconds[[name]].to_numpy(), table[metric][[name]].to_numpy()) for name in timed},
            dots=True,
        ),
    ]


def _by_degree(curves: Curves, bands: Ints) -> tuple[Floats, Floats]:
    """A sample of the sources may leave one of the bands empty."""
    held = np.flatnonzero(curves.band_sizes[bands])
    return held.astype(float), curves.band_totals[bands[held]] / curves.band_sizes[bands[held]]


def _band(number: int) -> str:
    return str(number) if number < 2 else f"{2 ** (number - 1):,}+"


def _figure(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4f}" if abs(value) <= 1 else f"{value:,.2f}"
    return f"{value:,}" if isinstance(value, int) else str(value).replace("_", "-")
