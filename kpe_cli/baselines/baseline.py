"""The `baseline` stage."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from kpe_cli.baselines.tfidf import TfIdf
from kpe_cli.model.decode import ScoredSpan, rank_phrases
from kpe_cli.record import Document

Ranker = Callable[[Document], Sequence[ScoredSpan]]

METHODS: dict[str, Callable[[Iterable[Document]], Ranker]] = {"tfidf": TfIdf}
"""Each makes a ranker from a collection of documents."""


def baseline(documents: Iterable[Document], name: str, ranker: Ranker, top: int) -> Iterator[Document]:
    for document in documents:
        spans = sorted(ranker(document), key=lambda span: (-span.score, span.start, span.end))
        document.predicted = rank_phrases(document, spans)[:top]
        document.tagger = {"model": name, "cut": f"top={top}"}
        yield document
