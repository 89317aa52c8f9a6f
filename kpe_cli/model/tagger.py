"""A trained model, and how it turns examples into phrases."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import torch

from kpe_cli.encoders.spec import EncoderSpec
from kpe_cli.model.crf import OUTSIDE
from kpe_cli.model.decode import (
    FLOOR,
    TOP_FLOOR,
    Decoder,
    ScoredSpan,
    likeliest_first,
    plausible,
    pool_mentions,
    rank_phrases,
)
from kpe_cli.model.inputs import Example, Inputs, Passage, collate
from kpe_cli.model.network import Network
from kpe_cli.record import Phrase, Preparation
from kpe_cli.streams import padded_batches
from kpe_cli.text.bio import mentions_from_tags

_BATCH_WORDS = 8192

Watcher = Callable[[list[Passage], torch.Tensor, torch.Tensor], None]
"""Shown each batch's passages, emissions and mask."""


@dataclass
class Tagger:
    prepared: Preparation
    encoders: list[EncoderSpec]
    inputs: Inputs
    types: list[str]
    network: Network
    decoder: Decoder = field(default_factory=Decoder)

    def phrases(
        self, examples: Sequence[Example], top: int | None = None, threshold: float | None = None
    ) -> list[list[Phrase]]:
        """Each document's ranked phrases: the best `top`, or else all down to the threshold."""
        by_path = self.inputs.settings.decode == "path" and top is None and threshold is None
        if threshold is None:
            threshold = 0 if top else self.decoder.threshold
        floor = FLOOR if threshold > FLOOR or by_path else TOP_FLOOR
        ranked = []
        for example, spans in zip(examples, self.spans(examples, floor, by_path), strict=True):
            calibrated = (span._replace(score=self.decoder.calibrate(span.score)) for span in spans)
            kept = [span for span in calibrated if span.score >= threshold]
            ranked.append(rank_phrases(example.document, kept, self.types)[:top])
        return ranked

    def spans(
        self, examples: Sequence[Example], floor: float, by_path: bool, watch: Watcher | None = None
    ) -> list[list[ScoredSpan]]:
        """Each document's spans without overlap, best first, before calibration."""
        found: dict[int, list[ScoredSpan]] = {id(example): [] for example in examples}
        for passage, spans in self._passage_spans(examples, floor, by_path, watch):
            found[id(passage.example)] += (
                span._replace(start=span.start + passage.start, end=span.end + passage.start) for span in spans
            )
        chosen = []
        for example in examples:
            document, spans = example.document, found[id(example)]
            if not by_path:
                spans = pool_mentions(document, plausible(document, spans), self.inputs.settings.pooling)
            chosen.append(likeliest_first(spans, len(document.tokens)))
        return chosen

    @torch.no_grad()
    def _passage_spans(
        self, examples: Sequence[Example], floor: float, by_path: bool, watch: Watcher | None
    ) -> Iterator[tuple[Passage, list[ScoredSpan]]]:
        network = self.network.eval()
        passages = (passage for example in examples for passage in self.inputs.passages(example))
        for group in padded_batches(passages, len, _BATCH_WORDS):
            batch = collate(group, network.mean.device)
            emissions = network(batch)
            if watch:
                watch(group, emissions, batch.mask)
            spans = network.crf.span_probabilities(emissions, batch.mask, floor)
            if by_path:
                spans = list(map(_on_path, spans, network.crf.best_paths(emissions, batch.mask)))
            yield from zip(group, spans, strict=True)


def _on_path(spans: list[ScoredSpan], path: list[int]) -> list[ScoredSpan]:
    """The phrases of one tag sequence, with their probabilities."""
    probabilities = {(span.start, span.end): span.score for span in spans}
    tags = ("O" if tag == OUTSIDE else "IB"[tag % 2] for tag in path)
    return [
        ScoredSpan(start, end, probabilities.get((start, end), 0.0), (path[start] - 1) // 2)
        for start, end, _ in mentions_from_tags(tags)
    ]
