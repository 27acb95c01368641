"""Gives `c ? a : b` a type where one arm is a narrow float and the other is another number.

On the device `half` is built in, so the arms meet in a common type. Here it is a class that
converts both ways, and the compiler cannot choose. Tokens have no types, so the compiler's
complaints say where to edit.
"""

import re
from collections.abc import Set

from asctwin.driver.rewrite.tokens import Location, Tokens, is_name

_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_COMPLAINT = re.compile(
    r"^(.+?):(\d+):\d+: error: (?:conditional expression is ambiguous|operands to .?\?:)", re.M
)
_ENDS = (";", ",", ")", "]", "}")


def ambiguous_conditionals(messages: str) -> set[Location]:
    complaints = _COMPLAINT.findall(_COLOUR.sub("", messages))
    return {Location(path, int(line)) for path, line in complaints}


def rewrite_conditionals(tokens: Tokens, lines: Set[Location]) -> None:
    # Backwards, so that an arm is copied with the conditionals inside it already edited.
    for question in reversed(tokens.find_all("?")):
        if tokens.location(question) not in lines:
            continue
        colon = _arm_end(tokens, question + 1)
        end = _arm_end(tokens, colon + 1)
        if tokens[colon] != ":" or colon == question + 1 or not tokens[end]:
            continue
        arms = [(question + 1, colon - 1), (colon + 1, end - 1)]
        texts = [tokens.one_line(*arm) for arm in arms]
        for (first, last), other in zip(arms, reversed(texts), strict=True):
            tokens.prepend(first, f" ::asctwin::ArmBeside<decltype({other})>(")
            tokens.append(last, ")")


def _arm_end(tokens: Tokens, start: int) -> int:
    """The first token after the arm."""
    nested, index = 0, start
    while tokens[index] and tokens[index] not in _ENDS and (tokens[index] != ":" or nested):
        nested += (tokens[index] == "?") - (tokens[index] == ":")
        if tokens[index] in ("(", "[", "{"):
            index = tokens.partner(index)
        elif tokens[index] == "<" and is_name(tokens[index - 1]):
            index = _template_end(tokens, index)
        index += 1
    return index


def _template_end(tokens: Tokens, opening: int) -> int:
    """The `>` that ends template arguments, or `opening` if that is a comparison."""
    depth = 0
    for index in tokens.walk(opening, 1):
        if tokens[index] in (";", "?", ":", ")", "]", "}"):
            break
        depth += (tokens[index] == "<") - (tokens[index] == ">")
        if depth == 0:
            return index
    return opening
