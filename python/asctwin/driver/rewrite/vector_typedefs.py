"""Rewrites `typedef T name __attribute__((ext_vector_type(N)));`, which g++ takes for a T."""

import re

from asctwin.driver.rewrite.tokens import Tokens

ATTRIBUTE = "ext_vector_type"

_BUILT_IN = re.compile(r"(u?(char|short|int|long|longlong)|float)[24]|half2")


def rewrite_vector_typedefs(tokens: Tokens) -> None:
    for attribute in tokens.find_all(ATTRIBUTE):
        start, name = tokens.statement_start(attribute - 3), attribute - 4
        if tokens[start] != "typedef" or tokens[name + 1] != "__attribute__" or name < start + 2:
            continue
        if _BUILT_IN.fullmatch(tokens[name]):
            # On the device this declares the built-in type again.
            for index in (*range(start + 1, name), *range(name + 1, tokens.partner(name + 2) + 1)):
                tokens.erase(index)
            tokens.replace(start + 1, f"::{tokens[name]}")
        else:
            tokens.replace(attribute, "vector_size")
            tokens.append(attribute + 1, f"sizeof({tokens.one_line(start + 1, name - 1)}) * (")
            tokens.prepend(tokens.partner(attribute + 1), ")")
