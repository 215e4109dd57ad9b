"""lpgraph as users get it: installed in a new environment, and run outside the checkout."""

import csv
import io
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest

ROOT = Path(__file__).parents[2]
# A command that needs the extra.
NEEDS = {
    "learn": ["predict", "0", "--method", "classifier"],
    "plot": ["explain", "0", "33", "--plot", "why.png"],
    "all": ["predict", "0", "--output", "top.xlsx"],
}


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source distribution, so that both are tested."""
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--python", sys.executable, "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


class Environment:
    def __init__(self, folder):
        self.folder = folder
        uv("venv", "--clear", "--python", sys.executable, folder / "venv")

    def install(self, *arguments):
        uv("pip", "install", "--python", self.folder / "venv", *arguments)

    def lpgraph(self, *arguments, check=True):
        command = [self.folder / "venv/bin/lpgraph", *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        assert not (check and done.returncode), done.stderr
        return done

    def do_the_main_job(self, run):
        links = nx.to_pandas_edgelist(nx.powerlaw_cluster_graph(300, 4, 0.5, seed=0))
        links.to_csv(self.folder / "links.csv.gz", index=False)
        self.lpgraph("load", "links.csv.gz", "--name", "people")
        live = [
            int(row["target"]) for row in csv.DictReader(io.StringIO(self.lpgraph("predict", "0").stdout))
        ]
        self.lpgraph("write")
        stored = run("MATCH (:People {id: 0})-[p:PREDICTED]->(other) RETURN other.id AS id ORDER BY p.rank")
        assert len(live) == 10
        assert [row["id"] for row in stored] == live


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("user")


@pytest.fixture
def environment(empty, folder, monkeypatch):
    """New each time, but at one path, so that the kernels compile once for each version of numba."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(folder / "kernels"))
    return Environment(folder)


def test_the_wheel_does_the_main_job_and_names_missing_extras(environment, wheel, run):
    environment.install(wheel)
    environment.do_the_main_job(run)
    for extra, command in NEEDS.items():
        refused = environment.lpgraph(*command, check=False)
        assert refused.returncode == 1
        assert f"[{extra}] extra" in refused.stderr


@pytest.mark.slow
@pytest.mark.parametrize("extra", NEEDS)
def test_each_extra(extra, environment, wheel, run):
    environment.install(f"{wheel}[{extra}]")
    environment.do_the_main_job(run)
    environment.lpgraph(*NEEDS[extra])


@pytest.mark.slow
def test_a_git_url(environment, run):
    environment.install(f"lpgraph @ git+{ROOT.as_uri()}")
    environment.do_the_main_job(run)


@pytest.mark.slow
@pytest.mark.timeout(1800)
def test_the_lowest_versions_of_the_dependencies(environment, wheel, run):
    environment.install("--resolution", "lowest-direct", "--extra", "all", "-r", ROOT / "pyproject.toml")
    environment.install("--no-deps", wheel)
    environment.do_the_main_job(run)
    for command in NEEDS.values():
        environment.lpgraph(*command)
