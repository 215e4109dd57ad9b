"""The picture behind `explain --plot`: a pair, the link suggested between them, and its evidence."""

import io
import os
import warnings
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lpgraph.core.errors import import_extra, unknown
from lpgraph.core.keys import Key
from lpgraph.files.replace import replace_file

FORMATS = ("png", "svg", "pdf", "jpg", "jpeg")
MOST_ROWS = 12
INK, MUTED, FOR, AGAINST, SUGGESTED = "#1f2933", "#7b8794", "#2f7fc1", "#c8453c", "#e07b00"
# The drawing is laid out in inches.
WIDTH, ROW, TOP, BOTTOM = 9.6, 0.4, 1.55, 0.25
SOURCE_X, TARGET_X, BARS_X, BARS_WIDTH = 0.95, 6.05, 7.15, 1.6
ROUTE = (2.3, 4.7)
STYLE = {"text.parse_math": False, "text.usetex": False, "svg.fonttype": "none", "font.size": 10}


@dataclass(frozen=True)
class _Row:
    names: list[str]
    contribution: float
    is_node: bool


def plot_explanation(
    evidence: pd.DataFrame,
    source: Key,
    target: Key,
    path: str | os.PathLike[str],
    *,
    method: str,
    directed: bool = False,
    features: bool = False,
) -> None:
    """Draw the `via` and `contribution` of an explanation to a PNG, SVG, PDF or JPEG file.

    `via` is a node, a tuple of the nodes along a path, or missing for the remainder. With `features`
    it names a learned method's features, which add up to log-odds. The largest rows are drawn, and
    the others as one.
    """
    format = Path(path).suffix[1:].lower() or "png"
    if format not in FORMATS:
        raise unknown("picture format", format, FORMATS)
    matplotlib = import_extra("matplotlib", "plot")
    rows = _rows(evidence, (source, target), features)
    height = max(len(rows), 2) * ROW
    content = io.BytesIO()
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = import_extra("matplotlib.figure", "plot").Figure(figsize=(WIDTH, TOP + height + BOTTOM))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(height + BOTTOM, -TOP), frameon=False)
        axes.set_axis_off()
        total = f"{'log-odds' if features else 'score'} {_number(evidence['contribution'].sum())}"
        title = f"Why {_short(target, 36)} for {_short(source, 36)}?"
        axes.text(0.3, 0.35 - TOP, title, size=min(14, 880 / len(title)), weight="bold", color=INK)
        axes.text(0.3, 0.62 - TOP, _short(method, 100), color=MUTED)
        _draw_pair(axes, source, target, height / 2, total, directed)
        _draw_evidence(axes, rows, height)
        figure.savefig(content, format=format, dpi=110, facecolor="white")
    replace_file(path, content.getvalue())


def _rows(evidence: pd.DataFrame, pair: tuple[Key, Key], features: bool) -> list[_Row]:
    is_named = evidence["via"].notna()
    named = evidence[is_named].sort_values("contribution", key=abs, ascending=False, kind="stable")
    shown = len(named) if len(named) <= MOST_ROWS else MOST_ROWS - 1
    rows = []
    for via, contribution in zip(named["via"].tolist()[:shown], named["contribution"], strict=False):
        steps = via if isinstance(via, tuple) else (via,)
        steps = steps[1:-1] if len(steps) > 1 and (steps[0], steps[-1]) == pair else steps
        steps = (*steps[:1], f"{len(steps) - 2} more", *steps[-1:]) if len(steps) > 3 else steps
        names = [_short(step, (32, 15, 10)[len(steps) - 1]) for step in steps]
        rows.append(_Row(names or ["their own link"], contribution, is_node=bool(names) and not features))
    if len(named) > shown:
        rows.append(_Row([f"{len(named) - shown:,} more"], named["contribution"].iloc[shown:].sum(), False))
    if not is_named.all():
        rows.append(_Row(["remainder"], evidence["contribution"][~is_named].sum(), False))
    return rows


