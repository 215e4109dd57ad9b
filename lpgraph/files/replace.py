"""Writing a file so that a failure leaves the old one as it was."""

import os
import secrets
import shutil
from pathlib import Path

from lpgraph.core.errors import InputError


def replace_file(path: str | os.PathLike[str], content: bytes) -> None:
    """Write beside `path`, then take its place in one step."""
    target = Path(path).expanduser()
    try:
        if target.exists() and not target.is_file():  # A pipe or a device, such as /dev/stdout
            target.write_bytes(content)
        else:
            _swap_in(target.resolve(), content)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error


def _swap_in(target: Path, content: bytes) -> None:
    draft = target.with_name(f".lpgraph-{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
