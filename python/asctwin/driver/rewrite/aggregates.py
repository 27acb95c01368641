"""Keeps a struct an aggregate, as it is in the card's C++17, although it has `Name() = default;`.

If that is its only constructor, it is the same as having none, so it is taken out.
"""

import re

from asctwin.driver.rewrite.tokens import Tokens, is_name

DEFAULTED = re.compile(r"\(\s*\)\s*=\s*default\b")


def rewrite_aggregates(tokens: Tokens) -> None:
    for word in tokens.find_all("default"):
        name = word - 4
        spelling = [tokens[index] for index in range(name + 1, word)]
        if spelling != ["(", ")", "="] or not is_name(tokens[name]):
            continue
        declaration = range(tokens.statement_start(name), word + 1)
        if any(tokens[index] in ("~", "::", "explicit") for index in declaration):
            continue
        if _constructors(tokens, name) == 1:
            for index in declaration:
                tokens.erase(index)


def _constructors(tokens: Tokens, name: int) -> int:
    """Counts the name's calls too, which errs on the side of leaving the struct alone."""
    # The class's head is not in this stretch of text if an #include lies between.
    brace = tokens.enclosing_brace(name)
    if brace is None:
        return 0
    count = 0
    for index in tokens.walk(brace + 1, 1):
        if tokens[index] == "}":
            return count
        is_named = tokens[index] == tokens[name] and tokens[index - 1] != "~"
        count += is_named and tokens[index + 1] in ("(", "<")
    return 0
