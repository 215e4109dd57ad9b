"""The local server, and what can go wrong around it."""

import io
import socket
import stat
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address

import neo4j
import psutil
import pytest

from lpgraph.core.errors import ServerError
from lpgraph.server import java
from lpgraph.server.configure import LOOPBACK
from lpgraph.server.fetch import cache_folder, fetch
from lpgraph.server.local import LocalServer


def ask(address, query):
    with neo4j.GraphDatabase.driver(address.uri, auth=address.auth) as driver:
        return [tuple(record) for record in driver.execute_query(query).records]


@pytest.fixture(scope="module")
def server(private_server):
    return private_server()


def test_two_starts_at_once_give_one_server(server):
    assert server.status().state == "absent"
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: server.start(), range(2))
    assert first == second
    mark = f"--home-dir={server.folder}"
    running = [each.pid for each in psutil.process_iter(["cmdline"]) if mark in (each.info["cmdline"] or ())]
    assert running == [server.status().pid]


def test_it_is_private_and_reports_to_nobody(server):
    address = server.start()
    process = psutil.Process(server.status().pid)
    (bolt,) = [each.laddr for each in process.net_connections() if not each.raddr]
    host = ip_address(bolt.ip)
    assert (getattr(host, "ipv4_mapped", None) or host).is_loopback
    settings = dict(ask(address, "SHOW SETTINGS YIELD name, value"))
    assert settings["dbms.usage_report.enabled"] == settings["client.allow_telemetry"] == "false"
    assert stat.S_IMODE(server.folder.stat().st_mode) == 0o700
    assert stat.S_IMODE((server.folder / "password").stat().st_mode) == 0o600
    logs = [log.read_text() for log in (server.folder / "logs").iterdir()]
    assert not any(address.password in text for text in [repr(address), *process.cmdline(), *logs])
    with (
        pytest.raises(neo4j.exceptions.AuthError),
        neo4j.GraphDatabase.driver(address.uri, auth=("neo4j", "neo4j")) as driver,
    ):
        driver.verify_connectivity()


def test_a_kill_loses_nothing_and_keeps_the_address(server):
    before = server.start()
    ask(before, "CREATE (:Kept)")
    process = psutil.Process(server.status().pid)
    process.kill()
    process.wait()
    assert server.status().state == "stopped"
    assert server.start() == before
    assert ask(before, "MATCH (kept:Kept) RETURN count(kept)") == [(1,)]


@pytest.mark.slow
def test_a_taken_port_and_a_stale_process_id(server):
    before = server.start()
    server.stop()
    port = int(before.uri.rpartition(":")[2])
    waits = [sys.executable, "-c", "import sys; sys.stdin.read()"]
    with socket.create_server((LOOPBACK, port)), subprocess.Popen(waits, stdin=subprocess.PIPE) as bystander:
        (server.folder / "pid").write_text(str(bystander.pid))
        assert server.status().state == "stopped"
        server.stop()
        after = server.start()
        assert bystander.poll() is None
    assert after.uri != before.uri
    assert ask(after, "RETURN 1") == [(1,)]


def test_a_failed_start_names_the_cause(private_server):
    with pytest.raises(ServerError, match=r"did not start.*no\.such\.setting"):
        private_server({"no.such.setting": "1"}).start()


@pytest.fixture
def offline(tmp_path, monkeypatch):
    """An empty cache, and downloads that meet a closed port."""
    with socket.socket() as closed:
        closed.bind((LOOPBACK, 0))
        url = f"http://{LOOPBACK}:{closed.getsockname()[1]}"
        monkeypatch.setenv("LPGRAPH_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("LPGRAPH_MAVEN_URL", url)
        monkeypatch.setenv("CJDK_INDEX_URL", url)
        monkeypatch.setenv("no_proxy", LOOPBACK)
        yield


def test_no_network_at_the_first_start(offline, tmp_path, monkeypatch):
    monkeypatch.setattr(java, "_version", lambda path: 99)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    server = LocalServer(tmp_path)
    with pytest.raises(ServerError, match=r"cannot fetch neo4j.*check the network"):
        server.start()
    assert not server.exists()


def test_no_java(offline, tmp_path, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(java, "SYSTEM_JAVAS", tmp_path)
    server = LocalServer(tmp_path)
    with pytest.raises(ServerError, match=r"needs Java 17.*set JAVA_HOME"):
        server.start()
    assert not server.exists()


def test_a_java_that_is_too_old_is_passed_over(offline, tmp_path, monkeypatch):
    for name, version in (("home", "1.8.0_402"), ("path", "21.0.2")):
        program = tmp_path / name / "bin" / "java"
        program.parent.mkdir(parents=True)
        program.write_text(f"#!/bin/sh\necho 'openjdk version \"{version}\"' >&2\n")
        program.chmod(0o700)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", str(program.parent))
    assert java.find_java(17) == program


def test_a_broken_download_does_not_poison_the_cache(offline, tmp_path, monkeypatch):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("Main.class", "x" * 1000)
    intact = buffer.getvalue()
    jar = tmp_path / "maven/example/tool/1/tool-1-all.jar"
    jar.parent.mkdir(parents=True)
    with serving(tmp_path / "maven") as url:
        monkeypatch.setenv("LPGRAPH_MAVEN_URL", url)
        for broken in (intact[:500], intact.replace(b"xxxx", b"xyxx", 1)):
            jar.write_bytes(broken)
            with pytest.raises(ServerError, match="cannot fetch tool"):
                fetch("tool", ["example:tool:1:all"])
            assert not any(path.is_dir() for path in cache_folder().iterdir())
        jar.write_bytes(intact)
        folder = fetch("tool", ["example:tool:1:all"])
    assert [path.read_bytes() for path in folder.iterdir()] == [intact]
    assert fetch("tool", ["example:tool:1:all"]) == folder


@contextmanager
def serving(folder):
    with ThreadingHTTPServer((LOOPBACK, 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://{LOOPBACK}:{server.server_port}"
        finally:
            server.shutdown()
