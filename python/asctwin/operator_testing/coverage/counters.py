"""Builds kernels with gcov's counters, and reads those out of the running process.

The counters' descriptions go in a section of their own, in place of being registered at start-up.
That reaches a cube core's build too, and no file is written when the process ends.
"""

import ctypes
import json
import os
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from asctwin.driver.arguments import Source, parse_command
from asctwin.driver.build.options import Options
from asctwin.driver.build.tools import run_tool
from asctwin.kernel import Kernel

_SECTION, _START, _END = "asctwin_gcov", "asctwin_gcov_start", "asctwin_gcov_end"
_TO_DATA = "__gcov_info_to_gcda"
_ON_NAME = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_void_p)
_ON_BYTES = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_uint, ctypes.c_void_p)
_SPECIAL_IN_A_PATTERN = re.compile(r"[^\w/-]")


def can_count(flags: Sequence[str]) -> bool:
    return not Options(parse_command(flags)).compiler(Source(Path("kernel.asc"))).is_clang


def counting_flags(flags: Sequence[str], keeps_every_line: bool) -> list[str]:
    """The user's `flags` come after these."""
    folders = ("/usr/include/", "/usr/lib/", *Options(parse_command(flags)).own_dirs())
    libraries = ";".join(f"^{_SPECIAL_IN_A_PATTERN.sub('.', f)}" for f in dict.fromkeys(folders))
    return [
        *["-O0"] * keeps_every_line,
        *("-fprofile-arcs", "-ftest-coverage", "-fprofile-update=single"),
        f"-fprofile-exclude-files={libraries}",
        f"-fprofile-info-section={_SECTION}",
        f"-Wl,-u,{_TO_DATA},--defsym={_START}=ADDR({_SECTION})",
        f"-Wl,--defsym={_END}=ADDR({_SECTION})+SIZEOF({_SECTION})",
    ]


def arcs_reached(kernel: Kernel) -> int:
    """A number that grows whenever a launch takes a branch that none has taken."""
    files = _data_files(kernel).values()
    return sum(int(np.count_nonzero(np.frombuffer(data, np.uint32))) for data in files)


def line_counts(kernels: Iterable[Kernel], flags: Sequence[str]) -> dict[Path, Counter[int]]:
    """How often each line that has code ran, in all of these builds."""
    counts: dict[Path, Counter[int]] = defaultdict(Counter)
    gcov = _gcov(flags)
    for kernel in kernels:
        for name, data in _data_files(kernel).items():
            with TemporaryDirectory(prefix="asctwin-") as scratch:
                shutil.copy((kernel.path.parent / name).with_suffix(".gcno"), scratch)
                Path(scratch, name).write_bytes(data)
                words = [gcov, "--json-format", "--stdout", f"{scratch}/{name}"]
                outcome = run_tool(words, verbose=False)
            if not outcome.succeeded:
                raise ValueError(f"{gcov} failed:\n{outcome.messages}")
            for file in json.loads(os.fsdecode(outcome.output))["files"]:
                lines = counts[Path(file["file"]).resolve()]
                for line in file["lines"]:
                    lines[line["line_number"]] += max(line["count"], 0)
    return counts


def _gcov(flags: Sequence[str]) -> str:
    """The compiler's own, since the format changes between versions."""
    compiler = Path(Options(parse_command(flags)).toolchain.compiler[0]).resolve()
    own = compiler.with_name(re.sub(r"[gc]\+\+", "gcov", compiler.name))
    return str(own) if own != compiler and own.is_file() else "gcov"


def _data_files(kernel: Kernel) -> dict[str, bytes]:
    """The contents of a .gcda file for each object in the kernel's library."""
    library = ctypes.CDLL(str(kernel.path))
    start, end = (ctypes.addressof(ctypes.c_char.in_dll(library, n)) for n in (_START, _END))
    files: dict[str, bytearray] = {}

    def on_name(name: bytes, _: object) -> None:
        files[Path(os.fsdecode(name)).name] = bytearray()

    def on_bytes(address: int, size: int, _: object) -> None:
        next(reversed(files.values())).extend(ctypes.string_at(address, size))

    for address in range(start, end, ctypes.sizeof(ctypes.c_void_p)):
        info = ctypes.c_void_p.from_address(address)
        library[_TO_DATA](info, _ON_NAME(on_name), _ON_BYTES(on_bytes), None, None)
    return {name: bytes(data) for name, data in files.items()}
