"""Moves an `extern __ubuf__` array from outside any function into each function that uses it.

Every core has its own UB, so the array has no address until a kernel is running.
"""

import re
from contextlib import suppress

from asctwin.driver.errors import SourceError
from asctwin.driver.rewrite.statements import functions_of
from asctwin.driver.rewrite.tokens import Tokens, is_name

_ARRAY = re.compile(r"__ubuf__[\w\s:]*\[")


class OuterUbArrays:
    """Rewrites the pieces of one source, in order."""

    def __init__(self) -> None:
        self._declarations: dict[str, str] = {}

    def concerns(self, text: str) -> bool:
        return bool(_ARRAY.search(text)) or any(name in text for name in self._declarations)

    def rewrite(self, tokens: Tokens) -> None:
        for qualifier in tokens.find_all("__ubuf__"):
            self._take_declaration(tokens, qualifier)
        if not self._declarations:
            return
        with suppress(SourceError):  # an #include may have cut a function in two
            for function in functions_of(tokens):
                used = {tokens[i] for i in range(function.body, function.end)}
                used -= {tokens[i] for i in range(function.parameters, function.body)}
                for name in sorted(used & self._declarations.keys()):
                    if not _declares_again(tokens, function.body, function.end, name):
                        tokens.append(function.body, f" {self._declarations[name]}")

    def _take_declaration(self, tokens: Tokens, qualifier: int) -> None:
        name = qualifier + 1
        while is_name(tokens[name + 1]) or tokens[name + 1] == "::":
            name += 1
        if tokens[name + 1] != "[" or not _is_outside_functions(tokens, qualifier):
            return
        start = tokens.statement_start(qualifier)
        end = next((index for index in tokens.walk(qualifier, 1) if tokens[index] == ";"), None)
        if end is None:
            return
        words = {tokens[index] for index in range(start, end)}
        if words & {"typedef", "using", "="}:
            return
        if "extern" not in words:
            raise tokens.error(qualifier, "a __ubuf__ array outside a function must be extern")
        self._declarations[tokens[name]] = tokens.one_line(start, end)
        for index in range(start, end + 1):
            tokens.erase(index)


def _is_outside_functions(tokens: Tokens, index: int) -> bool:
    with suppress(SourceError):  # a namespace that closes here may open before an #include
        for position in tokens.walk(index, -1):
            if tokens[position] in ("(", "[", "{"):
                opener = tokens[tokens.statement_start(position)]
                return tokens[position] == "{" and (
                    opener == "namespace" or tokens[position - 1] in ('"C"', '"C++"')
                )
    return True


def _declares_again(tokens: Tokens, body: int, end: int, name: str) -> bool:
    """Whether the function's first mention of the name follows a type."""
    first = next(index for index in range(body, end) if tokens[index] == name)
    return is_name(tokens[first - 1]) and tokens[first - 1] not in ("return", "else", "sizeof")
