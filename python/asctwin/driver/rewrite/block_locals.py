"""Gives each core its own copy of a variable.

__BLOCK_LOCAL__ inline int n;    becomes    inline ::asctwin::BlockLocal<int> n;
n.field                          becomes    n.members()->field, in the rest of that file
"""

from asctwin.driver.rewrite.tokens import Tokens, is_name

_STORAGE = ("__inline__", "inline", "static", "extern")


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
        for use in tokens.find_all(tokens[end - 1]):
            if use > end and tokens[use + 1] == "." and tokens[use - 1] not in (".", "->"):
                tokens.replace(use + 1, ".members()->")
