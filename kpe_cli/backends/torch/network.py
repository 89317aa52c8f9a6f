"""The BiLSTM-CRF, with its span head."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from kpe_cli.backends.inputs import Inputs
from kpe_cli.backends.settings import Settings
from kpe_cli.backends.torch.batches import Batch
from kpe_cli.backends.torch.bilstm import BiLstm
from kpe_cli.backends.torch.crf import BioCrf
from kpe_cli.backends.torch.span_head import SpanHead, span_loss
from kpe_cli.backends.torch.sparse_linear import sparse_linear
from kpe_cli.decoding.spans import ScoredSpan
from kpe_cli.encoders.spec import EncoderSpec
from kpe_cli.features.spans import SPAN_FEATURES
from kpe_cli.runtime import Runtime

if TYPE_CHECKING:
    from kpe_cli.encoders.tuned import TunedEncoder


class Shape(NamedTuple):
    """What a network's size takes from its training data."""

    width: int
    feature_width: int


class Scores(NamedTuple):
    emissions: Tensor
    """For O, then B and I of each type."""
    spans: Tensor | None
    mask: Tensor


class Target(NamedTuple):
    """What a passage's scores are trained towards."""

    tags: Tensor
    """Numbers, or a teacher's chances."""
    spans: list[ScoredSpan]
    taught: Sequence[bool] = ()
    """For a network of several styles: which of them the spans speak for."""


def tuned_encoder(spec: EncoderSpec | None, settings: Settings, runtime: Runtime) -> "TunedEncoder | None":
    if spec is None:
        return None
    # transformers takes seconds to import, which a model on cached vectors should not pay.
    from kpe_cli.encoders.tuned import TunedEncoder

    return TunedEncoder(spec, settings.fine_tune, runtime, settings.encoder_dropout)


