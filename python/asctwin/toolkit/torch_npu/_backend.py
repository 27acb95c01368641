"""Builds backend.cc against the PyTorch that is installed, the first time, and loads it."""

import ctypes
import fcntl
import sys
from pathlib import Path

import torch

from asctwin.driver.build.tools import run_tool
from asctwin.driver.cache_folder import digest
from asctwin.driver.toolchain import find_toolchain
from asctwin.files.atomic import scratch_beside, write_if_changed

# Not resolved: in the toolkit's home this is a real folder, whose lib/ extensions link against.
_PACKAGE = Path(__file__).parent
_LIBRARY = _PACKAGE / "lib/libtorch_npu.so"


def load_backend() -> ctypes.CDLL:
    if not _LIBRARY.parent.is_dir():
        raise ImportError('the stand-in for torch_npu needs eval "$(asctwin env)" first')
    sources = [_PACKAGE / "backend.cc", Path(__file__)]
    sources += sorted(_PACKAGE.glob("include/torch_npu/asctwin/*.h"))
    inputs = [torch.__file__, str(torch.__version__), [path.read_bytes() for path in sources]]
    record, key = _LIBRARY.with_suffix(".key"), digest(inputs).encode()
    with _LIBRARY.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (_LIBRARY.exists() and record.exists() and record.read_bytes() == key):
            _build(sources[0])
            write_if_changed(record, key)
        return ctypes.CDLL(str(_LIBRARY), ctypes.RTLD_GLOBAL)


def _build(source: Path) -> None:
    from torch.utils.cpp_extension import include_paths, library_paths

    print("asctwin: building PyTorch's npu device, once for this PyTorch", file=sys.stderr)
    toolchain = find_toolchain(None)
    headers = [*toolchain.include_dirs, _PACKAGE / "include", *include_paths()]
    libraries = [str(toolchain.library.parent), *library_paths()]
    with scratch_beside(_LIBRARY) as scratch:
        words = [
            *toolchain.compiler,
            *("-std=gnu++20", "-O0", "-w", "-shared", "-fPIC", str(source)),
            f"-D_GLIBCXX_USE_CXX11_ABI={torch.compiled_with_cxx11_abi():d}",
            *(word for folder in headers for word in ("-isystem", str(folder))),
            *(w for path in libraries for w in (f"-L{path}", "-Xlinker", f"-rpath={path}")),
            *("-lasctwin", "-lc10", "-ltorch_cpu", f"-Wl,-soname,{_LIBRARY.name}"),
            # As with torch_npu, a pybind11 extension finds its casts of tensors through this.
            *("-Wl,--no-as-needed", "-ltorch_python"),
            *("-o", str(scratch / _LIBRARY.name)),
        ]
        outcome = run_tool(words, verbose=False)
        if not outcome.succeeded:
            raise ImportError(f"cannot build PyTorch's npu device:\n{outcome.messages}")
        (scratch / _LIBRARY.name).replace(_LIBRARY)
