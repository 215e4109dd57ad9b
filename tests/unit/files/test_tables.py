import bz2
import csv
import gzip
import io
import lzma
import sys
import unicodedata
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lpgraph.core.errors import InputError
from lpgraph.files.read import read_dataset, read_pairs

CLEAN = "source,target,weight\nZoë,José,1.5\nJosé,Ann Lee,2\nAnn Lee,007,1234.25\n"
LINKS = [("Zoë", "José", 1.5), ("José", "Ann Lee", 2), ("Ann Lee", "007", 1234.25)]
SEMICOLONS = CLEAN.replace(",", ";")
BODY = CLEAN.partition("\n")[2]


def zipped(content):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("links.csv", content)
    return stream.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, lines in sheets.items():
        sheet = book.create_sheet(title)
        for line in lines:
            sheet.append(line)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


SAVED_AS = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "blanks after commas": CLEAN.replace(",", ", "),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "thousands": SEMICOLONS.replace("1.5", "1,5").replace("1234.25", "1.234,25"),
    "quoted thousands": CLEAN.replace("1234.25", '"1,234.25"'),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "separate accents": unicodedata.normalize("NFD", CLEAN),
    "usual names": "From,TO,Weight (kg)\n" + BODY,
    "paired names": "proteinA,proteinB,weight\n" + BODY,
    "other names": "who,whom,weight\n" + BODY,
    "commented header": "# source,target,weight\n" + BODY,
    "no header": BODY,
    "title": "Friends, as of May\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\nJosé", "\n\n  \n,,\nJosé") + ",,\n\n",
    "trailing separators": "source,target,weight\n" + BODY.replace("\n", ",\n"),
    "pandas index": pd.read_csv(io.StringIO(CLEAN), dtype=str).to_csv(),
    "reversed columns": "\n".join(",".join(line.split(",")[::-1]) for line in CLEAN.split("\n")),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zip": zipped(CLEAN),
    "excel": workbook(about=[["Read me"]], data=[["Title"], [], ["From", "To", "Weight"], *LINKS]),
    "xls": Path(__file__).with_name("links.xls").read_bytes(),
    "ods": Path(__file__).with_name("links.ods").read_bytes(),
    "totals": CLEAN + "Total,,1237.75\n",
    "totals on top": CLEAN.replace("weight\n", "weight\nGrand Total:,-,1238\n"),
    "totals in excel": workbook(data=[["From", "To", "Weight"], *LINKS, [], ["Summe", None, 1237.75]]),
    "full-width digits": CLEAN.replace("1.5", "\uff11\uff0e\uff15"),
    "parquet": pd.DataFrame(LINKS, columns=["source", "target", "weight"]).to_parquet(),
    "json": pd.DataFrame(LINKS, columns=["source", "target", "weight"]).to_json(orient="records"),
    "json lines": pd.DataFrame(LINKS, columns=["src", "dst", "weight"]).to_json(orient="records", lines=True),
    "json pairs": pd.DataFrame(LINKS).to_json(orient="values"),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_each_way_of_saving_gives_the_same_links(rows, way):
    assert rows(SAVED_AS[way]) == LINKS


def test_standard_input_and_open_files(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SAVED_AS["gzip"])))
    for data in ("-", io.StringIO(CLEAN), io.BytesIO(SAVED_AS["excel"])):
        assert list(read_dataset(data).links.itertuples(index=False, name=None)) == LINKS


