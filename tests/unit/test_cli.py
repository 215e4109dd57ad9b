"""The command, on files."""

import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

import lpgraph

PROGRAM = Path(sys.executable).with_name("lpgraph")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("path.csv").write_text("source,target\na,z\nz,b\n")
    nx.to_pandas_edgelist(nx.karate_club_graph())[["source", "target"]].to_csv("club.csv", index=False)


def test_it_gives_what_python_gives(shell):
    done = shell("predict 0 33 -f club.csv -k 3 -m adamic_adar --exclude 33 --exclude 16 --min-score 0.9")
    expected = lpgraph.read("club.csv").predict(
        [0, 33], top_k=3, method="adamic_adar", exclude=[33, 16], min_score=0.9
    )
    assert len(expected) > 2
    assert done.out == expected.to_csv(index=False, lineterminator="\n")


@pytest.mark.parametrize(
    ("command", "column", "value"),
    [
        ("top-links 1", "target", "b"),
        ("weak-links 1", "score", 0),
        ("explain a b", "via", "z"),
        ("score a b -m jaccard", "score", 1),
        ("describe", "links", 2),
        ("describe --directed", "kind", "directed"),
    ],
)
def test_the_verbs(shell, command, column, value):
    assert [row[column] for row in shell.rows(f"{command} --file path.csv")] == [value]


def test_a_key_takes_the_type_of_its_side(shell):
    Path("text.csv").write_text("source,target\n7,007\n007,1\n")
    assert [row["target"] for row in shell.rows("predict 7 -f text.csv")] == ["1"]
    Path("signs.csv").write_text("source,target\n-1,2\n2,3\n")
    assert [row["target"] for row in shell.rows("predict -f signs.csv -- -1")] == [3]
    Path("sides.csv").write_text("source,target\n1,x\n2,x\n2,1\n2,3\n")
    (row,) = shell.rows("predict 1 -f sides.csv --two-sided --exclude 3")
    assert (row["source"], row["target"]) == (1, "1")
    Path("pairs.csv").write_text("source,target\n7,1\n1,7\n")
    assert [row["source"] for row in shell.rows("score pairs.csv -f text.csv")] == ["7", "1"]


def test_output_files_and_spreadsheet_formulas(shell):
    Path("risky.csv").write_text("source,target\na,z\nz,=1+1\n")
    guarded = shell("predict a -f risky.csv")
    assert "a,'=1+1," in guarded.out
    assert "--raw" in guarded.err
    assert "a,=1+1," in shell("predict a -f risky.csv --raw").out
    assert shell("predict a -f risky.csv -o top.json").out == ""
    assert json.loads(Path("top.json").read_text())[0]["target"] == "=1+1"


def test_a_plot_and_a_report(shell):
    shell("explain 0 33 -f club.csv --plot why.png")
    assert Path("why.png").read_bytes().startswith(b"\x89PNG")
    rows = shell.rows("evaluate jaccard adamic_adar -f club.csv --report report.html")
    assert {"jaccard", "adamic_adar"} <= {row["method"] for row in rows}
    assert "adamic_adar" in Path("report.html").read_text()


def test_an_approximate_result_says_so(shell):
    assert shell("predict 0 -f club.csv").err == ""
    assert "approximate" in shell("predict 0 -f club.csv --max-intermediate-degree 5").err


@pytest.mark.parametrize(
    ("command", "code", "words"),
    [
        ("prdict", 2, "predict"),
        ("predict --top-k many", 2, "--top-k"),
        ("predict a -f path.csv --top-k 0", 2, "at least 1"),
        ("predict nobody -f club.csv", 2, "'nobody'"),
        ("predict a -f absent.csv", 2, "absent.csv"),
        ("predict a -f path.csv -m adamic_addar", 2, "did you mean 'adamic_adar'"),
        ("predict a -f path.csv -o nowhere/top.csv", 2, "nowhere"),
        ("predict a -f path.csv --network people", 2, "give one"),
        ("predict a --directed", 2, "add --file"),
        ("score a b z -f path.csv", 2, "no partner"),
        ("define people --label A --relationship B --where deleted", 2, "PROPERTY=VALUE"),
        ("predict a", 3, "NEO4J_URI is not set"),
        ("server env", 3, "no local server"),
    ],
)
def test_an_error_is_one_line_with_its_exit_code(shell, command, code, words):
    done = shell(command, code)
    assert done.out == ""
    assert done.err.startswith("error: ")
    assert done.err.count("\n") == 1
    assert words in done.err


def test_a_terminal_gets_a_table_in_which_text_stays_text():
    keys = ["[red]x[/]", ":smile:", "\x1b]0;title\x07"]
    pd.DataFrame({"source": "z", "target": ["a", *keys]}).to_csv("odd.csv", index=False)
    reader, terminal = pty.openpty()
    environment = os.environ | {"COLUMNS": "120", "TERM": "dumb"}
    subprocess.run([PROGRAM, "predict", "a", "-f", "odd.csv"], stdout=terminal, env=environment, check=True)
    shown = os.read(reader, 1 << 16).decode()
    os.close(reader), os.close(terminal)
    assert "," not in shown
    assert "\x1b" not in shown
    assert all(text in shown for text in ("[red]x[/]", ":smile:", r"\x1b]0;title\x07"))


def test_it_reads_a_pipe_and_ends_quietly_when_its_reader_does():
    nx.to_pandas_edgelist(nx.random_regular_graph(6, 2000, seed=0)).to_csv("big.csv", index=False)
    pipeline = f"set -o pipefail; cat big.csv | '{PROGRAM}' predict --file - | head -1"
    done = subprocess.run(["bash", "-c", pipeline], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "source,target,score,rank,method\n", "")


def test_ctrl_c_leaves_no_traceback():
    with subprocess.Popen(
        [PROGRAM, "describe", "--file", "-"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as command:
        command.stdin.write(b"1,2\n" * 100_000)  # More than a pipe holds, so by now it is reading.
        command.stdin.flush()
        command.send_signal(signal.SIGINT)
        _, errors = command.communicate()
    assert (command.returncode, errors.strip()) == (130, b"")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("top-l", "top-links"), ("predict --top", "--top-k"), ("predict -m adam", "adamic_adar")],
)
def test_completion(typed, offered):
    request = {
        "_LPGRAPH_COMPLETE": "complete_bash",
        "COMP_WORDS": f"lpgraph {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    assert offered in subprocess.check_output([PROGRAM], env=os.environ | request, text=True).split()


def test_help_loads_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", PROGRAM, "--help"], capture_output=True, text=True
    )
    assert "predict" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "pandas", "neo4j"}
