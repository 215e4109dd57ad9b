"""Draws images/speed.png from the tables of performance.md that have a column "Peer"."""

import re
from pathlib import Path

from matplotlib.figure import Figure

DOCS = Path(__file__).parent
HEADER = "| Work | lpgraph | Peer | Its time | Ratio | Target |"


def sections():
    """The title of each such table, and its rows' labels and ratios."""
    for section in (DOCS / "performance.md").read_text().replace("`", "").split("\n## "):
        if HEADER in section:
            lines = section.partition(HEADER)[2].partition("\n\n")[0].splitlines()[2:]
            rows = [[cell.strip() for cell in line.split("|")[1:]] for line in lines]
            bars = {f"{row[0]} ({row[2]})": row[4].strip("*") for row in rows}
            yield section.partition("\n")[0], bars


def main():
    tables = dict(sections())
    heights = [len(bars) for bars in tables.values()]
    figure = Figure(figsize=(10, 1.2 + 0.24 * sum(heights)), layout="constrained")
    panels = figure.subplots(len(tables), sharex=True, height_ratios=heights)
    for panel, (title, bars) in zip(panels, tables.items(), strict=True):
        ratios = [float(re.search(r"[\d.]+", ratio)[0]) for ratio in bars.values()]
        drawn = panel.barh(list(bars), [ratio - 1 for ratio in ratios], left=1, color="#3b6ea5")
        panel.bar_label(drawn, list(bars.values()), padding=3, fontsize=8)
        panel.set(xscale="log", xlim=(1, 200), ylim=(len(bars) - 0.4, -0.6))
        panel.set_title(title, loc="left", fontsize=10)
        panel.tick_params(labelsize=8)
        panel.spines[["top", "right"]].set_visible(False)
    ticks = [1, 2, 5, 10, 20, 50, 100]
    panels[-1].set_xticks(ticks, [f"{tick}x" for tick in ticks])
    panels[-1].set_xlabel("Times as fast as the peer, on a logarithmic scale")
    figure.savefig(DOCS / "images" / "speed.png", dpi=100)


if __name__ == "__main__":
    main()
