import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Annotated

from typer import Option

from kpe_cli.commands import options
from kpe_cli.corpora.records import sparing, write_chunks
from kpe_cli.errors import UsageError
from kpe_cli.files import cache_folder
from kpe_cli.model.builtin import BUILT_IN
from kpe_cli.record import Document
from kpe_cli.views.predictions import render
from kpe_cli.views.progress import progress


def tag(
    files: options.Files = None,
    text: options.Text = None,
    model: Annotated[
        list[str] | None, Option(help=f"A model's folder, or {' or '.join(BUILT_IN)}. If not given, by language.")
    ] = None,
    top: Annotated[int | None, Option(min=1, help="Give the best K phrases, whatever the threshold.")] = None,
    threshold: Annotated[float | None, Option(min=0, max=1, help="Stop here, not at the model's threshold.")] = None,
    output_format: options.PredictionFormat = None,
    encoder: Annotated[list[str] | None, Option(help="Where the model's encoder is now, if it has moved.")] = None,
    tokenizer: Annotated[str | None, Option(help="stanza:FOLDER, if the model's tokenizer has moved.")] = None,
    pos_tagger: Annotated[str | None, Option(help="TOOL:FOLDER, if the model's POS tagger has moved.")] = None,
    cache: options.Cache = None,
    device: options.Device = "auto",
    precision: options.Precision = "auto",
    threads: options.Threads = None,
    encoding: options.Encoding = "utf-8",
    on_error: options.OnError = options.ErrorPolicy.stop,
    out: options.Out = None,
) -> None:
    """Find keyphrases in raw text or in records, and add them as `predicted`."""
    if model and len(model) > 1:
        raise UsageError("give --model once; this version has no ensembles")
    runtime = options.use_runtime(device, threads, precision)
    documents = sparing(out, options.texts_or_records(text, files, encoding, on_error))

    from kpe_cli.model import tag as stage

    def extractor(name: str) -> stage.Extractor:
        moved = stage.Relocation(encoder or (), tokenizer, pos_tagger)
        return stage.Extractor(name, cache_folder(cache), runtime, moved)

    on_terminal = out is None and sys.stdout.isatty()
    with progress("tagged", quiet=on_terminal) as advance:
        tagged = _counted(stage.tag(documents, extractor, model[0] if model else None, top, threshold), advance)
        write_chunks(render(tagged, output_format, on_terminal), out)


def _counted(documents: Iterable[Document], advance: Callable[[int], None]) -> Iterator[Document]:
    for document in documents:
        advance(1)
        yield document
