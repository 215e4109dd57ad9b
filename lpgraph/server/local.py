"""The local server: a real Neo4j Community that lpgraph fetches, configures and runs for one user."""

import logging
import os
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs
import psutil
from filelock import FileLock

from lpgraph.core.errors import ServerError
from lpgraph.server import process
from lpgraph.server.configure import FAST_JVM, LOOPBACK, LTS, REQUIRED_JVM_OPTIONS, Release, configure
from lpgraph.server.fetch import fetch
from lpgraph.server.java import find_java

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Address:
    uri: str
    username: str
    password: str = field(repr=False)
    database: str

    @property
    def auth(self) -> tuple[str, str]:
        return self.username, self.password

    def environment(self) -> dict[str, str]:
        """The variables by which Neo4j's tools, and lpgraph, find this server."""
        return {
            "NEO4J_URI": self.uri,
            "NEO4J_USERNAME": self.username,
            "NEO4J_PASSWORD": self.password,
            "NEO4J_DATABASE": self.database,
        }


@dataclass(frozen=True)
class Status:
    state: str  # "absent", "stopped" or "running"
    version: str
    folder: Path
    uri: str | None = None
    pid: int | None = None


class LocalServer:
    """The server whose data is under `home`: by default LPGRAPH_HOME, else the user's data folder.

    `settings` (for neo4j.conf), `plugins` (Maven coordinates) and `jvm` (options) apply when it next starts.
    """

    def __init__(
        self,
        home: Path | None = None,
        *,
        release: Release = LTS,
        settings: Mapping[str, str] | None = None,
        plugins: Sequence[str] = (),
        jvm: Sequence[str] = FAST_JVM,
    ) -> None:
        self.home = Path(home or os.environ.get("LPGRAPH_HOME") or platformdirs.user_data_path("lpgraph"))
        # A folder per series, since a newer series would upgrade the store for good.
        self.folder = self.home.expanduser().resolve() / f"neo4j-{release.version.split('.')[0]}"
        self.release, self.settings, self.plugins, self.jvm = release, dict(settings or {}), plugins, jvm
        self._password = self.folder / "password"
        self._port = self.folder / "port"

    def exists(self) -> bool:
        return os.path.exists(self._password)  # noqa: PTH110 (Path.exists raises in another user's folder)

    def start(self) -> Address:
        """Create and start the server as far as needed, and wait until it answers."""
        with self._locked():
            server = process.find(self.folder) or self._launch()
            port = self._last_port()
            process.wait_until_listening(server, port, self.folder)
            return Address(_uri(port), "neo4j", self._password.read_text(), "neo4j")

    def stop(self) -> None:
        """Stop the server if it runs. Its data stays."""
        if self.exists():
            with self._locked():
                if server := process.find(self.folder):
                    process.end(server)

    def admin(self, *arguments: str) -> None:
        """Stop the server, and run `neo4j-admin` on its data."""
        self.stop()
        with self._locked():
            self._admin(self._configured_java(), *arguments)

    def status(self) -> Status:
        if not self.exists():
            return Status("absent", self.release.version, self.folder)
        if server := process.find(self.folder):
            return Status("running", self.release.version, self.folder, _uri(self._last_port()), server.pid)
        return Status("stopped", self.release.version, self.folder)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            # Private, since Neo4j leaves its own files readable by all.
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.folder / "lock"):
                yield
        except OSError as error:
            raise ServerError(
                f"the local server cannot use its files ({error}); "
                "set LPGRAPH_HOME and LPGRAPH_CACHE to folders that you can write to"
            ) from error

    def download(self) -> tuple[Path, Path]:
        """The folders of the server's jars and of its plugins, which are fetched once."""
        version = self.release.version
        jars = fetch(f"neo4j-{version}", [f"org.neo4j:neo4j:{version}"])
        return jars, fetch(f"plugins-{version}", [*self.release.apoc, *self.plugins])

    def _launch(self) -> psutil.Process:
        java = self._configured_java()
        if not self.exists():
            self._set_password(java)
        logger.info("starting the local server, Neo4j %s in %s", self.release.version, self.folder)
        return process.launch([*java, *self.release.entry_point], self.folder)

    def _configured_java(self) -> list[str]:
        """Write the configuration, and give the command that runs a class of Neo4j's."""
        java = find_java(self.release.java)
        jars, plugins = self.download()
        # APOC goes last: it bundles its own copies of libraries that the server needs.
        class_path = [jars / "*", *sorted(plugins.iterdir(), key=lambda jar: ("apoc" in jar.name, jar.name))]
        port = process.free_port(self._last_port())  # The same again, so that clients can reconnect.
        self._port.write_text(str(port))
        configure(self.folder, self.release, port, plugins, self.settings)
        return [str(java), *REQUIRED_JVM_OPTIONS, *self.jvm, "-cp", os.pathsep.join(map(str, class_path))]

    def _set_password(self, java: Sequence[str]) -> None:
        """The password travels in a file, which takes its final name once Neo4j has accepted it."""
        pending = self._password.with_suffix(".new")
        pending.touch(mode=0o600)
        pending.write_text(secrets.token_hex(16))
        self._admin(java, "dbms", "set-initial-password", f"@{pending.name}")
        pending.rename(self._password)

    def _admin(self, java: Sequence[str], *arguments: str) -> None:
        if process.spawn([*java, "org.neo4j.cli.AdminTool", *arguments], self.folder).wait() != 0:
            raise process.failure(self.folder)

    def _last_port(self) -> int:
        return int(self._port.read_text() or 0) if self._port.exists() else 0


def _uri(port: int) -> str:
    return f"bolt://{LOOPBACK}:{port}"
