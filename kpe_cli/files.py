"""Opening files: compression, decoding, and writes that appear whole or not at all."""

import codecs
import io
import os
import re
import shutil
import sys
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO

import platformdirs
from xopen import xopen

from kpe_cli import limits
from kpe_cli.errors import BadRecord, KpeError, UsageError

STANDARD_STREAM = Path("-")
UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


def cache_folder(chosen: Path | None = None) -> Path:
    return (chosen or Path(os.environ.get("KPE_CACHE") or platformdirs.user_cache_dir("kpe"))).expanduser()


@dataclass(frozen=True)
class Source:
    """One input: a file, standard input, or a member of an archive."""

    name: str
    open: Callable[[], IO[bytes]]
    encoding: str = "utf-8"
    is_named: bool = False
    """Whether the user named this very file, and not a folder or archive that holds it."""

    @classmethod
    def at(cls, path: Path, encoding: str = "utf-8") -> "Source":
        if path == STANDARD_STREAM:
            return cls("standard input", lambda: sys.stdin.buffer, encoding)
        return cls(str(path), lambda: path.open("rb"), encoding)

    @property
    def path(self) -> PurePosixPath:
        """The name less any compression suffix."""
        return PurePosixPath(self.name.removesuffix(".gz").removesuffix(".zst"))

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def lines(self, newline: str | None = None) -> Iterator[tuple[str, str]]:
        """Each line with its place. Pass a line to `check_decoded` before using it."""
        with self._decoded(newline) as stream:
            number = 0
            while line := stream.readline(limits.LINE_CHARACTERS + 1):
                number += 1
                where = f"{self.name}:{number}"
                if len(line) > limits.LINE_CHARACTERS:
                    raise KpeError(
                        f"{where}: the line is over the limit of {limits.LINE_CHARACTERS:,} characters; "
                        "put each document on a line of its own"
                    )
                yield where, line

    def checked_lines(self, newline: str | None = None) -> Iterator[tuple[str, str]]:
        for where, line in self.lines(newline):
            yield where, self.check_decoded(line, where)

    def text(self, newline: str | None = None) -> str:
        """The whole file, as one document's worth of text."""
        return self.check_decoded(self.unchecked_text(newline), self.name)

    def unchecked_text(self, newline: str | None = None) -> str:
        with self._decoded(newline) as stream:
            text = stream.read(limits.DOCUMENT_CHARACTERS + 1)
        check_length(text, self.name)
        return text

    def check_decoded(self, text: str, where: str) -> str:
        if not text.isascii() and (found := UNDECODED_BYTE.search(text)):
            raise BadRecord(
                where,
                f"byte 0x{ord(found[0]) - 0xDC00:02x} is not {self.encoding}; save the file as UTF-8, "
                "or name its encoding with --encoding (such as cp1252, cp1256 or utf-16)",
            )
        return text

    @contextmanager
    def _decoded(self, newline: str | None) -> Iterator[IO[str]]:
        try:
            codec = codecs.lookup(self.encoding).name
        except LookupError:
            raise UsageError(f"unknown encoding {self.encoding!r}; try utf-8, cp1252 or utf-16") from None
        with self.open() as raw:
            try:
                # Bad bytes are escaped, not raised, so that the error can name their line.
                yield io.TextIOWrapper(
                    xopen(raw, "rb", threads=0),
                    encoding="utf-8-sig" if codec == "utf-8" else codec,
                    errors="surrogateescape",
                    newline=newline,
                )
            except KpeError:
                raise
            except Exception as error:  # Each decompressor has exception classes of its own.
                raise KpeError(f"{self.name}: cannot be read ({error}); it may be cut short") from error


@contextmanager
def rereadable(path: Path, encoding: str) -> Iterator[Source]:
    """A source that can be read twice, which takes a temporary copy if it is a pipe."""
    source = Source.at(path, encoding)
    if path != STANDARD_STREAM and path.is_file():
        yield source
        return
    with source.open() as stream, tempfile.NamedTemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.flush()
        yield replace(source, open=lambda: Path(copy.name).open("rb"))  # noqa: SIM115 (the reader closes it)


def check_length(text: str, where: str) -> None:
    if len(text) > limits.DOCUMENT_CHARACTERS:
        raise BadRecord(
            where,
            f"the text is over the limit of {limits.DOCUMENT_CHARACTERS:,} characters; split it into parts",
        )


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write under a temporary name, and take the real one only when the bytes are on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name[:64]}.{uuid.uuid4().hex[:12]}.part")
    try:
        with temporary.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        temporary.replace(path)
    except OSError as error:
        if error.filename in (None, str(temporary)):
            error.filename = str(path)
        raise
    finally:
        temporary.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as stream:
        stream.write(content)


def is_standard_output(path: Path | None) -> bool:
    return path in (None, STANDARD_STREAM, Path("/dev/stdout"))


@contextmanager
def open_output(path: Path | None) -> Iterator[IO[bytes]]:
    """Standard output, or a file that is compressed as its suffix says."""
    if path is None or is_standard_output(path):
        stream = sys.stdout.buffer
        if isinstance(stream, io.FileIO):
            # Under PYTHONUNBUFFERED, a job that is suspended in a write would lose the rest of it.
            stream = open(stream.fileno(), "wb", closefd=False)  # noqa: SIM115
        yield stream
        stream.flush()
    elif path.exists() and not path.is_file():
        # Renaming over a pipe or /dev/null would destroy it.
        with path.open("wb") as stream:
            yield stream
    elif path.suffix in (".gz", ".zst"):
        with (
            replacing(path.resolve()) as raw,
            os.fdopen(raw.fileno(), "wb", closefd=False) as borrowed,
            xopen(borrowed, "wb", format=path.suffix[1:], threads=0) as stream,
        ):
            yield stream
    else:
        with replacing(path.resolve()) as stream:
            yield stream
