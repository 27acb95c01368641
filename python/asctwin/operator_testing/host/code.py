"""Builds an operator's host code, and asks it for the definition, output shapes and tiling."""

import signal
import subprocess
import sys
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TextIO

from asctwin.arch import Card
from asctwin.driver.arguments import parse_command
from asctwin.driver.build.cache import build_cached
from asctwin.driver.build.stages import Stages
from asctwin.driver.children import child_process
from asctwin.driver.toolchain import find_toolchain
from asctwin.operator_testing.definition import Definition
from asctwin.operator_testing.host.replies import (
    InferredOutput,
    Tiling,
    read_definition,
    read_inferred_outputs,
    read_tiling,
)
from asctwin.operator_testing.host.request import encode_choice
from asctwin.operator_testing.layout import FolderLayout

# Tiling takes microseconds, so only its build time matters.
_FLAGS = ("--host", "-O0", "-g0", "-w", "-fmax-errors=5", "-shared", "-fPIC")
# ops-nn's own build sets the macro. It then looks for the toolkit's closed tiling at run time.
_PREFIX = ("-include", "asctwin/op_host/prefix.h", "-DNN_ENABLE_DLOPEN_LEGACY")
_DEFAULT_TIMEOUT_SECONDS = 60
_LONGEST_TIMEOUT_SECONDS = 1e6  # that poll() can wait


class TilingError(ValueError):
    """The operator's host code refused a call, or crashed. The message has what it logged."""


class RefusalError(TilingError):
    """It ended in good order, with a message."""


class HostCode:
    def __init__(
        self, layout: FolderLayout, card: Card, flags: Sequence[str], timeout: float | None
    ) -> None:
        self._layout = layout
        self._card = card
        self._timeout = min(timeout or _DEFAULT_TIMEOUT_SECONDS, _LONGEST_TIMEOUT_SECONDS)
        # The rest, such as the compiler and the optimization level, are meant for the kernel.
        self._flags = [*parse_command(flags).preprocessor_flags]
        self._flags += ["--verbose"] if "--verbose" in flags else []

    @cached_property
    def definition(self) -> Definition:
        request = encode_choice(self._card, self._layout.op_type)
        reply = ask_host("describe", self._tiling_libraries, request)
        return read_definition(reply)

    def infer(self, request: bytes, log: TextIO | None) -> list[InferredOutput]:
        libraries = [*self._tiling_libraries, *self._inference_libraries]
        return read_inferred_outputs(ask_host("infer", libraries, request, self._timeout, log))

    def tile(self, request: bytes, log: TextIO | None) -> Tiling:
        return read_tiling(ask_host("tile", self._tiling_libraries, request, self._timeout, log))

    @cached_property
    def _tiling_libraries(self) -> list[Path]:
        """Each comes after those that it uses."""
        layout = self._layout
        if not layout.tiling_sources():
            host = layout.project.host_folder
            raise ValueError(f"{host} has no .cpp file for the {layout.chip.product}")
        libraries = []
        if layout.opbase:
            sources = sorted(layout.opbase.glob("src/op_common/**/*.cpp"))
            libraries += self._build(sources, layout.opbase_host_include_dirs)
        others = _dependencies(layout, {layout.folder})
        shared = {path for user in (*others, layout) for path in user.shared_sources()}
        libraries += self._build(sorted(shared), layout.shared_include_dirs)
        own_sources, own_dirs = layout.tiling_sources(), layout.host_include_dirs
        for other in others:
            sources = [path for path in other.tiling_sources() if not path.stem.endswith("_def")]
            # Two libraries that need each other cannot be loaded in turn.
            if any(used.folder == layout.folder for used in other.host_dependencies):
                own_sources, own_dirs = sources + own_sources, own_dirs + other.host_include_dirs
            else:
                libraries += self._build(sources, other.host_include_dirs)
        return libraries + self._build(own_sources, own_dirs)

    @cached_property
    def _inference_libraries(self) -> list[Path]:
        layouts = [*_dependencies(self._layout, {self._layout.folder}), self._layout]
        return [
            library
            for layout in layouts
            for library in self._build(layout.inference_sources(), layout.host_include_dirs)
        ]

    def _build(self, sources: Sequence[Path], include_dirs: Sequence[Path]) -> list[Path]:
        if not sources:
            return []
        includes = [f"-I{folder}" for folder in include_dirs]
        return [build_host_library(sources, [*self._flags, *includes])]


def build_host_library(sources: Sequence[Path], flags: Sequence[str]) -> Path:
    command = parse_command([*_FLAGS, *_PREFIX, *flags, *map(str, sources)])
    return build_cached(Stages(command, keep_messages=True))


def ask_host(
    question: str,
    libraries: Sequence[Path],
    request: bytes,
    timeout: float = _DEFAULT_TIMEOUT_SECONDS,
    log: TextIO | None = None,
) -> bytes:
    runner = find_toolchain(None).library.parent / "asctwin-tiling"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with child_process([runner, question, *libraries], **pipes) as process:
        try:
            reply, messages = process.communicate(request, timeout)
        except subprocess.TimeoutExpired:
            raise TilingError(f"timeout: the host code ran past {timeout:g} s") from None
    printed = messages.decode(errors="replace")
    if process.returncode < 0:
        crash = f"the host code crashed: {signal.strsignal(-process.returncode)}"
        raise TilingError(f"{printed}{crash}")
    if process.returncode != 0 and printed:
        raise RefusalError(printed.rstrip())
    if process.returncode != 0 or not reply:
        raise TilingError(f"{printed}the host code called exit({process.returncode})")
    (log or sys.stderr).write(printed)
    return reply


def _dependencies(layout: FolderLayout, seen: set[Path]) -> list[FolderLayout]:
    found = []
    for other in layout.host_dependencies:
        if other.folder not in seen:
            seen.add(other.folder)
            found += [*_dependencies(other, seen), other]
    return found
