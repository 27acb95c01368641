"""Stands in for torch_npu, once `asctwin env` has put it on the path.

Importing it gives PyTorch the device "npu". Its tensors are in GM, where an extension's kernels run
under the checker. PyTorch's own operators run on the CPU.
"""

from collections.abc import Callable
from typing import Any

import torch

from . import npu

__version__ = f"{torch.__version__.partition('+')[0]}+asctwin"

_FORMAT_ND = 2

torch.utils.rename_privateuse1_backend("npu")
torch._register_device_module("npu", npu)
torch.utils.generate_methods_for_privateuse1_backend(for_storage=True)


def get_npu_format(tensor: Any) -> int:
    return _FORMAT_ND


def npu_format_cast(tensor: Any, acl_format: int) -> Any:
    if acl_format != _FORMAT_ND:
        raise NotImplementedError(f"asctwin keeps tensors only in ND (2), not format {acl_format}")
    return tensor


def _on_npu(function: Callable[..., Any]) -> Callable[..., Any]:
    from asctwin._arrays import on_cpu

    def call(*arguments: Any, **options: Any) -> Any:
        result = function(*map(on_cpu, arguments), **{n: on_cpu(v) for n, v in options.items()})
        return tuple(part.npu() for part in result) if isinstance(result, tuple) else result.npu()

    return call


def __getattr__(name: str) -> Any:
    """The functions of torch_npu that asctwin.torch has."""
    if name.startswith(("npu_", "float4_", "float8_")) or name == "hifloat8":
        import asctwin.torch

        if found := getattr(asctwin.torch, name, None):
            return _on_npu(found) if callable(found) else found
    raise AttributeError(f"asctwin's stand-in for torch_npu has no {name}")