@pytest.mark.parametrize(
    ("content", "links"),
    [
        ("source,target\n007,NA\nNA,1e3\n", [("007", "NA"), ("NA", "1e3")]),
        ("source,target\n7,1\n1,-4\n0,7\n", [(7, 1), (1, -4), (0, 7)]),
        ("source,target\n7,1\n1,07\n", [("7", "1"), ("1", "07")]),
        (f"source,target\n1,{2**63}\n", [("1", str(2**63))]),
        ("#one,#two\n#two,#three\n", [("#one", "#two"), ("#two", "#three")]),
        ("node1,node2\nnode3,node4\n", [("node1", "node2"), ("node3", "node4")]),
        ("node1,node2\nAnn,Bob\n", [("Ann", "Bob")]),
        ("to,who\n1,2\n", [(2, 1)]),
        ("source\ttarget\n# 1\tb\n", [("# 1", "b")]),
        ("%made today\na b\n", [("a", "b")]),
        (",0,1\n0,5,6\n", [(5, 6)]),
        ("[1,2]\n[2,3]\n", [(1, 2), (2, 3)]),
        (workbook(data=[[], [None, 1, 2.0], [None, "007", 1]]), [("1", "2"), ("007", "1")]),
        (
            "source,target,weight\nBP,Eni,1\nEni,Q8,2\nTotal,BP,3\n",
            [("BP", "Eni", 1), ("Eni", "Q8", 2), ("Total", "BP", 3)],
        ),
        ("source,target\nTotal,Eni\nBP,Q8\nShell,Sum\n", [("Total", "Eni"), ("BP", "Q8"), ("Shell", "Sum")]),
        ("source,target\n1.5,2.0\n2.0,3\n", [("1.5", "2.0"), ("2.0", "3")]),
        ("u v\n1 2\n", [(1, 2)]),
        ("a b\n# later\n  c \t d\n", [("a", "b"), ("c", "d")]),
        ("1 2 {}\n2 3 {}\n", [(1, 2), (2, 3)]),
        ("1 2 {'colour': 'dark red', 'weight': 0.5}\n", [(1, 2, 0.5)]),
        ("1 2\t3\n2 3\t4\n", [(1, 2, 3), (2, 3, 4)]),
        ("source_name,source_id,target_name,target_id\nAnn,1,Bob,2\n", [(1, 2)]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_keys_stay_as_written(rows, content, links):
    assert rows(content) == links


@pytest.mark.parametrize("key", ["007", "+7", "-0", "7.5", "1e3", "True", '"07"', " 07"])
def test_an_odd_key_far_down_a_file_of_integers(rows, key):
    links = rows("source,target\n" + "1,2\n" * 2500 + f"3,{key}\n")
    assert (links[0], links[-1]) == (("1", "2"), ("3", key.strip('" ')))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("source,target\n", "holds no links"),
        ("source,target\na,b\n\nc\n", "line 4: no key in column 'target'"),
        ("# about\nsource,target\na,b,c\n", "line 3: more than the table's 2 values"),
        ("source,target\n" + "1,2\n" * 2500 + "1,2,3\n", "line 2502: more than"),
        ('source,target,note\na,b,"two\nlines"\n,d,\n', "line 4: no key"),
        ('source,target\na,b\n"c,d\ne,f\n', "line 3: a quote is not closed"),
        ('source,target,note\na,b,"open\nc,d,say "x"\n', "line 2: a quote is not closed"),
        ("source,target\na,b\nsource,target\n", "line 3: the header stands here again"),
        ("source,target\na,b\0\n", "line 2: a NUL"),
        ("Ann Lee,Bob\nBob,Cy\nCy Dee\n", "line 3: no key"),
        ("source,target,time\na,b,2024-01-01\nb,c,soon\n", "line 3: the time 'soon'"),
        ("source,target,time\na,b,5\nb,c,6\nc,d,soon\n", "line 4: the time 'soon'"),
        ("source,source,target\na,b,c\n", "two columns named 'source'"),
        ('{"source": 1, "target": 2}\n\n{"source": 1}\n', "line 3: no key"),
        ('{"source": 1, "target": 2}\n{"source": 1\n', "line 2: not valid JSON"),
        ('{"source": 1, "target": 2}\n{"source": "1", "target": 2}\n', "line 2: .* mixes strings"),
        (workbook(data=[["source", "target"], [], [1, None]]), "row 3: no key"),
        (gzip.compress(CLEAN.encode())[:-9], "cannot read"),
        (b"\xd0\xcf\x11\xe0 an old workbook", "as a workbook"),
        ("Friends\n1,2\n2,3\n", "line 1: .* set skip_rows"),
        ("source,target,weight\n-,-,kg\n1,2,3\n", "line 2: .* units"),
        ("```csv\nsource,target\n1,2\n```\n", "line 1: a Markdown fence"),
        (":START_ID,:END_ID\n", "header.csv,data.csv"),
        ("(1, 2)\n(2, 3)\n", "brackets or arrows"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_bad_row_is_an_error_with_its_line(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("content", "options", "links"),
    [
        ("who,whom\nAnn,Bob\n", {"header": True}, [("Ann", "Bob")]),
        ("Cy,Dee\nAnn,Bob\n", {"header": False}, [("Cy", "Dee"), ("Ann", "Bob")]),
        ("Ann,Bob\nfrom,to\nBob,Cy\n", {"header": False}, [("Ann", "Bob"), ("from", "to"), ("Bob", "Cy")]),
        ("x,y,z\n1,2,3\n", {"source": "Z", "target": "1"}, [(3, 1)]),
        ("a pp b\nb pp c\n", {"source": "1", "target": "3"}, [("a", "b"), ("b", "c")]),
        ("1 2 0,5\n", {"separator": "space"}, [(1, 2, 0.5)]),
        ("source;target;weight\na;b;1,234\n", {"decimal": ","}, [("a", "b", 1.234)]),
        ("source;target;weight\na;b;1.234\n", {"decimal": ","}, [("a", "b", 1234)]),
        ("source,target,time\na,b,01/02/1970\n", {"date_format": "%m/%d/%Y"}, [("a", "b", 86400)]),
        ("source,target,time\na,b,25570\n", {"date_format": "excel"}, [("a", "b", 86400)]),
        ("source,target,time\na,b,19700102\n", {"date_format": "%Y%m%d"}, [("a", "b", 86400)]),
        ("source,target,time\na,b,1971\n", {"date_format": "%Y"}, [("a", "b", 365 * 86400)]),
        ("source,target,date,time\na,b,1970-01-02,9:00\n", {"time": "date"}, [("a", "b", 86400)]),
        ("source,target\n张伟,王芳\n".encode("gbk"), {"encoding": "gbk"}, [("张伟", "王芳")]),
        ("source,target\nDvořák,Čapek\n".encode("cp1250"), {"encoding": "cp1250"}, [("Dvořák", "Čapek")]),
        ("source,target\nŁukasz,Wałęsa\n".encode("cp1250"), {"encoding": "cp1250"}, [("Łukasz", "Wałęsa")]),
        ("source,target\nŠťastný,Łoś\n".encode("cp1250"), {"encoding": "cp1250"}, [("Šťastný", "Łoś")]),
        ("source,target\nJosé,Renée\n".encode("mac_roman"), {"encoding": "mac_roman"}, [("José", "Renée")]),
        ("source,target\n1,2\n3,2\nTotal,4\n", {"totals": True}, [(1, 2), (3, 2)]),
        ("source,target\na,b\nTotal,1 link\n", {"totals": True}, [("a", "b")]),
        ("source,target\na,b\nTotal,7\n", {"totals": False}, [("a", "b"), ("Total", "7")]),
        ("no,source,target\n1,1,2\n2,3,4\nTotal,4,6\n", {"totals": True}, [(1, 2), (3, 4)]),
        ("source,target,weight\n" + "a,b,1\n" * 5 + "All,of it,5\n", {"totals": True}, [("a", "b", 1)] * 5),
        *(
            (f"source;target\n7;1045\n{key};8\n", {"integer_keys": True}, [(7, 1045), (1045, 8)])
            for key in ("1,045", "1.045", "1\xa0045", "1'045", "1045.0", "1,045.00", "\uff11045")
        ),
        ("source,target\n" + "1,2\n" * 2500 + "3,2.0\n", {"integer_keys": True}, [(1, 2)] * 2500 + [(3, 2)]),
        *(
            (f"source,target\n7,1\n{key},8\n", {"integer_keys": False}, [("7", "1"), (key, "8")])
            for key in ("1.045", "1.23E+11", "#REF!")
        ),
        (workbook(x=[[1, 2]], y=[[3, 4]]), {"sheet": "y"}, [(3, 4)]),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else "",
)
def test_an_ambiguous_file_names_the_option_that_settles_it(rows, content, options, links):
    with pytest.raises(InputError, match=f"set {next(iter(options))}"):
        rows(content)
    assert rows(content, **options) == links


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    "names", ["Müller,Weiß", "Muñoz,Søren", "François,Hélène", "João,Åsa", "O\u2019Neil,Zoë"]
)
def test_western_names(rows, names, encoding):
    assert rows(f"source,target\n{names}\n".encode(encoding)) == [tuple(names.split(","))]


def test_utf8_is_never_taken_for_another_encoding(rows):
    assert rows("source,target\n§±¤,¬÷¶\n") == [("§±¤", "¬÷¶")]


def test_a_neo4j_admin_header_in_a_file_of_its_own(saved):
    links = [saved(":start_id,:end_id,:type", "h"), saved("1,2,K\r\n", "a"), saved("2,3,K\n", "b")]
    nodes = [saved("id:ID,age:int\n", "nh"), saved("1,30\n4,40\n", "n")]
    dataset = read_dataset(",".join(map(str, links)), nodes=",".join(map(str, nodes)))
    assert (dataset.kind, dataset.links.to_numpy().tolist()) == ("directed", [[1, 2], [2, 3]])
    assert dataset.nodes["age"].to_dict() == {1: 30, 4: 40}
    with pytest.raises(InputError, match="only a neo4j-admin header"):
        read_dataset(f"{links[1]},{links[2]}")


def test_totals_and_thousands_in_a_table_of_nodes(read, saved):
    def staff(table, **options):
        return (
            read("source,target\nBP,Eni\n", nodes=saved(table, "nodes"), **options).nodes["staff"].to_dict()
        )

    assert staff("id,staff\nBP,3\nEni,4\nTotal,9\n") == {"BP": 3, "Eni": 4, "Total": 9}
    assert staff("id,staff\nBP,3\nEni,4\nQ8,7\n") == {"BP": 3, "Eni": 4, "Q8": 7}
    for table, options in (
        ("id,staff\nBP,3\nEni,1200\nTotal,1203\n", {"totals": True}),
        ("id;staff\nBP;3\nEni;1.200\n", {"decimal": ","}),
    ):
        with pytest.raises(InputError, match=f"set {next(iter(options))}"):
            staff(table)
        assert staff(table, **options) == {"BP": 3, "Eni": 1200}


def test_what_is_left_out_or_assumed_is_noted(rows, caplog):
    rows("Title\nsource,target,weight\n1,2,3\n2,3,many\nNULL,5,3\n")
    rows("1 2 3\n")
    for note in (
        "starts at line 2",
        "line 4: the weight 'many'",
        "line 5: 'NULL'",
        "3 is read as the weight",
    ):
        assert note in caplog.text


def test_bad_weights_are_kept_for_weighted_methods_to_refuse(read):
    content = "source,target,weight\na,b,0\nb,c,-1\nc,d,\nd,e,NaN\ne,f,heavy\n"
    np.testing.assert_array_equal(read(content).links["weight"], [0, -1, np.nan, np.nan, np.nan])
    assert "from 'a' to 'b'" in read(content).topology()[0].weight_fault
    assert list(read(content, weight="none").links) == ["source", "target"]


def test_a_third_column_of_unix_times_is_no_weight(read):
    assert list(read("1 2 1082040961\n").links) == ["source", "target", "time"]


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d",
        "%Y-%m-%dT%H:%M:%SZ",
        "%Y/%m/%d",
        "%d/%m/%Y",
        "%m/%d/%Y %H:%M",
        "%d.%m.%Y",
        "%m/%d/%y %I:%M %p",
        "%d %b %Y",
        "%B %d, %Y",
    ],
)
def test_date_spellings(read, spelling):
    days = [datetime(2024, month, day, tzinfo=UTC) for month, day in ((5, 3), (1, 31), (11, 2))]
    content = "source;target;Date\n" + "".join(f"a;b;{day:{spelling}}\n" for day in days) + "a;b;\n"
    np.testing.assert_array_equal(read(content).links["time"], [*(day.timestamp() for day in days), np.nan])


def test_sides_and_direction_from_the_header(read):
    assert read("userId,movieId,rating\n1,1,5\n").kind == "two_sided"
    assert read("userId,movieId\n1,1\n", two_sided=False).kind == "undirected"
    assert read(":START_ID(P),:END_ID(P),:TYPE\n1,2,KNOWS\n").kind == "directed"
    assert read("Source,Target,Type\n1,2,Directed\n").kind == "directed"
    assert read("Source,Target,Type\n1,2,Directed\n", directed=False).kind == "undirected"


def test_each_side_has_its_own_key_type(rows):
    assert rows("source,target\n1,a\n2,1\n", two_sided=True) == [(1, "a"), (2, "1")]


def test_node_properties(read, saved):
    nodes = saved("age;Id;zip;height;left\n31;1;007;1,5;true\nn/a;2;NA;;false\n45;x;12;2;false\n", "nodes")
    dataset = read("source,target\n1,2\n", nodes=nodes)
    topology, keys = dataset.topology()
    assert keys.sources.keys.tolist() == ["1", "2", "x"]
    assert topology.columns["age"].tolist() == [31, None, 45]
    assert topology.columns["zip"].tolist() == ["007", "NA", "12"]
    assert topology.columns["left"].tolist() == [True, False, False]
    np.testing.assert_array_equal(topology.columns["height"], [1.5, np.nan, 2])


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ("id,team\n1,red\n1,blue\n", "line 3: the key 1 is on two nodes"),
        ("team,who\nred,1\n", "set node_key"),
    ],
)
def test_a_bad_table_of_nodes(read, saved, nodes, message):
    with pytest.raises(InputError, match=message):
        read("source,target\n1,2\n", nodes=saved(nodes, "nodes"))


