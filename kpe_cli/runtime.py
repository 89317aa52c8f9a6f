"""Where and how a network runs. torch is imported only when one does."""

import ctypes
import os
import platform
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kpe_cli.errors import KpeError, UsageError, choose

if TYPE_CHECKING:
    import torch

_FLOAT_TYPES = {"auto": "", "fp32": "float32", "bf16": "bfloat16", "fp16": "float16", "int8": ""}
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
# A batch has four linear shapes, and two of attention for each of its few lengths.
_KERNELS_A_THREAD = 16


def cores_given() -> int:
    """The cores that this job may use, which on a cluster are fewer than the node's."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    stated = (os.environ.get(name, "") for name in ("SLURM_CPUS_PER_TASK", "OMP_NUM_THREADS"))
    return min([cores, *(int(value) for value in stated if value.isdecimal() and int(value))])


def _keep_freed_memory() -> None:
    """glibc hands each large tensor back to the system, and the next batch then pays a fault for every page."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 2**26)
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 2**28)


def _keep_few_kernels(threads: int) -> None:
    """oneDNN, and torch in each thread, keep a kernel for each of the last 1,024 shapes, which seldom come again."""
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", str(_KERNELS_A_THREAD * threads))
    os.environ.setdefault("LRU_CACHE_CAPACITY", str(_KERNELS_A_THREAD))


@dataclass(frozen=True)
class Runtime:
    device: str = "auto"
    precision: str = "auto"
    threads: int | None = None

    def __post_init__(self) -> None:
        choose(_FLOAT_TYPES, self.precision, "precision")
        if self.threads is not None and self.threads < 1:
            raise UsageError("threads must be at least 1")
        if not re.fullmatch(r"auto|cpu|mps|cuda(:\d+)?", self.device):
            raise UsageError(f"unknown device {self.device!r}; choose from auto, cpu, cuda, cuda:N, mps")

    def start(self) -> "torch.device":
        """Set torch's thread count, and return the device to use."""
        import torch

        torch.set_num_threads(self.threads or cores_given())
        _keep_freed_memory()
        _keep_few_kernels(torch.get_num_threads())
        gpus = torch.cuda.device_count() if torch.cuda.is_available() else 0
        available = {"cuda": gpus, "mps": int(torch.backends.mps.is_available()), "cpu": 1}
        if self.device == "auto":
            return torch.device(next(name for name, count in available.items() if count))
        device = torch.device(self.device)
        if (device.index or 0) >= available[device.type]:
            raise KpeError(f"torch {torch.__version__} finds no {self.device} device here; use --device cpu")
        return device

    def encoder_dtype(self, device: "torch.device") -> "torch.dtype":
        """bf16 only where the hardware has it: emulated, it is several times slower than fp32."""
        import torch

        if _FLOAT_TYPES[self.precision]:
            dtype: torch.dtype = getattr(torch, _FLOAT_TYPES[self.precision])
            return dtype
        if device.type == "cuda":
            native = torch.cuda.get_device_capability(device)[0] >= 8
        else:
            native = device.type == "cpu" and (
                torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
            )
        return torch.bfloat16 if native else torch.float32

    def uses_int8(self, trained_on_int8: bool) -> bool:
        """Left to itself, kpe rounds that coarsely only for a model that learnt from such vectors."""
        from kpe_cli.encoders.linear import int8_is_quick

        if self.precision == "auto" and trained_on_int8:
            return self.start().type == "cpu" and int8_is_quick()
        return self.precision == "int8"
