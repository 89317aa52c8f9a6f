"""Streams of kpe's own records, as every stage after `convert` reads and writes them."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from kpe_cli.corpora.schema import Json, dump_line, from_json, load_object, to_json
from kpe_cli.errors import BadRecord, KpeError
from kpe_cli.files import STANDARD_STREAM, UNDECODED_BYTE, Source, check_length, is_standard_output, open_output
from kpe_cli.record import Document
from kpe_cli.streams import peek
from kpe_cli.text.language import detect_language
from kpe_cli.text.prepare import set_tags, tokenize

log = logging.getLogger(__name__)
T = TypeVar("T")

# A stage that fails ends its output with this, so that the next does not take a part for the whole and
# replace a good file or model. To any other reader of JSON it is only white space.
_FAILURE_MARK = "\t \t \t \t"


def parse_each(parsers: Iterable[Callable[[], T]], skip_bad: bool = False) -> Iterator[T]:
    """Run each record's parser. Readers yield parsers, not records, so that a bad one can be passed over."""
    skipped = 0
    for parse in parsers:
        try:
            parsed = parse()
        except BadRecord as error:
            if not skip_bad:
                raise
            log.warning("skipped %s", error)
            skipped += 1
        else:
            yield parsed
    if skipped:
        log.warning("skipped %d bad record%s", skipped, "s" * (skipped != 1))


def json_lines(source: Source, parse: Callable[[Json, str, str], T]) -> Iterator[Callable[[], T]]:
    """A parser for each line. `parse` gets the object, its place, and its line number as a fallback id."""

    def parse_line(line: str, where: str) -> T:
        return parse(load_object(source.check_decoded(line, where), where), where, where.rpartition(":")[2])

    for where, line in source.lines("\n"):
        if line.startswith(_FAILURE_MARK):
            raise KpeError(f"{where}: the input is incomplete, because the stage that wrote it failed")
        if not line.isspace():
            yield partial(parse_line, line, where)


def plain_document(identifier: str, text: str, where: str) -> Document:
    """A document that has no tokens yet."""
    check_length(text, where)
    if UNDECODED_BYTE.search(identifier):
        raise BadRecord(ascii(where), "the file's name is not UTF-8, so it cannot be an id; rename it")
    return Document(identifier, text, lang=detect_language(text), source=where)


def complete(document: Document) -> Document:
    """Add the tokens and tags that a bare record lacks."""
    if not document.tokens and document.prepared.profile == "default" and not document.vectors:
        features = document.features
        tokenize(document, document.prepared.tokenizer)
        document.features = None if document.tokens else features
    if document.tags is None:
        set_tags(document)
    return document


def read_records(
    paths: Sequence[Path], encoding: str = "utf-8", skip_bad: bool = False, text_files: bool = False
) -> Iterator[Document]:
    """With `text_files`, a `.txt` file is one document."""

    def read_text(source: Source) -> Document:
        return plain_document(source.path.stem, source.text(), source.name)

    def parsers() -> Iterator[Callable[[], Document]]:
        for path in paths or [STANDARD_STREAM]:
            source = Source.at(path, encoding)
            if text_files and source.suffix == ".txt":
                yield partial(read_text, source)
            else:
                yield from json_lines(source, from_json)

    return map(complete, parse_each(parsers(), skip_bad))


def record_line(document: Document) -> bytes:
    return dump_line(to_json(document))


def write_chunks(chunks: Iterable[bytes], path: Path | None) -> None:
    is_piped, chunk = is_standard_output(path), b""
    with open_output(path) as stream:
        try:
            for chunk in chunks:
                stream.write(chunk)
                if is_piped:
                    stream.flush()  # The next stage may be waiting.
        except BaseException:
            if is_piped and chunk.startswith(b'{"kpe"') and not stream.isatty():
                with suppress(OSError):
                    stream.write(_FAILURE_MARK.encode())
                    stream.flush()
            raise


def sparing(path: Path | None, documents: Iterable[Document]) -> Iterator[Document]:
    """The documents; but none at all, which is what a failed stage sends, may not replace a file."""
    first, documents = peek(documents)
    if first is None and path and not is_standard_output(path) and path.is_file() and path.stat().st_size:
        raise KpeError(f"the input has no records, so {path} is left as it was; delete it if that is meant")
    yield from documents


def write_records(documents: Iterable[Document], path: Path | None) -> None:
    write_chunks(map(record_line, sparing(path, documents)), path)
