import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kpe_cli.baselines import baseline as stage
from kpe_cli.commands import options
from kpe_cli.corpora.records import sparing, write_chunks
from kpe_cli.errors import KpeError, choose
from kpe_cli.views.predictions import render


def baseline(
    method: Annotated[str, Argument(metavar="METHOD", help=", ".join(stage.METHODS) + ".")],
    files: options.Files = None,
    text: options.Text = None,
    train: Annotated[
        Path | None, Option(help="Records whose train split gives the IDF. If not given, the input itself does.")
    ] = None,
    top: Annotated[int, Option(min=1, help="How many phrases to give.")] = 10,
    output_format: options.PredictionFormat = None,
    encoding: options.Encoding = "utf-8",
    on_error: options.OnError = options.ErrorPolicy.stop,
    out: options.Out = None,
) -> None:
    """Rank keyphrases by a classic method, and add them as `predicted`."""
    make_ranker = choose(stage.METHODS, method, "method")
    documents = options.texts_or_records(text, files, encoding, on_error)
    if train:
        collection = [item for item in options.records([train], encoding, on_error) if item.split in ("train", None)]
        if not collection:
            raise KpeError(f"{train}: no record has split train, or no split")
    else:
        documents = collection = list(documents)
    ranked = stage.baseline(documents, method, make_ranker(collection), top)
    write_chunks(render(sparing(out, ranked), output_format, out is None and sys.stdout.isatty()), out)
