"""The row of totals that a spreadsheet puts at the edge of a table, and that is no link or node."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lpgraph.core.errors import InputError
from lpgraph.files.header import is_number
from lpgraph.files.keys import INTEGER
from lpgraph.files.options import ReadOptions
from lpgraph.files.table import Table, logger
from lpgraph.files.values import ABSENT, numbers

LABEL = re.compile(
    r"\W*((grand|sub)[ -]?)?(totals?|totale|totaal|totalt|sum|summe|summa|suma|soma|somme|count|average|mean"
    r"|ergebnis|gesamt(ergebnis|summe)?|razem|celkem|toplam|итого|всего|合计|总计|合計|総計|합계)"
    r"( (g[eé]n[eé]ral|geral|rows|links|edges|weight))?[\W\d]*",
    re.IGNORECASE,
)
# Below a shorter table, a weight is too often the sum of the others by chance.
FEWEST_SUMMED = 5


def without_totals(table: Table, keys: Sequence[str], weight: str | None, options: ReadOptions) -> Table:
    """Leave out the last rows, then the first, if they hold totals. `keys` names the columns of keys."""
    if not table.written or options.totals is False:
        return table
    for at, rest in ((-1, slice(-1)), (0, slice(1, None))):
        while len(table.rows) > 1:
            others = replace(table, rows=table.rows.iloc[rest])
            verdict = _holds_totals(table, at, others, keys, weight, options)
            if verdict is False:
                break
            place = f"{table.name}, {table.unit} {table.rows.index[at]}"
            if not (verdict or options.totals):
                raise InputError(
                    f"{place}: this looks like a row of totals; "
                    "set totals to true to leave it out, or to false if it is data"
                )
            logger.warning("%s: the row of totals was left out", place)
            table = others
    return table


def _holds_totals(
    table: Table, at: int, others: Table, keys: Sequence[str], weight: str | None, options: ReadOptions
) -> bool | None:
    """None if it may. A label alone tells nothing, as a node may be called Total."""
    row = [str(cell).strip() for cell in table.rows.iloc[at]]
    cells = dict(zip(table.columns, row, strict=True))
    labels = [name for name in (*keys, table.columns[0]) if LABEL.fullmatch(cells[name])]
    labels = [name for name in labels if not _is_among(cells[name], others, [name, *keys])]
    rest = [cells[name] for name in keys if name not in labels]
    filled = [cell for cell in rest if cell.lower() not in ABSENT and not LABEL.fullmatch(cell)]
    if not labels and (weight is None or len(others.rows) < FEWEST_SUMMED):
        return False
    if any(_are_integers(others, name) for name in labels):
        return (not filled and _is_sum(table, at, weight, options)) or None
    if any(cell != str(len(others.rows)) and _is_among(cell, others, keys) for cell in filled):
        return False
    if _is_sum(table, at, weight, options):
        return not filled or None
    if len(keys) == 1:  # In a table of nodes, only the figures beside the label tell.
        return None if any(_is_sum(table, at, name, options) for name in table.columns) else False
    return None if labels and all(is_number(cell.split()[0]) for cell in filled) else False


def _is_among(cell: str, table: Table, names: Sequence[str]) -> bool:
    number = int(cell) if INTEGER.fullmatch(cell) else np.nan
    return any((table[name] == (cell if table[name].dtype == object else number)).any() for name in names)


def _are_integers(table: Table, name: str) -> bool:
    return all(INTEGER.fullmatch(str(cell).strip()) for cell in table[name])


def _is_sum(table: Table, at: int, name: str | None, options: ReadOptions) -> bool:
    if name is None or not is_number(str(table[name][at]).strip()):
        return False
    values = numbers(table, table[name], options)
    # A spreadsheet adds the figures before it rounds them.
    return bool(values[at] and np.isclose(np.nansum(values) - values[at], values[at], rtol=1e-3))
