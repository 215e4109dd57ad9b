import csv
import io
import json
import os
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest

from lpgraph.core.errors import InputError
from lpgraph.files.output import write_table
from lpgraph.files.plots import plot_explanation
from lpgraph.files.read import read_dataset

RESULT = pd.DataFrame({"source": ["007", "Zoë"], "target": ["NA", 'a,"<b>'], "score": [1 / 3, -2.5e-20]})
FORMULAS = pd.DataFrame({"key": ["=1+1", "+1", "-1", "@a", "#N/A", "plain"], "score": -1.0})


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "tsv", "json", "jsonl", "parquet", "XLSX", "graphml"])
def test_every_format_reads_back(tmp_path, suffix):
    write_table(RESULT, path := tmp_path / f"result.{suffix}")
    assert read_dataset(path, weight="score").links.to_numpy().tolist() == RESULT.to_numpy().tolist()
    write_table(RESULT[:0], path)
    assert list(tmp_path.iterdir()) == [path]


def test_formulas_get_an_apostrophe_in_csv_unless_raw(capsys, caplog):
    write_table(FORMULAS, raw=True)
    assert (capsys.readouterr().out.split()[1], caplog.text) == ("=1+1,-1.0", "")
    write_table(FORMULAS)
    assert capsys.readouterr().out.split()[1:] == [
        f"{key},-1.0" for key in ("'=1+1", "'+1", "'-1", "'@a", "#N/A", "plain")
    ]
    assert "--raw" in caplog.text


def test_a_carriage_return_cannot_start_a_row(capsys):
    write_table(pd.DataFrame({"key": ["a\r=1+1"], "rank": [1]}))
    assert list(csv.reader(io.StringIO(capsys.readouterr().out, newline="")))[1:] == [["a\r=1+1", "1"]]


def test_formulas_and_long_integers_are_text_cells_in_excel(tmp_path):
    write_table(FORMULAS.assign(long=2**62 + 1), tmp_path / "result.xlsx")
    _, *rows = openpyxl.load_workbook(tmp_path / "result.xlsx").active
    assert [[cell.value for cell in row] for row in rows] == [
        [key, -1, str(2**62 + 1)] for key in FORMULAS["key"]
    ]
    assert {row[0].data_type for row in rows} == {"s"}


def test_paths_missing_values_and_times(tmp_path, capsys):
    frame = pd.DataFrame(
        {"via": [(1, np.int64(2)), 3, None], "part": [np.inf, np.nan, 1], "at": pd.Timestamp(0, tz="UTC")}
    )
    write_table(frame, format="json")
    records = json.loads(capsys.readouterr().out)
    assert [(row["via"], row["part"]) for row in records] == [([1, 2], None), (3, None), (None, 1)]
    assert records[0]["at"] == "1970-01-01T00:00:00+00:00"
    for suffix, read in (("csv", pd.read_csv), ("parquet", pd.read_parquet)):
        write_table(frame, tmp_path / f"why.{suffix}")
        assert list(map(str, read(tmp_path / f"why.{suffix}")["via"][:2])) == ["1 > 2", "3"]


def test_two_sides_stay_apart_in_graphml(tmp_path):
    frame = pd.DataFrame({"source": [1], "target": [1], "rank": [1]})
    frame.attrs["two_sided"] = True
    write_table(frame, tmp_path / "result.graphml")
    assert list(nx.read_graphml(tmp_path / "result.graphml").edges) == [("source:1", "target:1")]


def test_graphml_keeps_types_and_awkward_text(tmp_path):
    text = ' <a b="c">&\'\t\r\n{}%s'
    cells = {"rank": [1, 2], "score": [0.1 + 0.2, np.nan], "known": [True, False], 'a "b"': [text, None]}
    write_table(pd.DataFrame({"source": text, "target": ["x", "y"], **cells}), tmp_path / "result.graphml")
    assert list(nx.read_graphml(tmp_path / "result.graphml").edges(data=True)) == [
        (text, "x", {"rank": 1, "score": 0.1 + 0.2, "known": True, 'a "b"': text, "id": "0"}),
        (text, "y", {"rank": 2, "known": False, "id": "1"}),
    ]


def test_excel_keeps_the_type_of_each_cell_and_the_header_of_an_empty_result(tmp_path):
    cells = [None, 1.5, True, 2, "3", False, 0.1 + 0.2, "https://example.org", "{=1}"]
    for some in (cells, cells[1:], cells[2:], cells[3:]):
        write_table(pd.DataFrame({"cell": some, "rank": 1}), path := tmp_path / "result.xlsx")
        _, *rows = openpyxl.load_workbook(path).active.values
        assert [(row[0], type(row[0]) is bool) for row in rows] == [(c, type(c) is bool) for c in some]
    write_table(RESULT[:0], path)
    assert next(openpyxl.load_workbook(path).active.values) == tuple(RESULT)


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    (path := tmp_path / "result.xlsx").write_text("old")
    with pytest.raises(InputError, match="cannot hold"):
        write_table(pd.DataFrame({"key": ["\x01"]}), path)

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        write_table(RESULT, path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path):
    (path := tmp_path / "private.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(path)
    write_table(RESULT, link)
    assert (link.is_symlink(), path.stat().st_mode & 0o777, path.read_text()[:6]) == (True, 0o600, "source")


@pytest.mark.parametrize(
    ("name", "message"), [("result.pdf", "unknown output format"), ("absent/a.csv", "no folder")]
)
def test_a_bad_output_name(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        write_table(RESULT, tmp_path / name)


@pytest.mark.parametrize(
    ("evidence", "shown"),
    [
        ([], {"no evidence joins them", "score 0"}),
        (
            [("$5 ^ $6", 1), (("x", "y"), -0.5), (None, 0.25)],
            {"$5 ^ $6", "x", "y", "remainder", "score 0.75"},
        ),
        ([(key, key) for key in range(300)], {"299", "289 more"}),
    ],
)
def test_the_picture_shows_the_pair_and_its_evidence(tmp_path, evidence, shown):
    frame = pd.DataFrame(evidence, columns=["via", "contribution"])
    plot_explanation(frame, "Ann", "Bob", tmp_path / "why.svg", method="jaccard")
    texts = {text.text for text in ElementTree.parse(tmp_path / "why.svg").iterfind(".//{*}text")}
    assert shown | {"Ann", "Bob", "jaccard"} <= texts