def _draw_pair(axes: Any, source: Key, target: Key, middle: float, total: str, directed: bool) -> None:
    for key, x in ((source, SOURCE_X), (target, TARGET_X)):
        _label(axes, x, middle, _short(key, 14), fill=INK, edge=INK, color="white", weight="bold", size=10.5)
    level, bend = -0.42, 0.3
    turn = np.linspace(0, np.pi / 2, 20)
    across, down = bend * (1 - np.cos(turn)), level + bend * (1 - np.sin(turn))
    xs = [SOURCE_X, *(SOURCE_X + across), *(TARGET_X - across[::-1]), TARGET_X]
    axes.plot(
        xs, [middle, *down, *down[::-1], middle - 0.25 * directed], color=SUGGESTED, lw=2, dashes=(3, 2)
    )
    if directed:
        axes.plot(TARGET_X, middle - 0.24, marker="v", markersize=9, color=SUGGESTED)
    _label(
        axes,
        (SOURCE_X + TARGET_X) / 2,
        level,
        total,
        fill="white",
        edge="white",
        color=SUGGESTED,
        weight="bold",
    )


def _draw_evidence(axes: Any, rows: list[_Row], height: float) -> None:
    if not rows:
        axes.text(sum(ROUTE) / 2, height / 2, "no evidence joins them", color=MUTED, ha="center", va="center")
        return
    values = [row.contribution for row in rows]
    least, most = min(0, *values), max(0, *values)
    scale = BARS_WIDTH / ((most - least) or 1)
    zero = BARS_X - least * scale
    largest = max((abs(row.contribution) for row in rows if row.is_node), default=0) or max(most, -least) or 1
    axes.text(BARS_X, -0.42, "contribution", color=MUTED, va="center")
    axes.plot([zero, zero], [0, height], color=MUTED, lw=0.6)
    for number, row in enumerate(rows):
        y = height / 2 + (number - (len(rows) - 1) / 2) * ROW
        colour = AGAINST if row.contribution < 0 else FOR
        _draw_route(axes, row, y, height / 2, colour, min(abs(row.contribution) / largest, 1))
        axes.barh(y, row.contribution * scale, left=zero, height=0.22, color=colour)
        end = zero + max(row.contribution, 0) * scale
        axes.text(end + 0.06, y, _number(row.contribution), va="center", size=9, color=INK)


def _draw_route(axes: Any, row: _Row, y: float, middle: float, colour: str, strength: float) -> None:
    """A line from the source through the row's names to the target, as thick as the row is strong."""
    stops = [(SOURCE_X, middle), (ROUTE[0], y), (ROUTE[1], y), (TARGET_X, middle)]
    along = np.linspace(0, 1, 30)
    eased = along**2 * (3 - 2 * along)
    xs = np.concatenate([x0 + (x1 - x0) * along for (x0, _), (x1, _) in pairwise(stops)])
    ys = np.concatenate([y0 + (y1 - y0) * eased for (_, y0), (_, y1) in pairwise(stops)])
    style = {"lw": 0.7 + 3 * strength, "alpha": 0.55} if row.is_node else {"lw": 1, "ls": ":", "alpha": 0.7}
    axes.plot(xs, ys, color=colour, **style)
    spacing = (0, 1.45, 1.0)[len(row.names) - 1]
    for step, name in enumerate(row.names):
        x = sum(ROUTE) / 2 + (step - (len(row.names) - 1) / 2) * spacing
        _label(axes, x, y, name, fill="white", edge=colour if row.is_node else "white", color=INK, size=9)


def _label(axes: Any, x: float, y: float, text: str, *, fill: str, edge: str, **font: Any) -> None:
    box = {"boxstyle": "round,pad=0.4,rounding_size=0.8", "facecolor": fill, "edgecolor": edge}
    axes.text(x, y, text, ha="center", va="center", bbox=box, **font)


def _short(name: object, most: int) -> str:
    """One printable line. The middle is cut, since long keys often differ only at the end."""
    text = "".join(letter if letter.isprintable() else " " for letter in str(name))
    return text if len(text) <= most else f"{text[: most - 1 - most // 3]}…{text[-(most // 3) :]}"


def _number(value: float) -> str:
    return f"{value:,.0f}" if 100 <= abs(value) < 1e7 else f"{value:.3g}"
