"""Word vectors from a Hugging Face transformer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from kpe_cli.encoders.cache import Vectors
from kpe_cli.encoders.layers import parse_layers
from kpe_cli.encoders.locate import locate
from kpe_cli.encoders.spec import EncoderSpec
from kpe_cli.encoders.subwords import Subwords
from kpe_cli.encoders.windows import windows
from kpe_cli.errors import KpeError
from kpe_cli.runtime import Runtime
from kpe_cli.streams import padded_batches

# On a CPU, a batch whose activations stay in the cache beats a larger one.
_BATCH_SUBWORDS = {"cpu": 1024, "mps": 4096, "cuda": 16384}
_LARGEST_HALF = float(np.finfo(np.float16).max)


@dataclass
class _Text:
    ids: torch.Tensor
    word_of: torch.Tensor
    shares: torch.Tensor
    """Each subword's weight in its word's vector."""


class TransformerEncoder:
    def __init__(self, spec: EncoderSpec, runtime: Runtime) -> None:
        self._spec, self._device = spec, runtime.start()
        self.model, self._subwords = load_transformer(
            spec.model, locate(spec.model), runtime.encoder_dtype(self._device)
        )
        self.model.to(self._device).eval()
        config = self.model.config
        self._groups = parse_layers(spec.layers, config.num_hidden_layers)
        self.width = config.hidden_size * len(self._groups)
        longest = min(spec.window, self._subwords.longest_input, positions(self.model) or spec.window)
        self._window = longest - len(self._subwords.opening) - len(self._subwords.closing)

    @torch.inference_mode()
    def encode(self, documents: Sequence[Sequence[str]], advance: Callable[[int], None]) -> list[Vectors]:
        vectors = [np.zeros((len(words), self.width), np.float16) for words in documents]
        for row, words, shares in self._shares(documents, advance):
            pooled = torch.from_numpy(vectors[row][words]).float() + shares.cpu()
            if not pooled.sum().isfinite():
                raise KpeError(f"the encoder {self._spec.model} gave vectors that are not finite; try --precision fp32")
            vectors[row][words] = pooled.clamp(-_LARGEST_HALF, _LARGEST_HALF).half().numpy()
        return vectors

    def trainable_vectors(self, documents: Sequence[Sequence[str]]) -> list[torch.Tensor]:
        vectors = [torch.zeros(len(words), self.width, device=self._device) for words in documents]
        for row, words, shares in self._shares(documents, lambda _: None):
            vectors[row][words] += shares
        return vectors

    def _shares(
        self, documents: Sequence[Sequence[str]], advance: Callable[[int], None]
    ) -> Iterator[tuple[int, slice, torch.Tensor]]:
        """What each window adds to a document's words. A word that straddles two gets a share from each."""
        texts = [self._prepare(words) for words in documents]
        jobs = [(row, window) for row, text in enumerate(texts) for window in windows(len(text.ids), self._window)]
        for batch in padded_batches(jobs, lambda job: job[1].end - job[1].start, _BATCH_SUBWORDS[self._device.type]):
            outputs = self._run([texts[row].ids[window.start : window.end] for row, window in batch])
            for (row, window), states in zip(batch, outputs, strict=True):
                weighted = states[window.kept_within] * texts[row].shares[window.kept, None].to(self._device)
                words = texts[row].word_of[window.kept]
                first, end = int(words[0]), int(words[-1]) + 1
                pooled = weighted.new_zeros(end - first, self.width)
                yield row, slice(first, end), pooled.index_add(0, (words - first).to(self._device), weighted)
            advance(sum(window.start == 0 for _, window in batch))

    def _prepare(self, words: Sequence[str]) -> _Text:
        pieces = self._subwords.of(words)
        counts = torch.tensor([len(ids) for ids in pieces], dtype=torch.long)
        word_of = torch.repeat_interleave(counts)
        if self._spec.pool == "mean":
            shares = 1 / counts[word_of]
        else:
            ends = counts.cumsum(0)
            shares = torch.zeros(len(word_of))
            shares[ends - counts if self._spec.pool == "first" else ends - 1] = 1
        ids = torch.tensor([piece for ids in pieces for piece in ids], dtype=torch.long)
        return _Text(ids, word_of, shares)

    def _run(self, rows: list[torch.Tensor]) -> torch.Tensor:
        """The chosen layers for each subword, less the opening frame."""
        opening, closing = (
            torch.tensor(ids, dtype=torch.long) for ids in (self._subwords.opening, self._subwords.closing)
        )
        framed = [torch.cat([opening, row, closing]) for row in rows]
        ids = torch.nn.utils.rnn.pad_sequence(framed, batch_first=True, padding_value=self._subwords.padding)
        mask = torch.arange(ids.shape[1]) < torch.tensor([len(row) for row in framed]).unsqueeze(1)
        layers = self.model(
            input_ids=ids.to(self._device), attention_mask=mask.long().to(self._device), output_hidden_states=True
        ).hidden_states
        means = [torch.stack([layers[layer] for layer in group]).float().mean(0) for group in self._groups]
        return torch.cat(means, dim=2)[:, len(opening) :]


def load_transformer(name: str, folder: Path, dtype: torch.dtype, **options: Any) -> tuple[Any, Subwords]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        subwords = Subwords(folder)
        model, report = transformers.AutoModel.from_pretrained(
            folder, local_files_only=True, trust_remote_code=False, dtype=dtype, output_loading_info=True, **options
        )
    except Exception as error:  # Any of several libraries may object to a damaged folder.
        reason = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise KpeError(f"cannot load the encoder {name}: {reason[:300]}") from error
    model = model.get_encoder() if model.config.is_encoder_decoder else model
    # transformers would leave missing weights random. The pooler is never used.
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith(("pooler.", "decoder."))):
        raise KpeError(f"the encoder {name} lacks {len(missing)} of its weights, such as {missing[0]}")
    return model, subwords


def positions(model: Any) -> int | None:
    """The longest input that the model has positions for. RoBERTa's family counts from past the padding id."""
    table = getattr(getattr(model, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    positions = getattr(model.config, "max_position_embeddings", None) or 0
    return positions - (0 if padding is None else padding + 1) if positions > 0 else None
