"""A frozen linear layer, by the quickest kernel that the CPU has for its precision."""

import platform
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

Linear = Callable[[Tensor], Tensor]

# One short of int8's range, so that rounding in bf16 cannot overflow it.
_LARGEST_STEP = 126
_USUAL_ROWS = 1024


def frozen_linear(weight: Tensor, bias: Tensor, dtype: torch.dtype, int8: bool, then_gelu: bool = False) -> Linear:
    bias = bias.to(dtype)
    if not int8 and _onednn_takes(dtype):
        # torch's own choice for fp32 is MKL, which on AMD's CPUs is far slower.
        packed = torch.ops.mkldnn._reorder_linear_weight(weight.to(dtype), _USUAL_ROWS)
        then, algorithm = ("gelu", "none") if then_gelu else ("none", "")
        return lambda inputs: torch.ops.mkldnn._linear_pointwise(inputs, packed, bias, then, [], algorithm)
    linear = (
        _quantized(weight.float(), bias) if int8 else partial(functional.linear, weight=weight.to(dtype), bias=bias)
    )
    return (lambda inputs: functional.gelu(linear(inputs))) if then_gelu else linear


def _onednn_takes(dtype: torch.dtype) -> bool:
    if not torch.backends.mkldnn.is_available() or platform.machine() not in ("x86_64", "AMD64"):
        return False
    return dtype == torch.float32 or (dtype == torch.bfloat16 and torch.ops.mkldnn._is_mkldnn_bf16_supported())


def _quantized(weight: Tensor, bias: Tensor) -> Linear:
    """Each token has a scale of its own. With one for the batch, a few huge values would flatten all the rest."""
    steps, scales = _quantize(weight)
    steps, scales = steps.T.contiguous(), scales.T.to(bias.dtype)

    def linear(inputs: Tensor) -> Tensor:
        input_steps, input_scales = _quantize(inputs)
        outputs = torch._int_mm(input_steps, steps).to(bias.dtype).mul_(input_scales)
        return torch.addcmul(bias, outputs, scales, out=outputs)

    return linear


def _quantize(rows: Tensor) -> tuple[Tensor, Tensor]:
    scales = (rows.abs().amax(1, keepdim=True) / _LARGEST_STEP).clamp_(min=torch.finfo(rows.dtype).tiny)
    return (rows / scales).round_().to(torch.int8), scales
