"""The `tag` stage."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from kpe_cli.model.builtin import built_in_for
from kpe_cli.model.extractor import Cut, Extractor, Relocation
from kpe_cli.record import Document
from kpe_cli.runtime import Runtime

log = logging.getLogger(__name__)


def choose_extractors(
    models: Sequence[str], cache_root: Path, runtime: Runtime, moved: Relocation
) -> Callable[[Document], Extractor]:
    """Named models are loaded at once. With none, each document goes to the built-in model of its language."""
    if models:
        extractor = Extractor(models, cache_root, runtime, moved)
        return lambda _: extractor
    built_in = cache(lambda name: Extractor([name], cache_root, runtime, moved))
    return lambda document: built_in(built_in_for(document))


def fit_on(dev: Sequence[Document], extractor_for: Callable[[Document], Extractor]) -> None:
    for extractor, group in _grouped(dev, extractor_for).items():
        f1 = extractor.fit(group)
        threshold = extractor.model.decoder.threshold
        log.info("%s: threshold %s, with F1 %.4f on %d dev documents", extractor.name, threshold, f1, len(group))


def tag(
    blocks: Iterable[list[Document]], extractor_for: Callable[[Document], Extractor], cut: Cut, soft: bool = False
) -> Iterator[Document]:
    """The documents of a block are batched together, so far as they go to one model."""
    for block in blocks:
        for extractor, group in _grouped(block, extractor_for).items():
            extractor.tag(group, cut, soft)
        yield from block


def _grouped(
    documents: Iterable[Document], extractor_for: Callable[[Document], Extractor]
) -> dict[Extractor, list[Document]]:
    groups: dict[Extractor, list[Document]] = {}
    for document in documents:
        groups.setdefault(extractor_for(document), []).append(document)
    return groups
