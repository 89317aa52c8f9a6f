"""One trained network, and the spans that it finds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import torch

from kpe_cli.encoders.budget import Budget
from kpe_cli.encoders.spec import EncoderSpec
from kpe_cli.model.calibration import Decoder
from kpe_cli.model.crf import OUTSIDE
from kpe_cli.model.decode import ScoredSpan, plausible, pool_mentions
from kpe_cli.model.inputs import Example, Inputs, Passage, collate
from kpe_cli.model.network import Network, Scores
from kpe_cli.model.span_head import likely_spans
from kpe_cli.record import Preparation
from kpe_cli.text.bio import mentions_from_tags

_BATCH_WORDS = {"cpu": 2048, "mps": 8192, "cuda": 65536}

Watcher = Callable[[list[Passage], Scores], None]


@dataclass
class Tagger:
    prepared: Preparation
    encoders: list[EncoderSpec]
    inputs: Inputs
    types: list[str]
    network: Network
    decoder: Decoder = field(default_factory=Decoder)

    def __post_init__(self) -> None:
        device = self.network.mean.device.type
        self._budget = Budget(_BATCH_WORDS[device], side_by_side=device == "cpu" and not self.network.encoder)

    def spans(
        self, examples: Sequence[Example], floor: float, by_path: bool = False, watch: Watcher | None = None
    ) -> list[list[ScoredSpan]]:
        """Each document's spans before calibration: all that reach `floor`, or those of the best tag sequence."""
        found: dict[int, list[ScoredSpan]] = {id(example): [] for example in examples}
        for passage, spans in self._passage_spans(examples, floor, by_path, watch):
            shift = passage.start
            found[id(passage.example)] += (
                [span._replace(start=span.start + shift, end=span.end + shift) for span in spans] if shift else spans
            )
        if by_path:
            return list(found.values())
        return [
            pool_mentions(example.document, plausible(example.document, spans), self.inputs.settings.pooling)
            for example, spans in zip(examples, found.values(), strict=True)
        ]

    @torch.no_grad()
    def _passage_spans(
        self, examples: Sequence[Example], floor: float, by_path: bool, watch: Watcher | None
    ) -> Iterator[tuple[Passage, list[ScoredSpan]]]:
        network = self.network.eval()

        def score(group: list[Passage]) -> Scores:
            scores: Scores = network(collate(group, network.mean.device))
            return scores

        passages = (passage for example in examples for passage in self.inputs.passages(example))
        for group, scores in self._budget.map(score, passages, len):
            if watch:
                watch(group, scores)
            emissions, logits, mask = scores
            if by_path or logits is None:
                spans = network.crf.span_probabilities(emissions, mask, floor)
            else:
                spans = likely_spans(logits, mask, floor)
            if by_path:
                spans = list(map(_on_path, spans, network.crf.best_paths(emissions, mask)))
            yield from zip(group, spans, strict=True)


def _on_path(spans: list[ScoredSpan], path: list[int]) -> list[ScoredSpan]:
    """The phrases of one tag sequence, with their probabilities."""
    probabilities = {(span.start, span.end): span.score for span in spans}
    tags = ("O" if tag == OUTSIDE else "IB"[tag % 2] for tag in path)
    return [
        ScoredSpan(start, end, probabilities.get((start, end), 0.0), (path[start] - 1) // 2)
        for start, end, _ in mentions_from_tags(tags)
    ]
