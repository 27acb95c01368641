"""Reads an operator's sources as text, before anything is built."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

_COMMENT = re.compile(r"//.*|/\*(?s:.*?)\*/")
_INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+\.[^">]+)[">]', re.M)


def read_source(path: Path) -> str:
    return path.read_text(errors="replace")


def read_code(path: Path) -> str:
    return _COMMENT.sub("", read_source(path))


def included_headers(
    sources: Iterable[Path], folders: Sequence[Path], enters: Callable[[Path], bool]
) -> Iterator[Path]:
    """Each header once, whatever #if surrounds it. `enters` picks those that are read in turn."""
    waiting, seen = list(sources), set()
    while waiting:
        path = waiting.pop()
        for name in _INCLUDE.findall(read_source(path)):
            places = (folder / name for folder in (path.parent, *folders))
            header = next((place.resolve() for place in places if place.is_file()), None)
            if header is not None and header not in seen:
                seen.add(header)
                yield header
                if enters(header):
                    waiting.append(header)
