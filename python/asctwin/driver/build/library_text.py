"""Which part of a preprocessed source a precompiled header can stand in for.

The source is always preprocessed whole, so macros mean what they would without one. A precompiled
header fits if each file in it has the very same text in the source. Those files are then cut out.

That moves their declarations ahead of the user's code. So an #include counts only if the code
before it cannot tell: that code is at file scope, has left no #pragma in force, and uses no name
that the included headers declare. Failing that, the source gets a precompiled header of its own,
with that code in its place.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from asctwin.driver.build.global_names import global_names, opened_namespaces, tokens_of
from asctwin.driver.build.preprocessed import Inclusion, inclusion_tree
from asctwin.driver.cache_folder import digest, read_note, stamp, write_note
from asctwin.driver.rewrite.tokens import ENCODING

# These lines differ with the order of the includes.
_LAYOUT = re.compile(r'\n(?:# \d+ ".*| *)$', re.M)
_PRAGMA = re.compile(r"\n[ \t]*#pragma[ \t]+(.*)")
_HARMLESS_PRAGMA = re.compile(
    r"(?:GCC |clang )?(?:diagnostic|(?:no)?unroll|ivdep|loop|once|message|omp|(?:end)?region)\b"
)
_CUT = "\n#pragma asctwin cut"
TINY_BYTES = 30_000  # of an #include that is not worth a precompiled header of its own
_HEADER_MARKER = '\n# 1 "<precompiled>"'

# For each file in a precompiled header: a digest of its text, and one that also has its includer's.
Contents = Sequence[Sequence[str]]


class _File(NamedTuple):
    inclusion: Inclusion
    includer: Inclusion | None  # the nearest that has text of its own
    size: int
    key: str
    placed_key: str


class Remainder(NamedTuple):
    library_bytes: int  # that a larger precompiled header could have held
    cuts: list[Inclusion]


class LibraryText:
    """`library_dirs` are asctwin's and the compiler's own, each ending in a slash."""

    def __init__(self, text: str, library_dirs: tuple[str, ...]) -> None:
        self._text = text
        self._library_dirs = library_dirs
        self.includes: list[Inclusion] = []
        self._files: list[_File] = []
        self._tree = inclusion_tree(text)
        self._all_includes: list[Inclusion] = []
        self._last_fixed: Inclusion | None = None
        self.fixed_bytes = 0  # of library text that cannot move, up to the end of `start_text`
        self._sort_includes()

    def size(self) -> int:
        return sum(file.size for file in self._files)

    def contents(self) -> Contents:
        return [(file.key, file.placed_key) for file in self._files]

    def header_text(self) -> str:
        """What to precompile, to get `contents`."""
        texts = (self._text[include.start : include.end] for include in self.includes)
        return _HEADER_MARKER[1:] + "".join(f"{text}{_HEADER_MARKER} 2" for text in texts) + "\n"

    def remainder(self, contents: Contents) -> Remainder | None:
        """None if a precompiled header with these contents does not fit."""
        keys = {key for pair in contents for key in pair}
        # A file without an include guard may mean something else in each place.
        readings = Counter(file.inclusion.path for file in self._files)
        matched, cut, left = set(), {}, 0
        for file in self._files:
            key = file.placed_key if readings[file.inclusion.path] > 1 else file.key
            if key in keys:
                matched.add(key)
                cut[file.inclusion] = file.includer
            elif file.includer in cut:
                return None
            else:
                left += file.size
        if any(matched.isdisjoint(pair) for pair in contents):
            return None
        return Remainder(left, [file for file, includer in cut.items() if includer not in cut])

    def without(self, cuts: Sequence[Inclusion]) -> str:
        pieces, position = [], 0
        for cut in cuts:
            # Its first marker stays, to pair with the one that resumes the includer.
            pieces.append(self._text[position : self._text.index("\n", cut.start + 1)])
            position = cut.end
        return "".join([*pieces, self._text[position:]])

    def start_text(self) -> str:
        """All up to the end of the last large #include that cannot move, with the user's code."""
        assert self._last_fixed
        return self._text[: self._text.index("\n", self._last_fixed.end + 1) + 1]

    def after_start(self, rewrite: Callable[[str], str]) -> str:
        last = self._last_fixed
        assert last
        # The rewriter has to see the user's code in the start too.
        slim = self.without([include for include in self._all_includes if include.end <= last.end])
        split = len(slim) - (len(self._text) - last.end)
        rest = rewrite(slim[:split] + _CUT + slim[split:]).partition(_CUT)[2]
        # The rest begins inside a header, so it has to enter the files that it will leave.
        entered = (f for f in self._tree.walk() if f.start <= last.start and f.end >= last.end)
        markers = (self._text[f.start : self._text.index("\n", f.start + 1)] for f in entered)
        return "".join([*markers, rest])

    def _sort_includes(self) -> None:
        earlier, fixed_bytes = _EarlierCode(), 0
        for part in self._parts(self._tree):
            if isinstance(part, str):
                earlier.add(part)
            elif files := list(_files(part, None, "")):
                self._all_includes.append(part)
                is_clear = earlier.is_at_file_scope()
                if is_clear and not fixed_bytes and not self._declares_any(part, earlier.names):
                    self.includes.append(part)
                    self._files += files
                    continue
                fixed_bytes += (size := sum(file.size for file in files))
                # g++ forgets a precompiled `#pragma GCC diagnostic`.
                if is_clear and size > TINY_BYTES and not earlier.steers_warnings:
                    self._last_fixed, self.fixed_bytes = part, fixed_bytes

    def _parts(self, inclusion: Inclusion) -> Iterator[str | Inclusion]:
        """The user's text and the library headers that it includes, in order."""
        for part in inclusion.parts:
            if isinstance(part, str) or all(map(self._is_library, part.walk())):
                yield part
            else:
                yield from self._parts(part)

    @cached_property
    def _opened_namespaces(self) -> set[str]:
        return opened_namespaces(self._text)

    def _is_library(self, file: Inclusion) -> bool:
        return file.is_system and file.path.startswith(self._library_dirs) and file.end > 0

    def _declares_any(self, include: Inclusion, names: set[str]) -> bool:
        if not names:
            return False
        text = self._text[include.start : include.end]
        opened = self._opened_namespaces
        scanner = stamp(global_names.__code__.co_filename)
        key = digest(["names", digest(text.encode(ENCODING)), sorted(opened), scanner])
        declared = read_note(key)
        if declared is None:
            write_note(key, declared := sorted(global_names(text, opened)))
        return not names.isdisjoint(declared)


