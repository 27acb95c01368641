"""The files that a preprocessor's output came from, by its line markers."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from asctwin.driver.rewrite.tokens import ENCODING, marker_path

# These start with plain characters, which are searched for far more quickly than ^.
_NESTING_FLAGS = re.compile(r'" [12](?: 3)?(?: 4)?\n')
_ENTERS_OR_RESUMES = re.compile(r'\n# \d+ "(?P<file>.*)" (?:(?P<enters>1)|2)(?P<system> 3)?(?: 4)?')
_RELATIVE = re.compile(r'\n# (?P<line>\d+) "(?P<file>[^/<].*)"')
_SHOWS_SPELLING = re.compile(r"__builtin_(?:FILE|source_location)")
_WORKING_DIRECTORY = re.compile(r'(?P<first>.*\n)# 1 "/.*//"\n')


@dataclass(eq=False)
class Inclusion:
    """One reading of one file. `start` and `end` also span the files that it includes."""

    path: str
    is_system: bool
    start: int
    end: int = 0
    parts: list["str | Inclusion"] = field(default_factory=list)

    def walk(self) -> Iterator["Inclusion"]:
        yield self
        for part in self.parts:
            if isinstance(part, Inclusion):
                yield from part.walk()


def inclusion_tree(text: str) -> Inclusion:
    open_files = [Inclusion("", is_system=False, start=0, end=len(text))]
    position = 0
    for marker in _nesting_markers(text):
        open_files[-1].parts.append(text[position : marker.start()])
        position = marker.end()
        if marker["enters"]:
            entered = Inclusion(marker_path(marker), bool(marker["system"]), marker.start())
            open_files[-1].parts.append(entered)
            open_files.append(entered)
        elif len(open_files) > 1:
            open_files.pop().end = marker.start()
    open_files[-1].parts.append(text[position:])
    return open_files[0]


def included_files(text: str) -> set[str]:
    entered = (marker for marker in _nesting_markers(text) if marker["enters"])
    return set(map(marker_path, entered)) - {"<built-in>", "<command line>"}


def with_absolute_paths(text: str) -> tuple[str, dict[str, str]]:
    """The text as it would be from any working directory, and how each path was spelled."""
    if _SHOWS_SPELLING.search(text):
        return f"{text}\n# 1 {string_literal(Path.cwd())}\n", {}
    spellings: dict[str, str] = {}
    quoted: dict[str, str] = {}

    def make_absolute(marker: re.Match[str]) -> str:
        if marker["file"] not in quoted:
            spelled = marker_path(marker)
            path = Path(spelled).parent.resolve() / Path(spelled).name
            spellings[str(path)] = spelled
            quoted[marker["file"]] = string_literal(path)
        return f"\n# {marker['line']} {quoted[marker['file']]}"

    if lines := _WORKING_DIRECTORY.match(text):
        text = lines["first"] + text[lines.end() :]
    return _RELATIVE.sub(make_absolute, "\n" + text)[1:], spellings


def after_first_markers(text: str, directive: str) -> str:
    """g++ takes the names of the source and of the working directory from the first markers."""
    first, _, rest = text.partition("\n")
    if lines := _WORKING_DIRECTORY.match(text):
        return f"{lines[0]}{directive}\n{first}\n{text[lines.end() :]}"
    return f"{first}\n{directive}\n{first}\n{rest}"


def string_literal(path: str | os.PathLike[str]) -> str:
    characters = os.fsencode(path).decode(ENCODING)
    return '"' + characters.replace("\\", r"\\").replace('"', r"\"").replace("\n", r"\n") + '"'


def _nesting_markers(text: str) -> Iterator[re.Match[str]]:
    for flags in _NESTING_FLAGS.finditer(text):
        start = text.rfind("\n", 0, flags.start())
        if marker := _ENTERS_OR_RESUMES.fullmatch(text, start, flags.end() - 1):
            yield marker
