"""Tables as text: CSV, TSV and edge lists, with the comments that SNAP and KONECT put above them."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from lpgraph.core.errors import InputError
from lpgraph.files import limits
from lpgraph.files.header import SAMPLE_ROWS, Layout, Row, end_columns, find_layout, named_header, too_wide
from lpgraph.files.keys import INTEGER
from lpgraph.files.options import ReadOptions
from lpgraph.files.source import Source
from lpgraph.files.table import Found, Purpose, Table

SEPARATORS = "\t;,|"
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
# "#tag" may be a key, so such a line is a comment only if a blank or a second mark follows, or no other cell.
COMMENTS = re.compile(r"(?:(?:%.*|#[ \t#=-].*|#\w*|sep=.|[ \t]*)\n)++")
EDGE_WITH_DECIMAL_COMMA = re.compile(r"([^\s,]+ +){2}\d+(,\d+)?")
KONECT_COLUMNS = ["source", "target", "weight", "time"]


def read(source: Source, options: ReadOptions, purpose: Purpose) -> Found:
    skipped = options.skip_rows or 0
    text = _without_lines(source.text(), skipped)
    comments = match[0] if (match := COMMENTS.match(text)) else ""
    text, first_line = text[len(comments) :], 1 + skipped + comments.count("\n")
    text = _without_dictionaries(text)
    konect = re.match(r"\s*% ?(sym|asym|bip)\b(.*)", comments)
    separator = SEPARATOR_NAMES.get(options.separator or "", options.separator)
    separator = separator or (" " if konect else _separator(source.name, text, options, purpose))
    if (separator == " " or (separator == "\t" and comments.strip())) and ("#" in text or "%" in text):
        text = re.sub(r"(?m)^[#%] .*", "", text)
    sample = _sample(source.name, text, separator, first_line)
    if konect:
        width = max([2, *(len(cells) for _, cells in sample)])
        layout = Layout(KONECT_COLUMNS[:width], first_line, named=True)
    else:
        layout = _commented_header(comments, separator, sample, first_line, options) or find_layout(
            source.name, sample, options, purpose, usually_bare=separator == " "
        )
    table = parse(source.name, _without_lines(text, layout.first_line - first_line), separator, layout)
    if not konect:
        return Found(table, one_way=re.search(r"(?im)^# *directed\b", comments) is not None)
    if "unweighted" in konect[2]:
        table = replace(table, rows=table.rows.drop(columns="weight", errors="ignore"))
    return Found(table, one_way=konect[1] == "asym", two_sided=konect[1] == "bip")


def parse(name: str, text: str, separator: str, layout: Layout) -> Table:
    """The rows of data in `text`. A column holds int64 only if that loses nothing of how it was written."""
    text = text.rstrip("\n")
    sample = [cells for _, cells in _sample(name, text, separator, layout.first_line)]
    width, line_count = max([len(layout.names), *map(len, sample)]), text.count("\n") + bool(text)
    limits.check_shape(name, line_count, width, len(text))
    # A first row of the full width keeps pandas from cutting longer rows short.
    content = "\n".join([separator.join("0" * width), *([text] if text else []), ""]).encode()
    whole = [all(at < len(cells) and INTEGER.fullmatch(cells[at]) for cells in sample) for at in range(width)]
    if any(whole) and not _plain_integers(content, separator):
        whole = [False] * width
    try:
        rows = _frame(content, separator, whole)
    except pd.errors.ParserError as error:
        for line, cells in _records(name, text, separator, layout.first_line):
            if len(cells) > width:
                raise InputError(f"{name}, line {line}: {too_wide(len(layout.names))}") from error
        raise InputError(f"cannot read {name} as a table: {str(error).strip()}") from error
    if len(rows) == line_count:
        rows.index = pd.RangeIndex(layout.first_line, layout.first_line + line_count)
    else:  # Cells span lines. The csv module counts them, and notices a stray quote that swallows rows.
        rows.index = [line for line, _ in _records(name, text + "\n", separator, layout.first_line)]
    return layout.table(name, rows, semicolons=separator == ";")


def _frame(content: bytes, separator: str, whole: list[bool]) -> pd.DataFrame:
    rows = pd.read_csv(
        io.BytesIO(content),
        sep=r"\s+" if separator == " " else separator,
        header=None,
        dtype={at: object for at, is_whole in enumerate(whole) if not is_whole},
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=separator != " ",
        low_memory=False,
    )
    held = [is_whole and dtype == np.int64 for is_whole, dtype in zip(whole, rows.dtypes, strict=True)]
    return rows.iloc[1:] if held == whole else _frame(content, separator, held)


def _plain_integers(content: bytes, separator: str) -> bool:
    """Whether no cell starts like 007, +7 or -0, which pandas would read as integers."""
    breaks = b'\n\t\v\f"' + separator.encode()
    cells = content.translate(bytes.maketrans(breaks + b"23456789", b" " * len(breaks) + b"1" * 8))
    return re.search(rb" 0[01]", cells) is None and b" +" not in cells and b" -0" not in cells


def _records(name: str, text: str, separator: str, first_line: int, strict: bool = True) -> Iterator[Row]:
    lines = (match[0] for match in re.finditer(r".*\n|.+", text))
    if separator == " ":
        lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = first_line
    try:
        for cells in reader:
            yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        raise InputError(
            f"{name}, line {line}: a quote is not closed, or a value is too long ({error})"
        ) from error


def _sample(name: str, text: str, separator: str, first_line: int, size: int = SAMPLE_ROWS) -> list[Row]:
    records = _records(name, text, separator, first_line, strict=False)
    return list(islice(((line, cells) for line, cells in records if "".join(cells).strip()), size))


def _separator(name: str, text: str, options: ReadOptions, purpose: Purpose) -> str:
    """The separator that reveals a header, else the one that splits most rows, else blanks."""
    opening = text[:20_000]
    if re.match(r"(\([^(),]+,[^()]+\),?|\S+ -[->] \S+)$", opening.partition("\n")[0][:200]):
        raise InputError(f"{name} has brackets or arrows; remove them, or set separator if keys hold them")
    samples = {mark: _sample(name, opening, mark, 1, 50) for mark in SEPARATORS}
    for mark, rows in samples.items():
        at = named_header(rows, options, purpose)
        if at is not None and len(rows[at][1]) > 1:
            return mark
    split = {mark: sum(len(cells) > 1 for _, cells in rows) for mark, rows in samples.items()}
    best = max(SEPARATORS, key=split.__getitem__)
    if 2 * split[best] < len(samples[best]):
        return " " if purpose != "nodes" and re.search(r"\S[ \t]+\S", opening) else ","
    if best == "\t" and re.fullmatch(r"[\d\s.-]*", opening) and re.search(r"\d +\d", opening):
        return " "
    if best == "," and all(EDGE_WITH_DECIMAL_COMMA.fullmatch(",".join(row)) for _, row in samples[best]):
        raise InputError(f"{name}: cannot tell whether blanks or commas separate the columns; set separator")
    return best


def _commented_header(
    comments: str, separator: str, sample: list[Row], first_line: int, options: ReadOptions
) -> Layout | None:
    """The names in the last comment, as in SNAP's "# FromNodeId ToNodeId"."""
    last = comments.rstrip().rpartition("\n")[2].lstrip("#% \t")
    names = last.split() if separator in " \t" else [name.strip() for name in last.split(separator)]
    if options.header is not None or not sample or not end_columns(names):
        return None
    fits = len(names) == len(sample[0][1]) and not end_columns(sample[0][1])
    return Layout(names, first_line, named=True) if fits else None


def _without_dictionaries(text: str) -> str:
    """networkx ends each line of an edge list with the link's attributes. Keep only the weight."""
    if re.match(r"\S+[ \t]\S+[ \t]\{('.*)?\}\n", text[:1000] + "\n"):
        with_weight = r"(?m)^(\S++[ \t]\S++[ \t])\{(?>.*?'weight': (?:np\.\w+\()?([^,)}\n]+))?.*\}$"
        text = re.sub(with_weight, r"\1\2", text)
    return text


def _without_lines(text: str, count: int) -> str:
    return "".join(text.split("\n", count)[count:])
