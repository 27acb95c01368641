"""What the host's compiler is, and where it searches. It is asked once, and again if it changes."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from typing import Any, NamedTuple

from asctwin.driver.cache_folder import digest, read_note, stamp, write_note
from asctwin.driver.toolchain import cpu_features

# They change what a compiler runs or finds.
_VARIABLES = (
    *("PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX", "CCC_OVERRIDE_OPTIONS"),
    *("CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "LIBRARY_PATH"),
)
_INCLUDE_DIRS = re.compile(
    r'^#include "\.\.\." search starts here:$(.*)^End of search', re.M | re.S
)
_MISSING_DIR = re.compile(r'^ignoring nonexistent directory "(.*)"$', re.M)
_COMPILER_PROPER = re.compile(r'^ "?(.*?)"? (?:-E|-cc1) ', re.M)


class Compiler(NamedTuple):
    identity: str  # differs between two compilers that may give different code
    is_clang: bool
    include_dirs: list[str]
    library_dirs: list[str]


def ask_compiler(command: Sequence[str], flags: Sequence[str], language: str) -> Compiler:
    settings = [os.environ.get(name) for name in _VARIABLES]
    features = sorted(cpu_features()) if any(flag.endswith("=native") for flag in flags) else []
    key = digest(["compiler", command, flags, language, settings, features])
    answer = read_note(key)
    if not answer or any(stamp(path) != old for path, old in answer["programs"].items()):
        answer = _ask([*command], flags, language)
        if answer["include_dirs"]:
            write_note(key, answer)
    identity = digest([command, answer["programs"], features])
    return Compiler(identity, answer["is_clang"], answer["include_dirs"], answer["library_dirs"])


def files_named_by(flags: Sequence[str]) -> list[str]:
    """Such as a plugin, a profile, a linker script or an object file."""
    parts = (part for flag in flags for part in (flag, *re.split("[=,]|^-T", flag)))
    return sorted({part for part in parts if os.path.isfile(part)})  # noqa: PTH113 (any text)


def _ask(command: list[str], flags: Sequence[str], language: str) -> dict[str, Any]:
    def output(*arguments: str) -> str:
        result = subprocess.run(
            [*command, *flags, *arguments],
            env=os.environ | {"LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        return os.fsdecode(result.stdout + result.stderr)

    verbose = output("-E", "-v", "-x", language, os.devnull)
    listed = [line[1:] for found in _INCLUDE_DIRS.findall(verbose) for line in found.splitlines()]
    libraries = re.findall(r"^libraries: =?(.*)$", output("-print-search-dirs"), re.M)
    # The command may be a wrapper, which stays the same when the compiler behind it changes.
    names = [
        *command,
        *re.findall(r"^COLLECT_GCC=(.*)$", verbose, re.M),
        *_COMPILER_PROPER.findall(verbose),
        *("as", "ld"),
    ]
    return {
        "programs": {path: stamp(path) for path in map(shutil.which, names) if path},
        "is_clang": "clang version" in verbose,
        "include_dirs": [
            folder for folder in listed if folder and not folder.startswith("include <")
        ]
        + _MISSING_DIR.findall(verbose),
        "library_dirs": [folder for line in libraries for folder in line.split(os.pathsep)],
    }
