"""The training loop. It yields after each epoch; its caller logs and saves."""

import math
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch

from kpe_cli.errors import KpeError
from kpe_cli.model.calibration import fit_decoder
from kpe_cli.model.crf import OUTSIDE, begin_tag
from kpe_cli.model.decode import FLOOR, Decoder
from kpe_cli.model.inputs import Example, Passage, collate
from kpe_cli.model.optimizer import has_annealed_away, make_optimizer, rate_share
from kpe_cli.model.tagger import Tagger
from kpe_cli.record import distinct_spans
from kpe_cli.text.bio import flat_mentions

_BATCHES_SORTED_TOGETHER = 16

Labelled = tuple[Passage, torch.Tensor]


@dataclass
class Epoch:
    epoch: int
    train_loss: float
    dev_loss: float
    dev_f1: float
    seconds: float


class Trainer:
    def __init__(self, tagger: Tagger, train: Sequence[Example], dev: Sequence[Example]) -> None:
        self.tagger, self._dev = tagger, dev
        self.history: list[Epoch] = []
        self._settings, self._network = tagger.inputs.settings, tagger.network
        self._train_passages = self._label(train)
        self._dev_tags = {(id(passage.example), passage.start): tags for passage, tags in self._label(dev)}
        self._best_weights: dict[str, torch.Tensor] = {}
        self._best_decoder = Decoder()
        self._optimizer = make_optimizer(self._network)

    @property
    def best(self) -> Epoch:
        """The epoch with the best dev F1; of equals, the last."""
        return max(reversed(self.history), key=lambda epoch: epoch.dev_f1)

    def epochs(self) -> Iterator[Epoch]:
        """Run the epochs that remain, and leave the tagger as it was after the best."""
        for number in range(len(self.history) + 1, self._settings.epochs + 1):
            if has_annealed_away(self._settings, [epoch.dev_f1 for epoch in self.history]):
                break
            started = time.monotonic()
            train_loss = self._run_epoch(number)
            if not math.isfinite(train_loss):
                raise KpeError(f"training diverged in epoch {number}; lower --learning-rate")
            dev_loss, decoder, dev_f1 = self._try_on_dev()
            figures = (round(value, 5) for value in (train_loss, dev_loss, dev_f1, time.monotonic() - started))
            self.history.append(Epoch(number, *figures))
            if self.best.epoch == number:
                self._best_weights = {name: value.clone() for name, value in self._network.learnt_weights().items()}
                self._best_decoder = decoder
            yield self.history[-1]
        self._network.load_learnt(self._best_weights)
        self.tagger.decoder = self._best_decoder

    def state(self) -> dict[str, Any]:
        return {
            "history": [vars(epoch) for epoch in self.history],
            "weights": self._network.learnt_weights(),
            "optimizer": self._optimizer.state_dict(),
            "best_weights": self._best_weights,
            "best_decoder": vars(self._best_decoder),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.history = [Epoch(**epoch) for epoch in state["history"]]
        self._network.load_learnt(state["weights"])
        self._optimizer.load_state_dict(state["optimizer"])
        self._best_weights, self._best_decoder = state["best_weights"], Decoder(**state["best_decoder"])

    def _label(self, examples: Sequence[Example]) -> list[Labelled]:
        labelled, types = [], self.tagger.types
        for example in examples:
            tags = torch.full((len(example.words),), OUTSIDE)
            for start, end, kind in flat_mentions(example.document.gold or (), example.document.offsets):
                begin = begin_tag(types.index(kind) if kind in types else 0)
                merges = self._settings.labels == "io" and start > 0 and tags[start - 1] != OUTSIDE
                tags[start:end] = begin + 1
                tags[start] = begin + int(merges)
            for passage in self.tagger.inputs.passages(example):
                part = tags[passage.start : passage.end].clone()
                if part[0] != OUTSIDE and part[0] % 2 == 0:
                    part[0] -= 1  # A passage that opens inside a phrase opens with B.
                labelled.append((passage, part))
        return labelled

    def _run_epoch(self, number: int) -> float:
        settings = self._settings
        # Seeding each epoch afresh makes a resumed run the same as an unbroken one.
        shuffler = random.Random(f"{settings.seed} {number}")
        torch.manual_seed(shuffler.getrandbits(63))
        batches = _shuffled_batches(self._train_passages, settings.batch_size, shuffler)
        self._network.train()
        total, dev_scores = 0.0, [epoch.dev_f1 for epoch in self.history]
        for step, batch in enumerate(batches):
            share = rate_share(settings, dev_scores, (step + 0.5) / len(batches))
            for group in self._optimizer.param_groups:
                group["lr"] = group["highest_lr"] * share
            self._optimizer.zero_grad()
            inputs = collate([passage for passage, _ in batch], self._network.mean.device)
            loss = self._loss(self._network(inputs), [tags for _, tags in batch], inputs.mask)
            (loss / len(batch)).backward()
            if settings.clip:
                torch.nn.utils.clip_grad_norm_(self._network.parameters(), settings.clip)
            self._optimizer.step()
            total += loss.item()
        return total / sum(len(tags) for _, tags in self._train_passages)

    def _loss(self, emissions: torch.Tensor, tags: list[torch.Tensor], mask: torch.Tensor) -> torch.Tensor:
        padded = torch.nn.utils.rnn.pad_sequence(tags, batch_first=True)
        return self._network.loss(emissions, padded.to(mask.device), mask)

    def _try_on_dev(self) -> tuple[float, Decoder, float]:
        """The loss a token, the decoder that suits the weights as they are, and its span F1."""
        losses = []

        def add_loss(passages: list[Passage], emissions: torch.Tensor, mask: torch.Tensor) -> None:
            tags = [self._dev_tags[id(passage.example), passage.start] for passage in passages]
            losses.append(self._loss(emissions, tags, mask).item())

        by_path = self._settings.decode == "path"
        probabilities, correct, gold = [], [], 0
        for example, spans in zip(self._dev, self.tagger.spans(self._dev, FLOOR, by_path, add_loss), strict=True):
            document = example.document
            truth = distinct_spans(document.gold)
            gold += len(truth)
            probabilities += [span.score for span in spans]
            correct += [document.character_span((span.start, span.end)) in truth for span in spans]
        decoder = Decoder() if by_path else fit_decoder(probabilities, correct, gold)
        kept = [
            hit
            for value, hit in zip(probabilities, correct, strict=True)
            if decoder.calibrate(value) >= decoder.threshold
        ]
        return sum(losses) / sum(map(len, self._dev_tags.values())), decoder, 2 * sum(kept) / max(1, len(kept) + gold)


def _shuffled_batches(passages: Sequence[Labelled], size: int, shuffler: random.Random) -> list[list[Labelled]]:
    """Random batches whose members are of similar length, to spare padding."""
    shuffled = shuffler.sample(passages, len(passages))
    batches = []
    for start in range(0, len(shuffled), size * _BATCHES_SORTED_TOGETHER):
        run = sorted(shuffled[start : start + size * _BATCHES_SORTED_TOGETHER], key=lambda item: len(item[0]))
        batches += [run[first : first + size] for first in range(0, len(run), size)]
    shuffler.shuffle(batches)
    return batches
