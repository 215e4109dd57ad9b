"""Every `python` and `bash` block of the manual runs: a page at a time, in order, in an empty folder."""

import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from lpgraph.server.local import LocalServer

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^( *)```(python|bash)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
PAGES = [
    page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if BLOCK.search(page.read_text())
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, empty, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("LPGRAPH_HOME", str(tmp_path / "home"))
    folder = tmp_path / "work"
    folder.mkdir()
    # A process of its own, since examples declare methods and open the default connection.
    (tmp_path / "page.py").write_text(program(page))
    try:
        done = subprocess.run(
            [sys.executable, tmp_path / "page.py"], cwd=folder, stdin=subprocess.DEVNULL, timeout=500
        )
    finally:
        LocalServer().stop()
    assert done.returncode == 0, f"an example of {page.name} failed; see the captured stderr"


def program(page):
    """The page as one script, in which each Python example keeps its line numbers."""
    text = page.read_text()
    steps = ["import subprocess as _shell"]
    for block in BLOCK.finditer(text):
        code = "\n" * text.count("\n", 0, block.start(3)) + textwrap.dedent(block[3])
        if block[2] == "python":
            steps.append(f"exec(compile({code!r}, {str(page)!r}, 'exec'))")
        else:
            steps.append(f"_shell.run(['bash', '-euo', 'pipefail', '-c', {code.strip()!r}], check=True)")
    return "\n".join(steps)


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