class Network(nn.Module):
    mean: Tensor
    scale: Tensor

    def __init__(self, inputs: Inputs, shape: Shape, encoder: "TunedEncoder | None" = None) -> None:
        super().__init__()
        self.settings, self.shape, self.in_bf16 = inputs.settings, shape, False
        (width, feature_width), settings, types = shape, inputs.settings, len(inputs.types) or 1
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))
        self.word_table = nn.Embedding(len(inputs.vocabulary) + 1, settings.word_table) if settings.word_table else None
        self.encoder = encoder
        width += settings.word_table + (encoder.width if encoder else 0)
        projected = width if settings.square_projection else settings.projection
        self.projection = nn.Linear(width, projected) if projected else nn.Identity()
        self.lstm = BiLstm(projected or width, settings.hidden) if settings.hidden else None
        in_out = settings.labels == "io"
        width = 2 * settings.hidden or projected or width
        self.output = nn.Linear(width, 2 if in_out else 1 + 2 * types)
        # Without a CRF its weights stay zero, and it only keeps decoding to well-formed tags.
        self.crf = BioCrf(types, phrases_may_touch=not in_out).requires_grad_(settings.crf)
        self.span_head = None
        if settings.span_head:
            outputs, of_spans = max(types, len(inputs.styles)), SPAN_FEATURES * settings.span_features
            width += feature_width + of_spans
            self.span_head = SpanHead(width, settings.span_head, outputs, settings.span_units, of_spans)

    def folded(self, words: int) -> BiLstm | None:
        """A square projection and the LSTM as one layer, for scoring, if so many words repay making it."""
        if not (self.lstm and self.settings.square_projection and isinstance(self.projection, nn.Linear)):
            return None
        # It costs as much as projecting one word for each gate's unit.
        return self.lstm.absorbing(self.projection) if words > 2 * 4 * self.settings.hidden else None

    def forward(self, batch: Batch, folded: BiLstm | None = None) -> Scores:
        settings, lstm = self.settings, folded or self.lstm
        inputs = (batch.inputs - self.mean).mul_(self.scale)
        features = inputs[..., self.shape.width - self.shape.feature_width :]
        if self.word_table:
            inputs = torch.cat([self.word_table(batch.words), inputs], dim=2)
        if self.encoder:
            inputs = torch.cat([self.encoder(batch.texts), inputs], dim=2)
        inputs = self._drop(self._drop(inputs, settings.input_dropout, 1), settings.word_dropout, 2)
        with torch.autocast(inputs.device.type, torch.bfloat16) if self.in_bf16 else nullcontext():
            states = inputs if folded else self._drop(self._project(inputs, batch.mask), settings.inner_dropout, 1)
            if lstm and not inputs.is_cuda:
                states = lstm(states, batch.mask)
        if lstm and inputs.is_cuda:
            # Under autocast cuDNN's LSTM may take fp16 for bf16, and nothing here scales the loss for that.
            states = lstm(states.float(), batch.mask)
        states = self._drop(states.float(), settings.dropout, 1)
        emissions = self.output(states)
        if batch.span_features is not None:
            # The features of a span of one word describe that word within longer spans too.
            features = torch.cat([features, batch.span_features[:, :, 0]], dim=2)
        return Scores(
            # "In" serves as both B and I. As phrases may not touch, each in/out sequence is one BIO path.
            emissions[..., [0, 1, 1]] if settings.labels == "io" else emissions,
            self.span_head(torch.cat([states, features], dim=2), batch.span_features) if self.span_head else None,
            batch.mask,
        )

    def loss(self, scores: Scores, targets: Sequence[Target]) -> Tensor:
        """The negative log likelihood of the tags, and of the spans, summed over the batch."""
        emissions, spans, mask = scores
        if spans is not None and targets[0].taught:
            # One tag sequence cannot hold several styles, so only the span head learns.
            taught = spans.new_tensor([target.taught for target in targets])
            return span_loss(spans, [target.spans for target in targets], mask, taught)
        tags = nn.utils.rnn.pad_sequence([target.tags for target in targets], batch_first=True)
        loss = self._tag_loss(emissions, tags.to(mask.device), mask)
        return loss if spans is None else loss + span_loss(spans, [target.spans for target in targets], mask)

    def _tag_loss(self, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        if tags.is_floating_point():
            return self.crf.expected_loss(emissions, tags, mask)
        if self.settings.crf:
            likelihood: Tensor = self.crf(emissions, tags, mask)
            return -likelihood
        if self.settings.labels == "io":
            emissions, tags = emissions[..., :2], tags.clamp(max=1)
        return functional.cross_entropy(emissions[mask], tags[mask], reduction="sum")

    def learnt_weights(self) -> dict[str, Tensor]:
        """All of the state but what an encoder came with and keeps."""
        tuned = {name for name, value in self.named_parameters() if value.requires_grad}
        return {
            name: value for name, value in self.state_dict().items() if name in tuned or not name.startswith("encoder.")
        }

    def load_learnt(self, weights: dict[str, Tensor]) -> None:
        shapes = [{name: value.shape for name, value in one.items()} for one in (weights, self.learnt_weights())]
        if shapes[0] != shapes[1]:
            raise ValueError("the weights are not those of these settings")
        self.load_state_dict(weights, strict=False)

    def _project(self, inputs: Tensor, mask: Tensor) -> Tensor:
        # Picking out channels pays only where multiplying is slow and dropout takes many.
        slow = self.settings.square_projection and inputs.is_cpu and not self.in_bf16
        sparse = self.training and self.settings.input_dropout >= 0.5 and not inputs.requires_grad
        if slow and sparse and isinstance(self.projection, nn.Linear):
            return sparse_linear(self.projection, inputs, mask)
        projected: Tensor = self.projection(inputs)
        return projected

    def _drop(self, values: Tensor, share: float, shared_along: int) -> Tensor:
        """Dropout with one mask along an axis: 1 drops a channel for a whole text, 2 drops a whole word."""
        if not self.training or not share:
            return values
        shape = [1 if axis == shared_along else size for axis, size in enumerate(values.shape)]
        return values * functional.dropout(values.new_ones(shape), share)
