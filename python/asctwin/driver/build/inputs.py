"""Everything on disk that a step of a build depended on, so that it is repeated if any changes.

A preprocessor depends on the files that it read, and also on those that it looked for in vain. So
each name in an #include or a __has_include is tried in every folder where it could be searched for,
and the inputs are the files that exist under those names.
"""

# A Path for each of a thousand files would double the time of a cached run.
# ruff: noqa: PTH113, PTH120, PTH123, PTH208

import os
import re
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cache
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from asctwin.driver.cache_folder import Stamp, stamp

_INCLUDE = re.compile(rb'include(?:_next)?\b[ \t]*\(?[ \t]*(?:"([^"\n]+)"|<([^>\n]+)>)?')
_DIRECTIVE = re.compile(rb"(?:.*(?:\r|\*/)|\xef\xbb\xbf)?\s*#\s*(?:/\*.*\*/\s*)?")
_MACRO_OR_COMMENT = re.compile(rb"[\w\\/]")
_CHANGING = (b"__DATE__", b"__TIME__", b"__TIMESTAMP__", b"#embed", b"#import")

# A file's times come from a coarser clock than time_ns(), and some file systems keep no fractions.
_CLOCK_TICK_NS = 10_000_000
_SECOND_NS = 1_000_000_000

# Paths by their parts, each with an empty last one: a/b.h is {"a": {"b.h": {"": {}}}}.
_NameTree: TypeAlias = dict[str, "_NameTree"]
_FILE = ""


class Search(NamedTuple):
    folders: Sequence[str]
    names: Sequence[str]


class Inputs(NamedTuple):
    read: dict[str, Stamp]
    searches: list[Search]  # the first has every name that the files look for
    found: dict[str, Stamp]

    def predate(self, started_ns: int) -> bool:
        """What was saved after a step started may or may not be in its result."""
        return all(
            state
            and state[0] + (_CLOCK_TICK_NS if state[0] % _SECOND_NS else 2 * _SECOND_NS)
            < started_ns
            for state in (*self.read.values(), *self.found.values())
        )


def preprocessors_inputs(
    files: Set[str], flags: Sequence[str], include_dirs: Iterable[str], last: Inputs | None
) -> Inputs | None:
    """None if they cannot be known. The files that `last` has seen are not read again."""
    read = {path: stamp(path) for path in sorted(files)}
    texts = [os.fsencode("\n".join(flags))]
    for path, state in read.items():
        if not (state and os.path.isfile(path)):  # such as a pipe
            return None
        if not last or last.read.get(path) != state:
            with open(path, "rb") as file:
                texts.append(file.read())
    names = names_looked_for(b"\n".join(texts))
    if names is None:
        return None
    forced = [value for option, value in pairwise(flags) if option == "-include"]
    names.update(forced, Search(*last.searches[0]).names if last else ())
    folders = {*include_dirs, *(os.path.dirname(path) or "." for path in files)}
    searches = [Search(sorted(folders), sorted(names)), Search(["."], forced)]
    return Inputs(read, searches, Disk().find(searches))


def names_looked_for(text: bytes) -> set[str] | None:
    """None if a macro makes one of the names, or if the text depends on the time of day."""
    if any(word in text for word in _CHANGING):
        return None
    names = set()
    for match in _INCLUDE.finditer(text):
        start = match.start()
        if name := match[1] or match[2]:
            names.add(os.fsdecode(name))
        elif text.endswith(b"__has_", 0, start):
            if b"(" in match[0] or text.startswith((b"\\", b"/"), match.end()):
                return None
        elif _MACRO_OR_COMMENT.match(text, match.end()):
            line_start = text.rfind(b"\n", 0, start) + 1
            if _DIRECTIVE.fullmatch(text, line_start, start):
                return None
    return names


class Disk:
    """The state of files. It looks at each only once, so it serves for one moment."""

    def __init__(self) -> None:
        self._stamp = cache(stamp)
        self._listing = cache(_listing)
        self._is_file = cache(os.path.isfile)

    def still_has(self, inputs: Inputs) -> bool:
        is_unchanged = all(self._stamp(path) == state for path, state in inputs.read.items())
        return is_unchanged and self.find(inputs.searches) == inputs.found

    def find(self, searches: Iterable[Search]) -> dict[str, Stamp]:
        paths: list[str] = []
        for folders, names in searches:
            tree = _tree(name for name in names if not name.startswith("/"))
            paths += (name for name in names if name.startswith("/"))
            paths += (path for folder in folders for path in self._candidates(folder, tree))
        return {path: self._stamp(path) for path in paths if self._is_file(path)}

    def _candidates(self, folder: str, names: _NameTree) -> Iterator[str]:
        for name in sorted(self._listing(folder) & names.keys()):
            if _FILE in names[name]:
                yield f"{folder}/{name}"
            if names[name].keys() - {_FILE}:
                yield from self._candidates(f"{folder}/{name}", names[name])


def _tree(names: Iterable[str]) -> _NameTree:
    tree: _NameTree = {}
    for name in names:
        level = tree
        for part in (*filter(None, name.split("/")), _FILE):
            level = level.setdefault(part, {})
    return tree


def _listing(folder: str) -> set[str]:
    try:
        return {".", "..", *os.listdir(folder)}
    except OSError:
        return set()
