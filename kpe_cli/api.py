"""kpe from Python. It runs the same code as `kpe tag`."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from kpe_cli.errors import UsageError
from kpe_cli.record import Phrase


class Model:
    """Finds keyphrases. Make one with `load`."""

    def __init__(self, names: list[str], device: str, precision: str, threads: int | None, cache: Path | None) -> None:
        # Here, so that importing kpe_cli stays quick for the command line.
        from kpe_cli.files import cache_folder
        from kpe_cli.model.extractor import Relocation
        from kpe_cli.model.tag import choose_extractors
        from kpe_cli.runtime import Runtime

        runtime = Runtime(device, precision, threads)
        self._extractor_for = choose_extractors(names, cache_folder(cache), runtime, Relocation())

    def extract(self, text: str, *, top: int | None = None, threshold: float | None = None) -> list[Phrase]:
        """The text's phrases, best first: down to the model's threshold or to yours, or the best `top`."""
        return next(self.extract_each([text], top=top, threshold=threshold))

    def extract_each(
        self, texts: Iterable[str], *, top: int | None = None, threshold: float | None = None
    ) -> Iterator[list[Phrase]]:
        """As `extract`, for each text in order. Texts are read as needed and run in batches, which is far quicker."""
        from kpe_cli.corpora.records import text_document
        from kpe_cli.model.extractor import Cut
        from kpe_cli.model.tag import tag
        from kpe_cli.shards import in_blocks

        if isinstance(texts, str):
            raise TypeError("extract_each takes many texts; for one, use extract")
        if (top is not None and top < 1) or not 0 <= (threshold or 0) <= 1:
            raise UsageError("top must be at least 1, and threshold from 0 to 1")
        documents = (text_document(number, _checked(text, number), "text") for number, text in enumerate(texts, 1))
        blocks = in_blocks(documents, lambda document: len(document.text))
        return (document.predicted or [] for document in tag(blocks, self._extractor_for, Cut(top, threshold)))


def load(
    *models: str | os.PathLike[str],
    device: str = "auto",
    precision: str = "auto",
    threads: int | None = None,
    cache: str | os.PathLike[str] | None = None,
) -> Model:
    """A built-in model or a model's folder; several are an ensemble. With none, each text goes by its language."""
    names = [model if isinstance(model, str) else str(Path(model).absolute()) for model in models]
    return Model(names, device, precision, threads, None if cache is None else Path(cache))


def _checked(text: object, number: int) -> str:
    if not isinstance(text, str):
        raise TypeError(f"text {number} is a {type(text).__name__}, not a str")
    return text
