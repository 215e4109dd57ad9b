import json
import logging
import os
import shlex
import signal
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent

# A run in the background of a script starts with Ctrl-C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _hide_the_users_servers(tmp_path_factory):
    """No test, and no program that a test starts, can reach the user's database or local server."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("NEO4J_") or name == "LPGRAPH_NETWORK":
                patch.delenv(name)
        patch.setenv("LPGRAPH_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def data_folder():
    """Real networks, which are not part of the project."""
    folder = Path(os.environ.get("LPGRAPH_DATA") or ROOT.parent / "shared" / "data")
    if not folder.is_dir():
        pytest.skip("set LPGRAPH_DATA to the folder of real networks")
    return folder.resolve()


@pytest.fixture
def shell(capsys, monkeypatch):
    """The command, in process: `shell("predict a")` has `.out` and `.err`; `shell.rows` gives dicts."""
    from lpgraph.cli.main import main

    def shell(command, exit_code=0):
        monkeypatch.setattr(sys, "argv", ["lpgraph", *shlex.split(command)])
        with pytest.raises(SystemExit) as exit:
            main()
        captured = capsys.readouterr()
        assert (exit.value.code or 0) == exit_code, captured.err
        return captured

    def rows(command):
        name, _, options = command.partition(" ")
        return json.loads(shell(f"{name} --format json {options}").out)

    shell.rows = rows
    yield shell
    logger = logging.getLogger("lpgraph")
    logger.handlers.clear()
    logger.setLevel(logging.NOTSET)
