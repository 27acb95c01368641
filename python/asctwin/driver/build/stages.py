"""The three stages of a build, each one call of the host's compiler."""

import codecs
import os
import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from asctwin.driver.arguments import Command, Source
from asctwin.driver.build.precompiled import precompiled_header, split_prefix
from asctwin.driver.errors import CompilerError, SourceError
from asctwin.driver.flags import FLAGS, SIMD_FLAGS
from asctwin.driver.rewrite.conditionals import ambiguous_conditionals
from asctwin.driver.rewrite.passes import KEPT_QUALIFIERS, resolve_conditionals, rewrite
from asctwin.driver.rewrite.tokens import ENCODING, Location
from asctwin.driver.toolchain import best_simd_target, driver_files, find_toolchain

_PRELUDE = ("-include", "asctwin/launch/prelude.h", "-include", "asctwin/acl/kernel_call.h")


@cache
def _is_clang(compiler: tuple[str, ...]) -> bool:
    return b"clang" in subprocess.run([*compiler, "--version"], capture_output=True).stdout


def _refuse_utf16(path: Path) -> None:
    """g++ would answer with a warning for every other byte."""
    if path.is_file() and path.read_bytes().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise SourceError(f"{path}:1: error: compilers cannot read UTF-16; save the file as UTF-8")


