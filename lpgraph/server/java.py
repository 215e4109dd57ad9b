"""Finding a Java that is new enough, or fetching one."""

import logging
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

lazy import cjdk

from lpgraph.core.errors import ServerError
from lpgraph.server.fetch import cache_folder

SYSTEM_JAVAS = Path("/usr/lib/jvm")
logger = logging.getLogger(__name__)


def find_java(minimum: int) -> Path:
    """The first Java of this version or later in JAVA_HOME, on the PATH or in the system, else a download."""
    for java in _installed():
        if _version(java) >= minimum:
            return java
    logger.info("no Java %d or later is installed; using Temurin 21, which is fetched once", minimum)
    try:
        home = cjdk.java_home(jdk="temurin-jre:21", cache_dir=cache_folder() / "java", progress=False)
    except Exception as error:  # cjdk passes on the errors of requests and of unpacking.
        raise ServerError(
            f"the local server needs Java {minimum} or later, and none is installed or could be fetched; "
            "install one and set JAVA_HOME, or set NEO4J_URI to a server of your own"
        ) from error
    return Path(home, "bin", "java")


def _installed() -> Iterator[Path]:
    if home := os.environ.get("JAVA_HOME"):
        yield Path(home, "bin", "java").absolute()
    if on_path := shutil.which("java"):
        yield Path(on_path).absolute()
    yield from sorted(SYSTEM_JAVAS.glob("*/bin/java"))


def _version(java: Path) -> int:
    """The major version, or 0 if it does not run."""
    try:
        banner = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
    except OSError:
        return 0
    found = re.search(r'version "(\d+)', banner)
    return int(found[1]) if found else 0
