"""Finds a precompiled header that fits a source, or makes one that other sources will fit too."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from asctwin.driver.arguments import Source
from asctwin.driver.build.library_text import TINY_BYTES, Contents, LibraryText, Remainder
from asctwin.driver.build.options import Options
from asctwin.driver.build.preprocessed import after_first_markers, string_literal
from asctwin.driver.build.tools import run_tool
from asctwin.driver.cache_folder import CacheEntry, digest, generated_file, read_note, write_note
from asctwin.driver.errors import CompilerError
from asctwin.driver.rewrite.conditionals import ambiguous_conditionals
from asctwin.driver.rewrite.tokens import ENCODING

_FILE_NAME = "headers.pch"
_MOST_HEADERS_PER_RECIPE = 24
# Library text that may be left to compile on every edit. This much takes about 0.1 s.
_SMALL_BYTES = 200_000

# These change only the messages, so builds that differ in them share a precompiled header.
_MESSAGE_FLAG = re.compile(r"-w|-W(?![alp],).*|-pedantic.*|-f(max-errors|(no-)?diagnostics).*")
# These ask about the headers themselves, or change the form of the preprocessed text.
_FLAG_AGAINST_PRECOMPILING = re.compile(r"-P|-C+|-g(gdb)?3|-Wsystem-headers|-fmodules.*")
_COMPLAINT = re.compile(rf"{_FILE_NAME}|\bPCH\b|precompiled header|internal compiler error")


class Split(NamedTuple):
    flags: list[str]
    rest: str  # the rewritten source, without what the header has


class Precompiler:
    def __init__(self, options: Options, source: Source, rewrite: Callable[[str], str]) -> None:
        self._options = options
        self._source = source
        self._rewrite = rewrite
        self._compiler = options.compiler(source)
        self._flags = [f for f in options.compile_flags(source) if not _MESSAGE_FLAG.fullmatch(f)]
        self._index_key = digest(["precompiled", options.recipe(source, self._flags)])
        folders = [
            *self._compiler.include_dirs,
            *map(os.path.realpath, self._compiler.include_dirs),
        ]
        self._library_dirs = (*options.own_dirs(), *(f"{folder}/" for folder in folders))
        self._has_users_code = False

    def split(self, text: str, held: ExitStack) -> Split | None:
        """None if no header can help. Whatever is wrong, the ordinary build will then say."""
        if any(map(_FLAG_AGAINST_PRECOMPILING.fullmatch, self._options.command.common_flags)):
            return None
        source = LibraryText(text, self._library_dirs)
        with suppress(OSError, CompilerError):
            if source.fixed_bytes > _SMALL_BYTES and (found := self._own_header(source, held)):
                return found
            if source.size() <= _SMALL_BYTES:
                return None
            if found := self._find(source, held):
                return found
            # Builds that start together mostly need the same header, so they take turns.
            with CacheEntry("notes", self._index_key) as index, index.alone():
                return self._find(source, held) or self._make(source, held)
        return None

    def may_have_caused(self, messages: str) -> bool:
        """Whether a build that failed with a precompiled header could succeed without."""
        uneditable = (line.path for line in ambiguous_conditionals(messages))
        return bool(_COMPLAINT.search(messages)) or any(
            self._has_users_code or path.startswith(self._library_dirs) for path in uneditable
        )

    def _own_header(self, source: LibraryText, held: ExitStack) -> Split | None:
        """It is not made while the code in it is being edited, nor tried twice."""
        text, flags = source.start_text(), self._options.compile_flags(self._source)
        key = digest([self._options.recipe(self._source), digest(text.encode(ENCODING))])
        note = digest(["start", self._options.main_file(self._source), self._index_key])
        last_key, has_failed = read_note(note) or (key, False)
        write_note(note, [key, has_failed and key == last_key])
        entry = held.enter_context(CacheEntry("headers", key))
        if (has_failed or key != last_key) and not entry.is_complete():
            return None
        try:
            entry.fill(partial(self._compile, text, flags))
        except CompilerError:
            write_note(note, [key, True])
            return None
        self._has_users_code = True
        return self._use(entry.folder / _FILE_NAME, source.after_start(self._rewrite))

    def _index(self) -> dict[str, Contents]:
        return read_note(self._index_key) or {}

    def _find(self, source: LibraryText, held: ExitStack) -> Split | None:
        fits = [(rest, key) for key, c in self._index().items() if (rest := _good_fit(source, c))]
        for rest, key in sorted(fits, key=lambda fit: fit[0].library_bytes):
            entry = held.enter_context(CacheEntry("headers", key))
            if entry.is_complete():
                return self._use(
                    entry.folder / _FILE_NAME, self._rewrite(source.without(rest.cuts))
                )
        return None

    def _make(self, source: LibraryText, held: ExitStack) -> Split | None:
        for header in self._candidates(source):
            if rest := _good_fit(source, header.contents()):
                entry = held.enter_context(CacheEntry("headers", self._add_to_index(header)))
                entry.fill(partial(self._compile, header.header_text(), [*self._flags, "-w"]))
                return self._use(
                    entry.folder / _FILE_NAME, self._rewrite(source.without(rest.cuts))
                )
        return None

    def _candidates(self, source: LibraryText) -> Iterator[LibraryText]:
        """The fewer headers one has, the more sources it fits."""
        sizes = [(include.end - include.start, include.path) for include in source.includes]
        for paths in ([max(sizes)[1]], [path for size, path in sizes if size > TINY_BYTES]):
            with suppress(CompilerError):
                yield LibraryText(self._preprocess(paths), self._library_dirs)
        yield source

    def _add_to_index(self, header: LibraryText) -> str:
        key = digest([self._index_key, header.contents()])
        others = [item for item in self._index().items() if item[0] != key]
        newest = [*others, (key, header.contents())][-_MOST_HEADERS_PER_RECIPE:]
        write_note(self._index_key, dict(newest))
        return key

    def _use(self, header: Path, rest: str) -> Split:
        if self._compiler.is_clang:
            return Split(["-Xclang", "-include-pch", "-Xclang", str(header)], rest)
        pragma = f"#pragma GCC pch_preprocess {string_literal(header)}"
        return Split([], after_first_markers(rest, pragma))

    def _preprocess(self, paths: Sequence[str]) -> str:
        """A source that includes just these files."""
        options = self._options
        lines = ["#pragma GCC system_header", *(f'#include "{path}"' for path in paths), ""]
        return self._run(
            *options.code_flags(self._source),
            *options.own_preprocessor_flags(self._source),
            *map("".join, options.user_values("-D", "-U")),
            *("-include", generated_file("headers.h", "\n".join(lines))),
            *("-w", "-E", "-x", "c++", os.devnull),
        ).decode(ENCODING)

    def _compile(self, text: str, flags: Sequence[str], folder: Path) -> None:
        if self._options.command.verbose or sys.stderr.isatty():
            print("asctwin: precompiling the headers, once for these options", file=sys.stderr)
        # A file, since clang looks at a precompiled header's source again when it loads it.
        source = folder / "headers.ii"
        source.write_text(self._rewrite(text), encoding=ENCODING)
        mode = "-fpch-instantiate-templates" if self._compiler.is_clang else "-fpreprocessed"
        self._run(*flags, mode, "-x", "c++-header", source, "-o", folder / _FILE_NAME)

    def _run(self, *arguments: str | Path) -> bytes:
        """A warning counts as a failure, since later builds would not repeat it."""
        words = [*self._options.toolchain.compiler, *arguments]
        outcome = run_tool(words, verbose=self._options.command.verbose)
        if not outcome.succeeded or outcome.messages:
            raise CompilerError(outcome.messages)
        return outcome.output


def _good_fit(source: LibraryText, contents: Contents) -> Remainder | None:
    rest = source.remainder(contents)
    return rest if rest and rest.library_bytes <= _SMALL_BYTES else None