class Stages:
    def __init__(self, command: Command, keep_messages: bool = False) -> None:
        """With `keep_messages`, a failing compiler's messages go into the CompilerError."""
        self.command = command
        self._keep_messages = keep_messages
        self.toolchain = find_toolchain(command.compiler)
        self.simd = command.simd or best_simd_target()

    def preprocess(self, source: Source, extra_flags: Sequence[str] = ()) -> str:
        _refuse_utf16(source.path)
        flags = [*self.code_flags(source), *self.preprocessor_flags(source), *extra_flags]
        language = "c" if source.is_c else "c++"
        arguments = [*flags, "-E", "-x", language, str(source.path)]
        return self.run_compiler(arguments, capture=True).decode(ENCODING)

    def compile(self, source: Source, preprocessed: str, goal_flags: Sequence[str | Path]) -> None:
        prefix, text = split_prefix(preprocessed)
        text = text if source.is_c else self._rewrite(text)
        language = "cpp-output" if source.is_c else "c++-cpp-output"
        checking = self._checking_flags() if self.command.checked and not source.is_c else []
        flags = [*self.code_flags(source), *checking]
        if prefix:
            header = self._precompile(prefix, flags)
            if self._is_clang():
                flags += ["-Xclang", "-include-pch", "-Xclang", str(header)]
            else:
                name = os.fsencode(header).decode(ENCODING).replace("\\", r"\\").replace('"', r"\"")
                text = f'# 1 "<prefix>"\n#pragma GCC pch_preprocess "{name}"\n{text}'
        arguments = [*flags, *goal_flags, "-x", language, "-"]
        if source.is_c or self.command.host:
            self.run_compiler(arguments, stdin=text.encode(ENCODING))
        else:
            self._compile_kernel_code(arguments, text)

    def link(self, objects: Mapping[Source, Path], output: Path) -> None:
        items = [objects[i] if isinstance(i, Source) else i for i in self.command.link_items]
        library = self.toolchain.library
        # -Xlinker, since -Wl would split a path at its commas.
        runtime = [str(library), "-Xlinker", "-rpath", "-Xlinker", str(library.parent), "-pthread"]
        if self._hooks_raw_accesses():
            runtime += FLAGS["hooks.link"]
        self.run_compiler([*self.command.common_flags, *items, *runtime, "-o", output])

    def archive(self, objects: Mapping[Source, Path], output: Path) -> None:
        members = [objects[i] if isinstance(i, Source) else i for i in self.command.link_items]
        self._run(["ar", "rcs", output, *(m for m in members if not str(m).startswith("-"))])

    def code_flags(self, source: Source) -> list[str]:
        """Flags for both preprocessing and compiling. The user's come after those they may undo."""
        user_flags = self.command.common_flags
        if source.is_c:
            return [flag for flag in user_flags if "++" not in flag]
        # A report finds the user's line through the debugging information.
        defaults = ["-std=gnu++20", "-O1" if self.command.checked else "-O2", "-gdwarf-4", "-g1"]
        if any(flag.startswith("-g") for flag in user_flags):
            defaults.remove("-g1")
        return [*defaults, *user_flags, *FLAGS["semantics"], *SIMD_FLAGS[self.simd]]

    def preprocessor_flags(self, source: Source) -> list[str]:
        flags = [f"-isystem{folder}" for folder in self.toolchain.include_dirs]
        if self.command.host:
            flags.append("-DASCTWIN_HOST_CODE")
        elif not source.is_c:
            flags += FLAGS["highway"]
            macros = [
                *(f"{qualifier}={qualifier}" for qualifier in KEPT_QUALIFIERS),
                f"ASCTWIN_CHECKED={self.command.checked:d}",
                f"ASCTWIN_AUTO_SYNC={self.command.auto_sync:d}",
                f"ASCTWIN_ENABLE_SIMT={self.command.simt:d}",
                "HWY_IS_DEBUG_BUILD=0",  # its assertions would need Highway's library
            ]
            if self._hooks_raw_accesses():
                macros.append("ASCTWIN_RAW_ACCESS_HOOKS")
            flags += [*(f"-D{macro}" for macro in macros), *_PRELUDE]
        return [*flags, *self.command.preprocessor_flags]

    def run_compiler(
        self, arguments: Sequence[str | Path], stdin: bytes | None = None, capture: bool = False
    ) -> bytes:
        return self._run([*self.toolchain.compiler, *arguments], stdin, capture)

    def _compile_kernel_code(self, arguments: Sequence[str | Path], text: str) -> None:
        """Tries again for as long as the compiler finds new ambiguous conditionals."""
        shows_colour = not self._keep_messages and sys.stderr.isatty()
        colour = ["-fdiagnostics-color=always"] if shows_colour else []
        words = [*self.toolchain.compiler, *colour, *arguments]
        lines: set[Location] = set()
        while True:
            stdin = resolve_conditionals(text, lines).encode(ENCODING)
            result = self._call(words, stdin, stderr=subprocess.PIPE)
            found = ambiguous_conditionals(os.fsdecode(result.stderr))
            if result.returncode == 0 or found <= lines:
                break
            if not lines and self._is_clang():
                words.append("-Wno-unevaluated-expression")  # each arm is repeated in a decltype
            lines |= found
        self._finish(result)

    def _hooks_raw_accesses(self) -> bool:
        """ThreadSanitizer's instrumentation calls our hooks, but cannot be mixed with ASan's."""
        sanitizers = [flag for flag in self.command.common_flags if flag.startswith("-fsanitize=")]
        return self.command.checked and not any("address" in flag for flag in sanitizers)

    def _rewrite(self, text: str) -> str:
        return text if self.command.host else rewrite(text)

    def _precompile(self, prefix: str, flags: Sequence[str]) -> Path:
        def build(header: Path) -> None:
            # A file, since clang looks at a precompiled header's source again when it loads it.
            source = header.with_name("prefix.ii")
            source.write_text(self._rewrite(prefix), encoding=ENCODING)
            mode = "-fpch-instantiate-templates" if self._is_clang() else "-fpreprocessed"
            self.run_compiler([*flags, mode, "-w", "-x", "c++-header", source, "-o", header])

        tools = [Path(self.toolchain.compiler[0]), *driver_files()]
        newest = max(tool.stat().st_mtime_ns for tool in tools)
        return precompiled_header([self.toolchain.compiler, newest, flags, prefix], build)

    def _is_clang(self) -> bool:
        return _is_clang(self.toolchain.compiler)

    def _checking_flags(self) -> list[str]:
        family = "clang" if self._is_clang() else "gcc"
        hooks = FLAGS[f"hooks.{family}"] if self._hooks_raw_accesses() else []
        return [*FLAGS["checked"], *FLAGS[f"checked.{family}"], *hooks]

    def _run(
        self, arguments: Sequence[str | Path], stdin: bytes | None = None, capture: bool = False
    ) -> bytes:
        stdout = subprocess.PIPE if capture else None
        stderr = subprocess.PIPE if self._keep_messages else None
        return self._finish(self._call(arguments, stdin, stdout, stderr))

    def _call(
        self,
        arguments: Sequence[str | Path],
        stdin: bytes | None,
        stdout: int | None = None,
        stderr: int | None = None,
    ) -> subprocess.CompletedProcess[bytes]:
        if self.command.verbose:
            print(shlex.join(map(str, arguments)), file=sys.stderr)
        # b"" keeps the compiler away from the input that is meant for the program.
        return subprocess.run(arguments, input=stdin or b"", stdout=stdout, stderr=stderr)

    def _finish(self, result: subprocess.CompletedProcess[bytes]) -> bytes:
        messages = (result.stderr or b"").decode(errors="replace")
        if result.returncode == 0 or not self._keep_messages:
            sys.stderr.write(messages)
            messages = ""
        if result.returncode != 0:
            raise CompilerError(f"{Path(result.args[0]).name} failed:\n{messages}")
        return result.stdout or b""
