"""Neo4j's jars, fetched once from Maven Central into the user's cache."""

import hashlib
import logging
import os
import shutil
import zipfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import platformdirs
from filelock import FileLock
lazy from jgo.constants import MAVEN_CENTRAL_URL
lazy from jgo.maven import Dependency, MavenContext

from lpgraph.core.errors import ServerError
from lpgraph.core.progress import progress

logger = logging.getLogger(__name__)


def cache_folder() -> Path:
    return Path(os.environ.get("LPGRAPH_CACHE") or platformdirs.user_cache_path("lpgraph")).resolve()


def fetch(name: str, coordinates: Sequence[str]) -> Path:
    """The folder that holds the jars of these Maven coordinates. It exists only once it is complete."""
    digest = hashlib.sha256(" ".join(coordinates).encode()).hexdigest()[:8]
    folder = cache_folder() / f"{name}-{digest}"
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():
            logger.info("fetching %s into %s; this happens once", name, folder.parent)
            scratch = Path(f"{folder}.partial")
            shutil.rmtree(scratch, ignore_errors=True)  # What a killed download left.
            try:
                _download(name, coordinates, scratch).rename(folder)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    return folder


def _download(name: str, coordinates: Sequence[str], scratch: Path) -> Path:
    url = os.environ.get("LPGRAPH_MAVEN_URL", MAVEN_CENTRAL_URL).rstrip("/")
    # jgo trusts whatever it finds in its repository, half a file included, so it gets a new one.
    maven = MavenContext(repo_cache=scratch / "repository", remote_repos={"central": url}, timeout=60)
    jars = scratch / "jars"
    jars.mkdir(parents=True)
    pool = ThreadPoolExecutor(8)
    try:
        artifacts = _artifacts(maven, coordinates)
        with progress(f"Fetching {name}", len(artifacts)) as advance:
            for artifact, jar in zip(artifacts, pool.map(_intact_jar, artifacts), strict=True):
                jar.rename(jars / f"{artifact.groupId}.{jar.name}")
                advance(1)
    except Exception as error:  # jgo passes on the errors of requests, of its XML parser, and its own.
        raise ServerError(
            f"cannot fetch {name} ({type(error).__name__}); check the network and try again, "
            "or set LPGRAPH_MAVEN_URL to a Maven mirror or NEO4J_URI to a server of your own"
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)
    return jars


def _artifacts(maven: Any, coordinates: Sequence[str]) -> list[Any]:
    """The artifacts and what they need. One with a classifier is a bundle that needs nothing."""
    bundles: list[Any] = []
    roots: list[Any] = []
    for coordinate in coordinates:
        group, name, version, *classifier = coordinate.split(":")
        artifact = maven.project(group, name).at_version(version).artifact(*classifier)
        (bundles if classifier else roots).append(artifact)
    needed = maven.resolver.resolve([Dependency(root) for root in roots])[1] if roots else []
    at_run_time = [each.artifact for each in needed if each.scope in ("compile", "runtime")]
    return [each for each in bundles + roots + at_run_time if each.packaging == "jar"]


def _intact_jar(artifact: Any) -> Path:
    path: Path = artifact.resolve()
    with zipfile.ZipFile(path) as jar:
        if jar.testzip() is not None:
            raise zipfile.BadZipFile(path.name)
    return path