def test_pairs_keep_their_order_and_take_the_networks_key_type(read, saved):
    _, keys = read("source,target\n7,x\n1,x\n").topology()
    pairs = read_pairs(saved("7,1\n1,7\n7,1\n"), keys)
    assert pairs.to_numpy().tolist() == [["7", "1"], ["1", "7"], ["7", "1"]]
    assert read_pairs(saved("a,b\nc,d\n")).to_numpy().tolist() == [["a", "b"], ["c", "d"]]
    assert read_pairs(iter([(2, 1)])).to_numpy().tolist() == [[2, 1]]


def test_a_wrong_path_or_option(tmp_path, read):
    with pytest.raises(InputError, match="No such file"):
        read_dataset(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="did you mean 'directed'"):
        read(CLEAN, direted=True)
    with pytest.raises(InputError, match="did you mean 'weight'"):
        read(CLEAN, weight="wieght")


KEYS = st.text("ab7 0,;|\t\"'#%\né=-+.", min_size=1, max_size=5).filter(lambda key: key == key.strip())


@settings(max_examples=40)
@given(
    st.lists(st.tuples(KEYS, KEYS), max_size=8),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
)
def test_whatever_the_csv_module_writes_is_read_back(rows, links, separator, line_end, quote_all):
    links = [*links, ("x", "y")]
    writer = csv.writer(
        text := io.StringIO(), delimiter=separator, lineterminator=line_end, quoting=int(quote_all)
    )
    writer.writerows([("source", "target"), *links])
    assert rows(text.getvalue()) == links


@settings(max_examples=40)
@given(st.lists(st.sampled_from(["1{}2", "", " ", "30{}4"]), max_size=10), st.sampled_from(",\t "))
def test_the_line_in_an_error_is_the_files_own(read, lines, separator):
    content = "\n".join(["# about", "source{}target", *lines, "5", "6{}7"]).replace("{}", separator)
    with pytest.raises(InputError, match=f"line {len(lines) + 3}:"):
        read(content)


@settings(max_examples=40)
@given(
    st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=5), st.sampled_from([",.", ".,", " ,", "'."])
)
def test_numbers_in_any_countrys_spelling(read, cents, marks):
    cells = [f"{amount / 100:,.2f}".translate(str.maketrans(",.", marks)) for amount in cents]
    dataset = read("source;target;weight\n" + "".join(f"a;b;{cell}\n" for cell in cells))
    assert dataset.links["weight"].tolist() == [amount / 100 for amount in cents]
