"""What differs between Neo4j's releases, and the settings that the local server runs with."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import psutil

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Release:
    version: str
    apoc: tuple[str, ...]
    java: int
    entry_point: tuple[str, ...]
    own_settings: Mapping[str, str] = field(default_factory=dict)

    @property
    def settings(self) -> dict[str, str]:
        """The settings of every server that lpgraph starts, in a container too."""
        return {
            "dbms.usage_report.enabled": "false",
            "client.allow_telemetry": "false",
            "server.bolt.telemetry.enabled": "false",
            "dbms.security.procedures.allowlist": "apoc.custom.*,custom.*",
            "dbms.security.procedures.unrestricted": "apoc.custom.*",
            **self.own_settings,
        }


LTS = Release(
    "5.26.30",
    # Without APOC Core, whose copy of a shared class, if found first, never registers custom procedures.
    apoc=("org.neo4j.procedure:apoc-extended:5.26.0:extended",),
    java=17,
    entry_point=("org.neo4j.server.CommunityEntryPoint",),
    # By default a shutdown idles for 10 s.
    own_settings={"internal.dbms.bolt.netty_server_shutdown_quiet_period": "0"},
)
CURRENT = Release(
    "2026.08.1",
    apoc=(),  # Maven Central has no APOC for this series.
    java=21,
    entry_point=("org.neo4j.server.Neo4jCommunity", "--console-mode"),
    own_settings={
        "db.query.default_language": "CYPHER_25",
        "dbms.fleet_manager.enabled": "false",
        "server.fleet_discovery.enabled": "false",
    },
)
RELEASES = {release.version: release for release in (LTS, CURRENT)}

# A custom procedure appears, or takes its new body, only at a refresh.
APOC_SETTINGS = {"apoc.custom.procedures.refresh": "500"}

REQUIRED_JVM_OPTIONS = (
    *(
        f"--add-opens=java.base/{package}=ALL-UNNAMED"
        for package in ("java.nio", "java.io", "sun.nio.ch", "java.util.concurrent")
    ),
    "--enable-native-access=ALL-UNNAMED",
    "-Dio.netty.tryReflectionSetAccessible=true",
    "-Dfile.encoding=UTF-8",
    "-XX:+ExitOnOutOfMemoryError",
)
# The heap may grow to the JVM's default, a quarter of the memory. The parallel collector has cheap
# write barriers and no threads that compete with queries, which matters on a machine with few cores.
FAST_JVM = (
    "-Xms512m",
    "-XX:+UseParallelGC",
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:+TrustFinalNonStaticFields",
)
# For short lives: starts sooner and spends little on compiling, but long queries run slower.
LIGHT_JVM = (
    "-Xms128m",
    "-Xmx1g",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:ReservedCodeCacheSize=240m",
)


def configure(home: Path, release: Release, port: int, plugins: Path, extra: Mapping[str, str]) -> None:
    settings = {
        **release.settings,
        "server.default_listen_address": LOOPBACK,
        "server.bolt.enabled": "true",
        "server.bolt.listen_address": f"{LOOPBACK}:{port}",
        "server.bolt.advertised_address": f"{LOOPBACK}:{port}",
        "server.http.enabled": "false",
        "server.https.enabled": "false",
        "server.directories.plugins": plugins.as_posix(),
        "server.memory.pagecache.size": f"{min(psutil.virtual_memory().total // 8 >> 20, 4096)}m",
        "db.tx_log.preallocate": "false",
        "db.tx_log.rotation.retention_policy": "keep_none",
        **extra,
    }
    (home / "conf").mkdir(exist_ok=True)
    for name, values in (("neo4j.conf", settings), ("apoc.conf", APOC_SETTINGS)):
        lines = "".join(f"{setting}={value}\n" for setting, value in values.items())
        (home / "conf" / name).write_text(f"# lpgraph writes this file at every start.\n{lines}", "utf-8")
