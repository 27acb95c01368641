"""Lets a kernel be named `floor` or `abs`: with C++ linkage it overloads libc's function."""

import ctypes
from functools import cache

from asctwin.driver.rewrite.tokens import Tokens


def rewrite_entries(tokens: Tokens) -> None:
    for qualifier in tokens.find_all("__global__"):
        tokens.erase(qualifier)
        if not hasattr(_c_library(), _entry_name(tokens, qualifier)):
            continue
        start = tokens.statement_start(qualifier)
        if tokens[start] == "extern" and tokens[start + 1] == '"C"':
            tokens.replace(start + 1, '"C++"')
        elif tokens[start] not in ("template", "static", "extern"):
            tokens.prepend(start, 'extern "C++" ')  # it may be inside extern "C" { }


@cache
def _c_library() -> ctypes.CDLL:
    return ctypes.CDLL("libm.so.6")  # a lookup here also searches libc


def _entry_name(tokens: Tokens, qualifier: int) -> str:
    for index in tokens.walk(qualifier, 1):
        if tokens[index] == "(" and tokens[index - 1] != "__attribute__":
            return tokens[index - 1]
    raise tokens.error(qualifier, "__global__ belongs on a function")
