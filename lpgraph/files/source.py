"""The bytes of a file: fetched, unpacked, recognised and decoded."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chardet

from lpgraph.core.errors import InputError
from lpgraph.files import limits
from lpgraph.files.table import logger

CHUNK = 2**24
ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp850", "mac_roman"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("gb18030", "big5", "cp932", "cp949"),
]
UNPACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh\\d1AY": bz2.open, b"\xfd7zXZ": lzma.open}
# What a file opens with says more than its name, and standard input has no name.
OPENINGS = {
    "excel": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1[\x15\x19]",
    "mtx": rb"%+ ?MatrixMarket",
    "gexf": rb"(?s:<.*?)?<gexf[\s>]",
    "graphml": rb"<\?xml|<!|<graphml[\s>]|<html",
    "json": rb'\{\s*"|\[\s*[\[\]{"\d]',
    "pajek": rb"(%[^\r\n]*+\s*+)*+\*(vertices|network)\s",
    "gml": rb"((#|creator\s|version\s)[^\r\n]*+\s*+)*+graph\s*\[",
}
# A damaged file of these kinds gets its own reader's message, and is not taken for CSV.
SUFFIXES = {name: name for name in OPENINGS} | {"xlsx": "excel", "jsonl": "json", "ndjson": "json"}


@dataclass(frozen=True)
class Source:
    name: str
    content: bytes
    encoding: str | None

    @classmethod
    def open(cls, file: Any, encoding: str | None) -> Source:
        """Read a path, an open file, or standard input for "-"."""
        is_path = isinstance(file, str | os.PathLike)
        name = os.fsdecode(file) if is_path else "the file"
        if is_path and "," in name and not os.path.lexists(name) and (joined := cls._joined(name, encoding)):
            return joined
        try:
            if name == "-":
                name, content = "standard input", _all(sys.stdin.buffer, "standard input")
            elif is_path:
                path = Path(name).expanduser()
                limits.check(name, path.stat().st_size, limits.MOST_BYTES, "bytes")
                with path.open("rb") as stream:
                    content = _all(stream, name)
            elif isinstance(file, io.TextIOBase):
                content, encoding = file.read().encode(), "utf-8"
            else:
                content = _all(file, name)
            content = _unpacked(content, name)
        except (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
            cause = "download it first" if "://" in name else getattr(error, "strerror", None) or error
            raise InputError(f"cannot read {name}: {cause}") from error
        if not content or content.isspace():
            raise InputError(f"{name} is empty")
        return cls(name, content, encoding)

    @classmethod
    def _joined(cls, name: str, encoding: str | None) -> Source | None:
        """A header file and its data files, named as neo4j-admin takes them: header.csv,data.csv."""
        header, *parts = name.split(",")
        if not os.path.isfile(Path(header).expanduser()):  # noqa: PTH113 (Path raises for too long a name)
            return None
        texts = [cls.open(header, encoding).text()]
        if not re.search(r"(?i):(START_)?ID\b", texts[0]):
            raise InputError(f"cannot read {name}: only a neo4j-admin header may be followed by more files")
        for part in parts:
            texts.append(cls.open(part, encoding).text())
            limits.check(name, sum(map(len, texts)), limits.MOST_BYTES, "bytes")
        return cls(name, "\n".join(text.removesuffix("\n") for text in texts).encode(), "utf-8")

    @property
    def format(self) -> str:
        opening = self.content[:65536].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
        suffix = Path(self.name.lower().removesuffix(".gz")).suffix[1:]
        recognised = (name for name, mark in OPENINGS.items() if re.match(mark, opening, re.IGNORECASE))
        return next(recognised, SUFFIXES.get(suffix, "csv"))

    def text(self) -> str:
        """The content, with every line ending in a line feed."""
        text = self._decoded().removeprefix("\ufeff")
        if text.startswith("```"):
            raise InputError(f"{self.name}, line 1: a Markdown fence; remove it, and the one at the end")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if (position := text.find("\0")) >= 0:
            line = text.count("\n", 0, position) + 1
            raise InputError(f"{self.name}, line {line}: a NUL character; remove it, or set encoding")
        return text

    def _decoded(self) -> str:
        try:
            return self.content.decode(self.encoding or self._evident_encoding())
        except (LookupError, UnicodeError) as error:
            raise InputError(f"cannot read {self.name} as text; set encoding ({error})") from error

    def _evident_encoding(self) -> str:
        """Of the older encodings only cp1252 is read unasked, if the likeliest ones agree with it."""
        guesses = chardet.detect_all(
            self.content, True, max_bytes=len(self.content), include_encodings=ENCODINGS
        )
        likeliest = [g["encoding"] or "utf-8" for g in guesses if g["confidence"] == guesses[0]["confidence"]]
        if likeliest[0].lower().startswith(("ascii", "utf")):
            return likeliest[0]
        for name in likeliest:
            if self.content.decode(name, "replace") != self.content.decode("cp1252", "replace"):
                raise InputError(
                    f"{self.name} is not UTF-8, and may be {name}; set encoding to that, or to 'cp1252'"
                )
        logger.warning("%s is not UTF-8 and was read as cp1252", self.name)
        return "cp1252"


def _all(stream: Any, name: str, limit: int = limits.MOST_BYTES, what: str = "bytes") -> bytes:
    content = io.BytesIO()
    while chunk := stream.read(CHUNK):
        content.write(chunk)
        limits.check(name, content.tell(), limit, what)
    return content.getvalue()


def _unpacked(content: bytes, name: str) -> bytes:
    limit = (limits.unpacked_limit(len(content)), "unpacked bytes")
    for mark, unpack in UNPACKERS.items():
        if re.match(mark, content):
            content = _all(unpack(io.BytesIO(content)), name, *limit)
    if not content.startswith(b"PK\x03\x04"):
        return content
    archive = zipfile.ZipFile(io.BytesIO(content))
    limits.check(name, sum(member.file_size for member in archive.filelist), *limit)
    members = [member for member in archive.namelist() if not re.search("^__MACOSX/|/$", member)]
    if {"[Content_Types].xml", "mimetype"} & set(members):
        return content
    if len(members) != 1:
        raise InputError(f"{name} holds {len(members)} files; unpack it, and name one")
    return _all(archive.open(members[0]), name, *limit)
