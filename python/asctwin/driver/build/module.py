"""Builds one kernel of a source file into a shared library that describes it."""

import os
from collections.abc import Sequence
from pathlib import Path

from asctwin.driver.arguments import parse_command
from asctwin.driver.build.cache import build_cached
from asctwin.driver.build.stages import Stages
from asctwin.driver.cache_folder import generated_file

# Hidden, so that two builds of one kernel in a process share nothing.
_MODULE_FLAGS = (
    *("-shared", "-fPIC", "-fvisibility=hidden", "-Wl,--no-undefined"),
    "-Wl,--no-as-needed",  # the launcher is looked up through the module
    "-Wl,--disable-new-dtags",  # or a conda Python gets the system's older libstdc++ before torch's
)


def build_module(source: Path, entry: str, words: Sequence[str]) -> Path:
    if not source.is_file():
        raise FileNotFoundError(f"no such file: {source}")
    exporter = generated_file(
        "asctwin_entry.cc",  # the checker leaves a file of this name out of its reports
        f'#include "asctwin/launch/export_kernel.h"\nASCTWIN_EXPORT_KERNEL({entry})\n',
    )
    if os.environ.get("ASCTWIN_DEBUG"):  # `asctwin gdb` sets it
        words = ["-O0", "-g", *words]
    # -include takes any path, which an #include line does not.
    arguments = [*words, *_MODULE_FLAGS, "-include", str(source.absolute()), str(exporter)]
    return build_cached(Stages(parse_command(arguments), keep_messages=True))
