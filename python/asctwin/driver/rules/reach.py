"""The words in all the code that a kernel may run, as far as names can tell."""

import re
from collections.abc import Iterator, Set

from asctwin.driver.rules.outline import WORD, Outline

_CLASS = re.compile(r"\b(?:class|struct)\s+(\w+)[^;(){}=]*?\{")
_ALIAS = re.compile(r"\busing\s+(\w+)\s*=([^;]*);")
_OWNER = re.compile(r"(\w+)\s*(?:<[^()]*>)?\s*::\s*~?\w+\s*\(")


def words_reached(outline: Outline, start: Set[str]) -> set[str]:
    """Naming a class reaches all of it, and naming a function reaches its body."""
    definitions: dict[str, list[str]] = {}
    for name, code in _definitions(outline):
        definitions.setdefault(name, []).append(code)
    reached, waiting = set(start), list(start)
    while waiting:
        new = set(WORD.findall(" ".join(definitions.get(waiting.pop(), ())))) - reached
        reached |= new
        waiting += new
    return reached


def _definitions(outline: Outline) -> Iterator[tuple[str, str]]:
    classes = [
        (found[1], found.start(), outline.partner(found.end() - 1))
        for found in _CLASS.finditer(outline.code)
    ]
    yield from ((name, outline.code[start:end]) for name, start, end in classes)
    yield from _ALIAS.findall(outline.code)
    names = {name for name, _, _ in classes}
    for function in outline.functions:
        if not any(start < function.body < end for _, start, end in classes):
            owner = _OWNER.search(function.head)
            name = owner[1] if owner and owner[1] in names else function.name
            yield name, outline.code[function.start : function.end]