class _EarlierCode:
    """The user's code up to some #include. It is read only when asked about."""

    def __init__(self) -> None:
        self.names: set[str] = set()
        self.steers_warnings = False
        self._unread: list[str] = []
        self._depth = 0
        self._last_tokens = (";", ";")
        self._packs = [False]  # whether each level of #pragma pack changes the layout
        self._has_lasting_pragma = False

    def add(self, text: str) -> None:
        self._unread.append(text)

    def is_at_file_scope(self) -> bool:
        text, self._unread = "\n" + "\n".join(self._unread), []
        for token in tokens_of(text):
            self._depth += (token in "([{") - (token in ")]}")
            is_member = self._last_tokens[-1] in (".", "->") or self._last_tokens == ("std", "::")
            if token[0].isalpha() and not is_member:
                self.names.add(token)
            self._last_tokens = (self._last_tokens[-1], token)
        for pragma in _PRAGMA.findall(text):
            self._follow(pragma)
        is_between_declarations = self._depth == 0 and self._last_tokens[-1] in (";", "}")
        return is_between_declarations and not self._packs[-1] and not self._has_lasting_pragma

    def _follow(self, pragma: str) -> None:
        self.steers_warnings |= "diagnostic" in pragma
        if not pragma.startswith("pack"):
            self._has_lasting_pragma |= not _HARMLESS_PRAGMA.match(pragma)
        elif "pop" in pragma and len(self._packs) > 1 and "," not in pragma:
            self._packs.pop()
        elif "push" in pragma:
            self._packs.append(True)
        else:
            self._packs[-1] = "()" not in pragma.replace(" ", "")


def _files(inclusion: Inclusion, includer: Inclusion | None, includers_key: str) -> Iterator[_File]:
    text = _LAYOUT.sub("", "".join(part for part in inclusion.parts if isinstance(part, str)))
    if text:
        # The stamp stands for the line numbers.
        key = digest(f"{inclusion.path!a}{stamp(inclusion.path)}{text}".encode(ENCODING))[:16]
        yield _File(inclusion, includer, len(text), key, digest(key + includers_key)[:16])
        includer, includers_key = inclusion, key
    for part in inclusion.parts:
        if isinstance(part, Inclusion):
            yield from _files(part, includer, includers_key)
