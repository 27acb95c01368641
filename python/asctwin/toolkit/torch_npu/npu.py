"""torch.npu, for one device with one stream."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import torch

from ._backend import load_backend

_library = load_backend()
_library.asctwin_torch_stream.restype = ctypes.c_void_p
_library.aclGetRecentErrMsg.restype = _library.aclrtGetSocName.restype = ctypes.c_char_p

# Setting this permits other formats than ND, and the stand-in never chooses one.
config = SimpleNamespace(allow_internal_format=False)


def is_available() -> bool:
    return True


is_initialized = is_bf16_supported = is_available


def device_count() -> int:
    return 1


def current_device() -> int:
    return 0


def set_device(device: Any) -> None:
    chosen = torch.device("npu", device) if isinstance(device, int) else torch.device(device)
    if chosen.type != "npu" or chosen.index not in (None, 0):
        raise ValueError(f"asctwin has only the device npu:0, not {chosen}")


@contextmanager
def device(chosen: Any) -> Iterator[None]:
    set_device(chosen)
    yield


def get_device_name(device: Any = 0) -> str:
    set_device(device)
    return os.fsdecode(_library.aclrtGetSocName())


def synchronize(device: Any = None) -> None:
    """Raises RuntimeError with the findings, if a kernel has failed since the last wait."""
    set_device(device or 0)
    if _library.aclrtSynchronizeStream(ctypes.c_void_p(_library.asctwin_torch_stream())):
        raise RuntimeError(os.fsdecode(_library.aclGetRecentErrMsg()))


def current_stream(device: Any = None) -> SimpleNamespace:
    set_device(device or 0)
    return SimpleNamespace(npu_stream=_library.asctwin_torch_stream(), synchronize=synchronize)


default_stream = current_stream


def empty_cache() -> None:
    _library.asctwin_torch_empty_cache()


def manual_seed_all(seed: int) -> None:
    """Random numbers on the device come from the CPU's generator."""
    torch.default_generator.manual_seed(seed)


manual_seed = manual_seed_all


def reset_peak_memory_stats(device: Any = None) -> None:
    """No effect: there are no such figures to read."""


def set_compile_mode(jit_compile: bool = False) -> None:
    """No effect: it chooses how the vendor's own operators are built."""


def _is_in_bad_fork() -> bool:
    return False
