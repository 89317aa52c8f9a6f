"""Word vectors from a Hugging Face transformer."""

from collections.abc import Callable, Sequence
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
from kpe_cli.encoders.windows import Window, windows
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
    vectors: Vectors


class TransformerEncoder:
    def __init__(self, spec: EncoderSpec, runtime: Runtime) -> None:
        self._spec, self._device = spec, runtime.start()
        self._model, self._subwords = _load(spec.model, locate(spec.model), runtime.encoder_dtype(self._device))
        self._model.to(self._device).eval()
        config = self._model.config
        self._groups = parse_layers(spec.layers, config.num_hidden_layers)
        self._width = config.hidden_size * len(self._groups)
        longest = min(spec.window, self._subwords.longest_input, _positions(self._model) or spec.window)
        self._window = longest - len(self._subwords.opening) - len(self._subwords.closing)

    def encode(self, documents: Sequence[Sequence[str]], advance: Callable[[int], None]) -> list[Vectors]:
        texts = [self._prepare(words) for words in documents]
        jobs = [(text, window) for text in texts for window in windows(len(text.ids), self._window)]
        for batch in padded_batches(jobs, lambda job: job[1].end - job[1].start, _BATCH_SUBWORDS[self._device.type]):
            states = self._run([text.ids[window.start : window.end] for text, window in batch])
            for (text, window), row in zip(batch, states, strict=True):
                self._pool(text, window, row)
            advance(sum(window.start == 0 for _, window in batch))
        return [text.vectors for text in texts]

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
        return _Text(ids, word_of, shares, np.zeros((len(words), self._width), np.float16))

    @torch.inference_mode()
    def _run(self, rows: list[torch.Tensor]) -> torch.Tensor:
        """The chosen layers for each subword, less the opening frame."""
        opening, closing = (
            torch.tensor(ids, dtype=torch.long) for ids in (self._subwords.opening, self._subwords.closing)
        )
        framed = [torch.cat([opening, row, closing]) for row in rows]
        ids = torch.nn.utils.rnn.pad_sequence(framed, batch_first=True, padding_value=self._subwords.padding)
        mask = torch.arange(ids.shape[1]) < torch.tensor([len(row) for row in framed]).unsqueeze(1)
        layers = self._model(
            input_ids=ids.to(self._device), attention_mask=mask.long().to(self._device), output_hidden_states=True
        ).hidden_states
        means = [torch.stack([layers[layer] for layer in group]).float().mean(0) for group in self._groups]
        return torch.cat(means, dim=2)[:, len(opening) :].cpu()

    def _pool(self, text: _Text, window: Window, states: torch.Tensor) -> None:
        kept = slice(window.keep_start, window.keep_end)
        weighted = states[kept.start - window.start : kept.stop - window.start] * text.shares[kept, None]
        words = text.word_of[kept]
        first, end = int(words[0]), int(words[-1]) + 1
        # A word that straddles two windows gets its share from each.
        pooled = torch.from_numpy(text.vectors[first:end]).float().index_add_(0, words - first, weighted)
        if not pooled.sum().isfinite():
            raise KpeError(f"the encoder {self._spec.model} gave vectors that are not finite; try --precision fp32")
        text.vectors[first:end] = pooled.clamp(-_LARGEST_HALF, _LARGEST_HALF).half().numpy()


def _load(name: str, folder: Path, dtype: torch.dtype) -> tuple[Any, Subwords]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        subwords = Subwords(folder)
        model, report = transformers.AutoModel.from_pretrained(
            folder, local_files_only=True, trust_remote_code=False, dtype=dtype, output_loading_info=True
        )
    except Exception as error:  # Any of several libraries may object to a damaged folder.
        reason = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise KpeError(f"cannot load the encoder {name}: {reason[:300]}") from error
    model = model.get_encoder() if model.config.is_encoder_decoder else model
    # transformers would leave missing weights random. The pooler is never used.
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith(("pooler.", "decoder."))):
        raise KpeError(f"the encoder {name} lacks {len(missing)} of its weights, such as {missing[0]}")
    return model, subwords


def _positions(model: Any) -> int | None:
    """The longest input that the model has positions for. RoBERTa's family counts from past the padding id."""
    table = getattr(getattr(model, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    positions = getattr(model.config, "max_position_embeddings", None) or 0
    return positions - (0 if padding is None else padding + 1) if positions > 0 else None
