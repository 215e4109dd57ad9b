"""Which row names a table's columns, and which of those names are the two ends of a link."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lpgraph.core.errors import InputError
from lpgraph.files.options import ReadOptions
from lpgraph.files.table import Purpose, Table, logger, numerals

SAMPLE_ROWS = 2000
MOST_TITLE_ROWS = 30
# Two names are the ends of a link if they differ in just these words, as FromNodeId and ToNodeId do.
END_WORDS = {
    "source": ["target", "destination"],
    "from": ["to"],
    "src": ["dst", "dest", "tgt", "trg"],
    "origin": ["destination", "dest"],
    "sender": ["receiver", "recipient"],
    "follower": ["followee", "followed"],
    "citing": ["cited"],
    "parent": ["child"],
    "head": ["tail"],
    "subject": ["object"],
    "user": ["item", "movie", "product", "friend"],
    "customer": ["item", "product"],
    "start": ["end"],
    "1": ["2"],
    "a": ["b"],
}
# These also name dates and other properties, so they count only in the first columns.
LEADING_WORDS = {"start", "1", "a"}
TIME_WORDS = {"time", "timestamp", "date", "datetime"}

Row = tuple[int, list[str]]


def words(name: str) -> tuple[str, ...]:
    """The lower-case words of a column's name, without a unit in brackets or a type after a colon."""
    bare = re.sub(r"(?i)\(.*\)|(?<=\w):(?!(START_|END_)?ID\b).*", "", name[:200])
    return tuple(re.findall(r"\d+|[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", bare).lower()))


def end_columns(names: Sequence[str]) -> tuple[int, int] | None:
    """The positions of the source and the target, if usual names tell them."""
    spelt = [words(name) for name in names]
    # Of several pairs, `source` is preferred to `source_id`, and that to `source_name`.
    plainest_first = sorted(range(len(names)), key=lambda at: (len(spelt[at]) > 1, "id" not in spelt[at]))
    for first, seconds in END_WORDS.items():
        for at in plainest_first:
            name = spelt[at]
            if first not in name or name in {("1",), ("a",)} or TIME_WORDS & set(name):
                continue
            if first in LEADING_WORDS and at > 1 and "id" not in name:
                continue
            for second in seconds:
                if (partner := tuple(second if word == first else word for word in name)) in spelt:
                    return at, spelt.index(partner)
    return None


def is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+]?[.,]?\d[\d.,:/ -]*([eET][-+\d:.]+Z?)?", cell) is not None


@dataclass(frozen=True)
class Layout:
    """Where a table's data starts, and what its columns are called."""

    names: list[str]
    first_line: int
    named: bool

    def table(self, name: str, rows: pd.DataFrame, unit: str = "line", semicolons: bool = False) -> Table:
        """The rows of data under their names, without empty rows. Text past the last name is refused."""
        table = Table(name, _without_empty(rows), unit, named=self.named, semicolons=semicolons)
        width = len(self.names)
        for _, beyond in table.rows.iloc[:, width:].items():
            cells = beyond.to_numpy()
            table.refuse(~_blank(beyond), too_wide(width) + " (the extra one is {})", cells)
        return replace(table, rows=table.rows.iloc[:, :width].set_axis(self.names, axis=1))


def too_wide(width: int) -> str:
    return f"more than the table's {width} values; put quotes around one that holds the separator"


def find_layout(
    name: str, sample: list[Row], options: ReadOptions, purpose: Purpose, *, usually_bare: bool = False
) -> Layout:
    """Lay out a table from its first rows that are not empty. `usually_bare` ones rarely have a header."""
    rows = [(line, _trimmed(cells)) for line, cells in sample]
    if not rows:
        raise InputError(f"{name} holds no rows")
    width = Counter(len(cells) for _, cells in reversed(rows)).most_common(1)[0][0]
    at = None if options.header is False else named_header(rows, options, purpose)
    if at is None and options.header is not False:
        first = next((n for n, (_, cells) in enumerate(rows) if sum(map(bool, cells)) >= min(width, 2)), 0)
        verdict = options.header or purpose == "nodes" or _is_header(rows[first][1], rows[first + 1 :])
        if verdict is None and not usually_bare and purpose == "links":
            raise InputError(
                f"{name}, line {rows[first][0]}: cannot tell whether {', '.join(rows[first][1])[:80]!r} "
                "names the columns or is a link; set header to true or false, or skip_rows if it is a title"
            )
        at = first if verdict else None
    if at is None:
        return Layout(numerals(max(width, 2)), rows[0][0], named=False)
    line, names = rows[at]
    for above, cells in rows[:at]:
        is_unsure = len(words(names[0])) > 1 or all(map(is_number, cells)) or _recurs(cells, rows[at:])
        if len(cells) == len(names) and is_unsure:
            raise InputError(
                f"{name}, line {above}: this looks like a link, but line {line} looks like the header; "
                f"set header to false, or skip_rows to {line - 1}"
            )
    if at:
        logger.warning("%s: the table starts at line %d, and what stands above it was left out", name, line)
    return Layout([cell or f"unnamed {n}" for n, cell in enumerate(names, 1)], line + 1, named=True)


def named_header(rows: list[Row], options: ReadOptions, purpose: Purpose) -> int | None:
    """The position of the first row that holds the names asked for, or usual ones."""
    asked = [options.node_key or "id"] if purpose == "nodes" else [options.source, options.target]
    wanted = {str(name).casefold() for name in asked if name is not None and not str(name).isdigit()}
    for at, (_, cells) in enumerate(rows[:MOST_TITLE_ROWS]):
        if wanted and wanted <= {cell.strip().casefold() for cell in cells}:
            return at
        if purpose != "nodes" and (ends := end_columns(cells)):
            others = rows[:at] + rows[at + 1 :]
            if len(words(cells[ends[0]])) == 1 or not _recurs([cells[end] for end in ends], others):
                return at
    return None


def _is_header(cells: list[str], below: list[Row]) -> bool | None:
    """Whether a row of unusual names is a header, or None if nothing tells."""
    if cells[:1] == [""] and all(row[0] for _, row in below):  # Over the index that pandas or R wrote
        return True
    if any(map(is_number, cells)) or _recurs(cells, below):
        return False
    if any(words(cell) == ("weight",) for cell in cells) or any(cell.startswith(":") for cell in cells):
        return True
    for column in range(len(cells)):
        values = [row[column] for _, row in below if column < len(row) and row[column]]
        if cells[column] and values and sum(map(is_number, values)) > 0.9 * len(values):
            return True
    return None


def _recurs(cells: list[str], rows: list[Row]) -> bool:
    """Whether other rows hold cells like these, as `node7` is like `node1`. Names stand only once."""
    ending = re.compile(r"(?<!\d)\d+$|(?<=[\W_])[a-zA-Z]$|(?<=[a-z])[A-Z]$")
    stems = {ending.sub("", cell.strip()) for cell in cells} - {""}
    return any(ending.sub("", cell.strip()) in stems for _, row in rows if row != cells for cell in row[:4])


def _trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _blank(column: pd.Series) -> np.ndarray:
    if column.dtype != object:
        return np.zeros(len(column), dtype=bool)
    return np.array([not cell or cell.isspace() for cell in column.tolist()], dtype=bool)


def _without_empty(rows: pd.DataFrame) -> pd.DataFrame:
    empty = np.arange(len(rows))
    for _, column in rows.items():
        empty = empty[_blank(column.iloc[empty])]
    return rows.drop(rows.index[empty]) if len(empty) else rows
