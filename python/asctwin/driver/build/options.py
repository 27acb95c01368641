"""The flags that each stage of a build gives the host's compiler."""

import os
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path

from asctwin.arch import Card, default_generation
from asctwin.driver.arguments import Command, Source
from asctwin.driver.build.compiler import Compiler, ask_compiler, files_named_by
from asctwin.driver.cache_folder import Stamp, digest, stamp
from asctwin.driver.flags import (
    CHECKED_QUALIFIERS,
    CORE_QUALIFIERS,
    DEVICE_QUALIFIER,
    FLAGS,
    KEPT_QUALIFIERS,
    SIMD_FLAGS,
)
from asctwin.driver.toolchain import best_simd_target, driver_files, find_toolchain

_PRELUDE = ("-include", "asctwin/launch/prelude.h", "-include", "asctwin/acl/kernel_call.h")
_CPU_MODE_MACROS = ("ASCENDC_CPU_DEBUG", "__CCE_KT_TEST__")


class Options:
    def __init__(self, command: Command) -> None:
        self.command = command
        self.toolchain = find_toolchain(command.compiler)
        self._simd = command.simd or best_simd_target()
        self._ask_compiler = cache(ask_compiler)

    def compiler(self, source: Source) -> Compiler:
        flags = tuple(self.code_flags(source))
        return self._ask_compiler(self.toolchain.compiler, flags, "c" if source.is_c else "c++")

    def code_flags(self, source: Source) -> list[str]:
        """Flags for both preprocessing and compiling. The user's come after those they may undo."""
        user_flags = self.command.common_flags
        if source.is_c:
            return [flag for flag in user_flags if "++" not in flag]
        # A report finds the user's line through the debugging information.
        defaults = ["-std=gnu++20", "-O1" if self.command.checked else "-O2", "-gdwarf-4", "-g1"]
        defaults.append("-Wno-psabi")  # A note on GCC 4.6, for each register passed by value.
        # g++'s AVX-512 header earns this one, and a precompiled header forgets pragmas.
        defaults.append("-Wno-init-self")
        if any(flag.startswith("-g") for flag in user_flags):
            defaults.remove("-g1")
        return [*defaults, *user_flags, *FLAGS["semantics"], *SIMD_FLAGS[self._simd]]

    def preprocessor_flags(self, source: Source) -> list[str]:
        return [*self.own_preprocessor_flags(source), *self.command.preprocessor_flags]

    def own_preprocessor_flags(self, source: Source) -> list[str]:
        flags = [word for path in self.toolchain.include_dirs for word in ("-isystem", str(path))]
        if self.command.host:
            flags.append("-DASCTWIN_HOST_CODE")
        elif not source.is_c:
            flags += FLAGS["highway"]
            kept = [*KEPT_QUALIFIERS]
            if self._is_for_the_card():
                kept += CHECKED_QUALIFIERS if self.command.checked else [DEVICE_QUALIFIER]
            macros = [
                *(f"{qualifier}={qualifier}" for qualifier in kept),
                *CORE_QUALIFIERS,
                f"ASCTWIN_CHECKED={self.command.checked:d}",
                f"ASCTWIN_AUTO_SYNC={self.command.auto_sync:d}",
                f"ASCTWIN_ENABLE_SIMT={self.command.simt:d}",
                "HWY_IS_DEBUG_BUILD=0",  # its assertions would need Highway's library
            ]
            if self._hooks_raw_accesses():
                macros.append("ASCTWIN_RAW_ACCESS_HOOKS")
            flags += [*(f"-D{macro}" for macro in macros), *_PRELUDE]
        if not source.is_c and (card := self._card_macros()):
            flags += [*card, "-include", "asctwin/launch/installed_card.h"]
        return flags

    def _card_macros(self) -> list[str]:
        """None for the default card, so that naming it changes nothing in the cache."""
        card = self.command.card
        if card is None or (card == Card(default_generation()) and not os.getenv("ASCTWIN_SOC")):
            return []
        return [
            f"-DASCTWIN_NPU_ARCH={card.generation.npu_arch}",
            f"-DASCTWIN_PART={card.part_index}",
        ]

    def user_values(self, *options: str) -> list[tuple[str, str]]:
        """Each use of these preprocessor options on the command line, with its value."""
        return [pair for pair in pairwise(self.command.preprocessor_flags) if pair[0] in options]

    def applies_rules(self) -> bool:
        return self.command.checked and self._is_for_the_card()

    def _is_for_the_card(self) -> bool:
        """Code for the vendor's CPU mode is not meant for the card's compiler."""
        names = {value.partition("=")[0] for _, value in self.user_values("-D")}
        return names.isdisjoint((*_CPU_MODE_MACROS, *CHECKED_QUALIFIERS))

    def main_file(self, source: Source) -> Path:
        """The source, or the kernel's file that is included before a generated source."""
        forced = [Path(path) for _, path in self.user_values("-include")]
        return [source.path, *filter(Path.is_absolute, forced)][-1].resolve()

    def compile_flags(self, source: Source) -> list[str]:
        if source.is_c or not self.command.checked:
            return self.code_flags(source)
        family = "clang" if self.compiler(source).is_clang else "gcc"
        hooks = FLAGS[f"hooks.{family}"] if self._hooks_raw_accesses() else []
        return [*self.code_flags(source), *FLAGS["checked"], *FLAGS[f"checked.{family}"], *hooks]

    def runtime_link_flags(self) -> list[str]:
        library = self.toolchain.library
        # -Xlinker, since -Wl would split a path at its commas.
        flags = [str(library), "-Xlinker", "-rpath", "-Xlinker", str(library.parent), "-pthread"]
        flags += FLAGS["link"]
        return [*flags, *FLAGS["hooks.link"]] if self._hooks_raw_accesses() else flags

    def editor_flags(self) -> list[str]:
        """With these clangd reads a kernel as it is, without the rewriting."""
        folders = [f"-isystem{folder}" for folder in self.toolchain.include_dirs]
        code = [*self.command.common_flags, *SIMD_FLAGS[self._simd], *FLAGS["highway"]]
        return [
            *FLAGS["editor"],
            *folders,
            *code,
            *self._card_macros(),
            *self.command.preprocessor_flags,
        ]

    def own_dirs(self) -> tuple[str, ...]:
        """How the paths of asctwin's headers start."""
        folders = self.toolchain.include_dirs
        return tuple(f"{path}/" for folder in folders for path in (folder, folder.resolve()))

    def recipe(self, source: Source, flags: Sequence[str] | None = None) -> str:
        """A digest of all that compiled code depends on, apart from its preprocessed text."""
        flags = self.compile_flags(source) if flags is None else flags
        files = [*self._driver_stamps, *map(stamp, files_named_by(flags))]
        identity = self.compiler(source).identity
        return digest([identity, source.is_c, self.command.host, flags, files])

    @cached_property
    def _driver_stamps(self) -> list[Stamp]:
        return list(map(stamp, driver_files()))

    def _hooks_raw_accesses(self) -> bool:
        """ThreadSanitizer's instrumentation calls our hooks, but cannot be mixed with ASan's."""
        sanitizers = [flag for flag in self.command.common_flags if flag.startswith("-fsanitize=")]
        return self.command.checked and not any("address" in flag for flag in sanitizers)
