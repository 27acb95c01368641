"""Tokens of preprocessed C++, and edits to them that move no line."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from asctwin.driver.errors import SourceError

# Text is the preprocessor's bytes read as Latin-1, so that any encoding passes through unchanged.
ENCODING = "latin-1"

LINE_MARKER = re.compile(r'^# (?P<line>\d+) "(?P<file>(?:[^"\\\n]|\\.)*)"(?P<flags>[ \d]*)$', re.M)

_LITERAL = (
    r'R"(?P<delimiter>[^ ()\\\n]*)\((?s:.*?)\)(?P=delimiter)"'
    r"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
)
# Directives, literals, and numbers with digit separators: where no name or bracket counts.
NOT_CODE = rf"\n[ \t]*#.*|[0-9](?<!\w[0-9])\w*(?:'\w+)+|{_LITERAL}"

_TOKEN = re.compile(
    rf"""
    (?P<directive>^[ \t]*\#.*)
    | (?:u8|[uUL])?(?:{_LITERAL})
    | \.?[0-9](?:[eEpP][+-]|'?[0-9A-Za-z_]|\.)*
    | [A-Za-z_$\\\x80-\xff][0-9A-Za-z_$\\\x80-\xff]*
    | <<<|<<|<=|::|->|[^ \t\r\n\f\v]
    """,
    re.M | re.X,
)
_NAME = re.compile(r"[A-Za-z_$\\\x80-\xff][^\"']*")
_CLOSER = {"(": ")", "[": "]", "{": "}"}
_OPENER = {closer: opener for opener, closer in _CLOSER.items()}


class Location(NamedTuple):
    path: str
    line: int


def is_name(token: str) -> bool:
    return _NAME.fullmatch(token) is not None


def is_system_header(piece: str) -> bool:
    """Whether the line marker that starts this stretch of one file says so."""
    marker = LINE_MARKER.match(piece)
    return marker is not None and "3" in marker["flags"]


def marker_path(marker: re.Match[str]) -> str:
    """The file that a line marker names, without the preprocessor's escapes."""
    name = marker["file"].encode(ENCODING)
    return os.fsdecode(name.decode("unicode_escape").encode(ENCODING) if b"\\" in name else name)


class Tokens:
    """The tokens of `text`. Each `>` is a token of its own. An index past either end gives ""."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._matches = [match for match in _TOKEN.finditer(text) if match["directive"] is None]
        self._spellings = [match[0] for match in self._matches]
        self._replacements: dict[int, str] = {}

    def __getitem__(self, index: int) -> str:
        return self._spellings[index] if 0 <= index < len(self._spellings) else ""

    def find_all(self, spelling: str) -> list[int]:
        return [index for index, token in enumerate(self._spellings) if token == spelling]

    def touches_next(self, index: int) -> bool:
        return self._matches[index].end() == self._matches[index + 1].start()

    def line_breaks_before(self, index: int) -> int:
        return self._text.count("\n", 0, self._matches[index].start())

    def partner(self, index: int) -> int:
        """The index of the bracket that pairs with the one at `index`."""
        bracket = self[index]
        if bracket not in _CLOSER and bracket not in _OPENER:
            raise self.error(index, "a bracket is missing here")
        step, other = (1, _CLOSER[bracket]) if bracket in _CLOSER else (-1, _OPENER[bracket])
        depth, position = 1, index
        while depth:
            position += step
            if not self[position]:
                raise self.error(index, f"'{bracket}' has no matching '{other}'")
            depth += (self[position] == bracket) - (self[position] == other)
        return position

    def walk(self, index: int, step: int) -> Iterator[int]:
        """Indices from `index` on. A bracketed group yields only the bracket that is met first."""
        groups = _CLOSER if step > 0 else _OPENER
        while self[index]:
            yield index
            index = (self.partner(index) if self[index] in groups else index) + step

    def enclosing_brace(self, index: int) -> int | None:
        """None if the `{` around `index` is not in this stretch of text."""
        return next((before for before in self.walk(index, -1) if self[before] == "{"), None)

    def statement_start(self, index: int) -> int:
        """The first token of the statement, or of the bracketed group, that holds `index`."""
        for position in self.walk(index - 1, -1):
            if self[position] in (";", ":", "}", *_CLOSER):
                return position + 1
        return 0

    def one_line(self, first: int, last: int) -> str:
        """The tokens from `first` to `last` as edited so far, without line breaks."""
        return "".join(
            self._edited(index) + ("" if index == last or self.touches_next(index) else " ")
            for index in range(first, last + 1)
        )

    def replace(self, index: int, text: str) -> None:
        self._replacements[index] = text

    def erase(self, index: int) -> None:
        self.replace(index, " " * len(self[index]))

    def prepend(self, index: int, text: str) -> None:
        self.replace(index, text + self._edited(index))

    def append(self, index: int, text: str) -> None:
        self.replace(index, self._edited(index) + text)

    def edited_text(self) -> str:
        pieces, end = [], 0
        for index, replacement in sorted(self._replacements.items()):
            pieces += [self._text[end : self._matches[index].start()], replacement]
            end = self._matches[index].end()
        return "".join([*pieces, self._text[end:]])

    def location(self, index: int) -> Location:
        offset = self._matches[min(index, len(self._matches) - 1)].start()
        *_, marker = LINE_MARKER.finditer(self._text, 0, offset)
        line = int(marker["line"]) + self._text.count("\n", marker.end() + 1, offset)
        return Location(marker_path(marker), line)

    def error(self, index: int, message: str) -> SourceError:
        path, line = self.location(index)
        return SourceError(f"{path}:{line}: error: {message}")

    def _edited(self, index: int) -> str:
        return self._replacements.get(index, self[index])
