"""Remembers the lines of a source whose `?:` was ambiguous, so that an edit compiles only once.

A line is known by its text, since edits move it. If its types have changed, ArmBeside passes each
arm's value on as it is, and a build that fails on such a line is repeated without the guesses.
"""

from collections.abc import Set
from pathlib import Path

from asctwin.driver.cache_folder import digest, read_note, write_note
from asctwin.driver.rewrite.tokens import Location


def remembered_lines(source: Path) -> set[Location]:
    return {
        Location(path, number)
        for path, texts in (read_note(_key(source)) or {}).items()
        for number, text in enumerate(_lines(path), start=1)
        if text in texts
    }


def remember_lines(source: Path, lines: Set[Location]) -> None:
    texts: dict[str, list[str]] = {}
    for path, number in sorted(lines):
        texts.setdefault(path, []).extend(_lines(path)[number - 1 : number])
    write_note(_key(source), texts)


def _key(source: Path) -> str:
    return digest(["conditionals", source])


def _lines(path: str) -> list[str]:
    try:
        return [line.strip().hex() for line in Path(path).read_bytes().splitlines()]
    except OSError:
        return []
