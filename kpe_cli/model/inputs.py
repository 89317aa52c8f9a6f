"""From documents and their vectors to the batches that the network reads."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray

from kpe_cli.encoders.cache import Vectors
from kpe_cli.encoders.spec import encoder_words
from kpe_cli.features.columns import FeatureColumns, Floats
from kpe_cli.model.network import UNKNOWN_WORD, Batch
from kpe_cli.model.recipes import Settings
from kpe_cli.record import Document

# The LSTM reads a long text in passages, which bounds memory. Its features still describe the whole text.
PASSAGE_WORDS = 512


@dataclass
class Example:
    document: Document
    vectors: Callable[[], list[Vectors]]
    """Fetched for each batch, so that a training set need not fit in memory."""
    columns: Floats
    words: torch.Tensor
    forms: list[str]

    def parts(self) -> list[NDArray[np.floating]]:
        """The network's input, side by side."""
        return [*self.vectors(), self.columns]


@dataclass
class Passage:
    example: Example
    start: int
    end: int

    def __len__(self) -> int:
        return self.end - self.start


@dataclass
class Inputs:
    """How a model reads a document."""

    settings: Settings
    features: FeatureColumns
    vocabulary: list[str] = field(default_factory=list)

    @cached_property
    def _word_numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.vocabulary, UNKNOWN_WORD + 1)}

    def example(self, document: Document, vectors: Callable[[], list[Vectors]], fitted_on: bool = False) -> Example:
        columns = self.features.of(document, fitted_on)
        parts = vectors()
        if self.settings.centrality:
            columns = np.column_stack([columns, *map(_centrality, parts)])
        forms = encoder_words(document)
        words = [self._word_numbers.get(form.lower(), UNKNOWN_WORD) for form in forms]
        return Example(document, vectors, columns, torch.tensor(words, dtype=torch.long), forms)

    def passages(self, example: Example) -> list[Passage]:
        """Runs of whole sentences, where the sentences are short enough."""
        sentences = example.document.sentences
        length = min(len(example.words), self.settings.max_words or len(example.words))
        passages, start = [], 0
        while start < length:
            remaining = -(-(length - start) // PASSAGE_WORDS)
            end = start + (length - start) // remaining
            if remaining > 1 and (boundary := sentences[bisect_right(sentences, end) - 1]) > start:
                end = boundary
            passages.append(Passage(example, start, end))
            start = end
        return passages


def collate(passages: Sequence[Passage], device: torch.device) -> Batch:
    parts = [passage.example.parts() for passage in passages]
    lengths = torch.tensor([len(passage) for passage in passages])
    shape = len(passages), int(lengths.max()), sum(part.shape[1] for part in parts[0])
    # From pinned memory the copy to a GPU does not wait for the batch before.
    inputs = torch.zeros(shape, pin_memory=device.type == "cuda")
    for row, passage in enumerate(passages):
        column = 0
        for part in parts[row]:
            # torch converts half precision far faster than NumPy, but wants memory that it may write to.
            rows = torch.from_numpy(part[passage.start : passage.end].copy())
            inputs[row, : len(passage), column : column + part.shape[1]] = rows
            column += part.shape[1]
    words = torch.nn.utils.rnn.pad_sequence(
        [passage.example.words[passage.start : passage.end] for passage in passages], batch_first=True
    )
    mask = torch.arange(inputs.shape[1]) < lengths.unsqueeze(1)
    texts = [passage.example.forms[passage.start : passage.end] for passage in passages]
    inputs, words, mask = (values.to(device, non_blocking=device.type == "cuda") for values in (inputs, words, mask))
    return Batch(inputs, words, texts, mask)


def _centrality(vectors: Vectors) -> Floats:
    """Each word's cosine to the document's mean vector."""
    starts = range(0, len(vectors), PASSAGE_WORDS)

    def block(start: int) -> torch.Tensor:
        return torch.from_numpy(vectors[start : start + PASSAGE_WORDS].copy()).float()

    centre = torch.zeros(vectors.shape[1])
    for start in starts:
        centre += block(start).sum(0)
    cosines = np.empty(len(vectors), np.float32)
    for start in starts:
        cosines[start : start + PASSAGE_WORDS] = torch.cosine_similarity(block(start), centre[None]).numpy()
    return cosines
