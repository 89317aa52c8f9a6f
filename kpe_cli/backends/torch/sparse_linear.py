"""A linear layer for training on a CPU, which spends nothing on padding or on the channels that dropout took."""

from typing import Any

import torch
from torch import Tensor, nn


def sparse_linear(layer: nn.Linear, inputs: Tensor, mask: Tensor) -> Tensor:
    """`layer(inputs)` wherever the mask is set. No gradient reaches the inputs."""
    product: Tensor = _Product.apply(layer.weight, inputs, mask)  # type: ignore[no-untyped-call]
    return product + layer.bias


class _Product(torch.autograd.Function):
    """By hand, as autograd would give each text a gradient as large as the weights, and lose the gain."""

    @staticmethod
    def forward(ctx: Any, weight: Tensor, inputs: Tensor, mask: Tensor) -> Tensor:
        outputs = inputs.new_zeros(*mask.shape, len(weight))
        ctx.shape, ctx.texts = weight.shape, []
        for text, output, length in zip(inputs, outputs, mask.sum(1), strict=True):
            channels = text[:length].any(0).nonzero().flatten()
            values, columns = text[:length, channels], channels.expand(len(weight), -1)
            torch.mm(values, weight.gather(1, columns).T, out=output[:length])
            ctx.texts.append((values, columns))
        return outputs

    @staticmethod
    def backward(ctx: Any, gradients: Tensor) -> tuple[Tensor, None, None]:
        of_weight = gradients.new_zeros(ctx.shape)
        for gradient, (values, columns) in zip(gradients, ctx.texts, strict=True):
            of_weight.scatter_add_(1, columns, gradient[: len(values)].T @ values)
        return of_weight, None, None
