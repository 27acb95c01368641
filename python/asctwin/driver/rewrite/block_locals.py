"""Gives each core its own copy of a variable.

__BLOCK_LOCAL__ inline int n;    becomes    inline ::asctwin::BlockLocal<int> n;
n.field                          becomes    ::asctwin::MembersOf(n)->field
"""

import re

from asctwin.driver.rewrite.tokens import NOT_CODE, Tokens, is_name

_STORAGE = ("__inline__", "inline", "static", "extern")
_DECLARED_NAME = re.compile(r"__BLOCK_LOCAL__[^;={]*\b(\w+)\s*[;={]")


def with_members_of_block_locals(text: str) -> str:
    """It takes the whole text, since the uses may be in other files than the declaration."""
    names = "|".join(set(_DECLARED_NAME.findall(text)))
    if not names:
        return text
    start = text.index("__BLOCK_LOCAL__")
    use = re.compile(rf"{NOT_CODE}|(?<![\w.>:])(?P<name>{names})\.(?=[A-Za-z_])")
    return text[:start] + use.sub(
        lambda m: f"::asctwin::MembersOf({m['name']})->" if m["name"] else m[0], text[start:]
    )


def rewrite_block_locals(tokens: Tokens) -> None:
    for qualifier in tokens.find_all("__BLOCK_LOCAL__"):
        first = qualifier + 1
        while tokens[first] in _STORAGE:
            first += 1
        ends = (index for index in tokens.walk(first, 1) if tokens[index] in ";={[(,")
        end = next(ends, first)
        if end < first + 2 or tokens[end] in "[(" or not is_name(tokens[end - 1]):
            raise tokens.error(
                qualifier,
                "asctwin has __BLOCK_LOCAL__ only for numbers, pointers and plain structs",
            )
        tokens.erase(qualifier)
        tokens.prepend(first, "::asctwin::BlockLocal<")
        tokens.prepend(end - 1, "> ")
