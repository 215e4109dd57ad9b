"""A result as GraphML. It is written as text, since building a tree of it first takes far longer."""

from collections.abc import Iterator
from functools import cache
from typing import Any
from xml.sax.saxutils import escape, quoteattr

OPENING = '<?xml version="1.0" encoding="utf-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
TYPES: dict[str, set[type]] = {"long": {int}, "double": {int, float}, "boolean": {bool}}
Columns = dict[str, list[Any]]


def graphml(columns: Columns, two_sided: bool) -> str:
    """An arc per row. With two sides, a key that is on both is two nodes."""
    ends = []
    nodes: dict[str, tuple[Any, int]] = {}
    for side, role in enumerate(("source", "target")):
        ids = {
            key: quoteattr(f"{role}:{key}" if two_sided else str(key)) for key in dict.fromkeys(columns[role])
        }
        ends.append([ids[key] for key in columns[role]])
        nodes |= {name: (key, side) for key, name in ids.items()}
    of_nodes = {"key": [key for key, _ in nodes.values()], "bipartite": [side for _, side in nodes.values()]}
    of_nodes = of_nodes if two_sided else {}
    of_edges = {name: cells for name, cells in columns.items() if name not in ("source", "target")}
    lines = [OPENING, *_keys("node", of_nodes), *_keys("edge", of_edges), '<graph edgedefault="directed">\n']
    for name, *data in zip(nodes, *_data("node", of_nodes), strict=True):
        lines.append(f"<node id={name}>{''.join(data)}</node>\n")
    for number, (source, target, *data) in enumerate(zip(*ends, *_data("edge", of_edges), strict=True)):
        lines.append(f'<edge id="{number}" source={source} target={target}>{"".join(data)}</edge>\n')
    return "".join(lines) + "</graph>\n</graphml>\n"


def _keys(owner: str, columns: Columns) -> Iterator[str]:
    for at, (name, cells) in enumerate(columns.items()):
        types = set(map(type, cells)) - {type(None)}
        kind = next((kind for kind, held in TYPES.items() if types <= held), "string")
        yield f'<key id="{owner}{at}" for="{owner}" attr.name={quoteattr(name)} attr.type="{kind}"/>\n'


def _data(owner: str, columns: Columns) -> Iterator[list[str]]:
    escaped = cache(lambda text: escape(text, {"\r": "&#13;"}))
    for at, cells in enumerate(columns.values()):
        texts = (
            cell
            if cell is None
            else str(cell).lower()
            if isinstance(cell, int | float)
            else escaped(str(cell))
            for cell in cells
        )
        yield ["" if text is None else f'<data key="{owner}{at}">{text}</data>' for text in texts]
