"""The server's process: starting it, recognising it later, and ending it."""

import os
import re
import socket
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from lpgraph.core.errors import ServerError
from lpgraph.server.configure import LOOPBACK

START_SECONDS = 300
STOP_SECONDS = 120


def free_port(preferred: int) -> int:
    """The preferred loopback port if nobody listens on it, else any free one."""
    try:
        listener = socket.create_server((LOOPBACK, preferred))
    except OSError:
        listener = socket.create_server((LOOPBACK, 0))
    with listener:
        return int(listener.getsockname()[1])


def spawn(command: Sequence[str], home: Path) -> subprocess.Popen[bytes]:
    """Run one of Neo4j's programs, out of reach of the terminal's Ctrl-C and of the client's variables."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    (home / "logs").mkdir(exist_ok=True)
    (home / "logs" / "neo4j.log").unlink(missing_ok=True)  # So that `failure` quotes this run.
    with (home / "logs" / "console.log").open("wb") as log:
        return subprocess.Popen(
            command,
            cwd=home,
            env={**environment, "NEO4J_HOME": str(home), "NEO4J_CONF": str(home / "conf")},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )


def launch(command: Sequence[str], home: Path) -> psutil.Process:
    """Start the server, which outlives this process."""
    child = spawn([*command, f"--home-dir={home}", f"--config-dir={home / 'conf'}"], home)
    server = psutil.Process(child.pid)
    (home / "pid").write_text(str(child.pid))
    threading.Thread(target=child.wait, daemon=True).start()  # Leaves no zombie if it ends first.
    return server


def find(home: Path) -> psutil.Process | None:
    """The running server. A process id alone proves nothing: another program may have it by now."""
    with suppress(FileNotFoundError, ValueError, psutil.Error):
        server = psutil.Process(int((home / "pid").read_text()))
        if f"--home-dir={home}" in server.cmdline():
            return server
    return None


def wait_until_listening(server: psutil.Process, port: int, home: Path) -> None:
    """Neo4j opens its port last. Asking the process, not the port, cannot mistake another program for it."""
    deadline = time.monotonic() + START_SECONDS
    with suppress(psutil.NoSuchProcess):
        while server.status() != psutil.STATUS_ZOMBIE:
            sockets = server.net_connections("tcp")
            if any(each.status == psutil.CONN_LISTEN and port in each.laddr for each in sockets):
                return
            if time.monotonic() > deadline:
                raise ServerError(f"the local server is still starting; try again, or see {home / 'logs'}")
            time.sleep(0.1)
    raise failure(home)


def failure(home: Path) -> ServerError:
    """The error for a start that failed, with the deepest cause in the logs."""
    logs = [home / "logs" / name for name in ("console.log", "neo4j.log")]
    lines = [line for log in logs if log.exists() for line in log.read_text("utf-8", "replace").splitlines()]
    causes = [line for line in lines if re.match(r"\S.*(Exception|Error|ERROR)", line)]
    cause = (causes or lines or ["it left no message"])[-1].strip()[:300]
    return ServerError(f"the local server did not start ({cause}); see {home / 'logs'}")


def end(server: psutil.Process) -> None:
    """Ask for a clean shutdown. If that hangs, kill: the next start recovers from the transaction log."""
    deadline = time.monotonic() + STOP_SECONDS
    with suppress(psutil.NoSuchProcess):
        server.terminate()
        # A zombie whose other threads are gone has released the store, though nobody has reaped it.
        while server.status() != psutil.STATUS_ZOMBIE or server.num_threads() > 1:
            if time.monotonic() > deadline:
                server.kill()
            time.sleep(0.05)
