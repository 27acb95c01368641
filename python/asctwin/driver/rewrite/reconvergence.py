"""Marks where the lanes of a warp come together again after a branch or a loop.

On the device a warp runs in lockstep, so lanes that skip a statement wait at its end. Here each
thread runs alone, so every such statement that holds a warp operation gets an object that waits:

    if (odd) x = asc_shfl(x, 1);    becomes    { Divergence d; if (odd) x = asc_shfl(x, 1); }
"""

import re
from bisect import bisect_left

from asctwin.driver.rewrite.statements import (
    BRANCHES,
    Function,
    body_of,
    function_after,
    functions_of,
    name_before,
    statement_end,
)
from asctwin.driver.rewrite.tokens import Tokens

_WARP_OPERATION = re.compile(
    r"\b(?:(?:asc_|__)shfl(?:_up|_down|_xor)?|asc_(?:all|any|ballot|activemask)"
    r"|asc_reduce_(?:add|max|min)|Warp(?:Shfl|Reduce)\w*Sync|(?:All|Any|Ballot)Sync|ActiveMask"
    r"|coalesced_threads)\b"
)

_ENTRY_QUALIFIERS = ("__global__", "__simt_vf__")


class Reconvergence:
    """Rewrites the pieces of one source, in order."""

    def __init__(self) -> None:
        self._callers: set[str] = set()  # of a warp operation, directly or not

    def concerns(self, text: str) -> bool:
        return any(name in text for name in self._callers) or bool(_WARP_OPERATION.search(text))

    def rewrite(self, tokens: Tokens) -> None:
        functions = _callees(tokens)
        calls = self._find_calls(tokens, functions)
        for function in functions:
            if _holds(calls, function.body, function.end) and _may_return_early(tokens, function):
                tokens.append(function.body, _divergence(function.body))

        do_tails: set[int] = set()
        for start in sorted(index for word in BRANCHES for index in tokens.find_all(word)):
            if start in (0, *do_tails) or tokens[start + 1] == "constexpr":
                continue
            end = statement_end(tokens, start)
            if tokens[start] == "do":
                do_tails.add(tokens.partner(end - 1) - 1)
            if _holds(calls, start, end):
                _mark_branch(tokens, calls, start, end)

    def _find_calls(self, tokens: Tokens, functions: list[Function]) -> list[int]:
        """The calls that lead to a warp operation."""
        called = [(index, name_before(tokens, index)) for index in tokens.find_all("(")]
        self._callers.update(name for _, name in called if _WARP_OPERATION.fullmatch(name))
        while True:
            calls = [index for index, name in called if name in self._callers]
            found = {f.name for f in functions if _holds(calls, f.body, f.end)}
            if found <= self._callers:
                return calls
            self._callers |= found


def _callees(tokens: Tokens) -> list[Function]:
    """The functions that threads can call: all but those that they start in."""
    entries = {
        function_after(tokens, index)[1]
        for qualifier in _ENTRY_QUALIFIERS
        for index in tokens.find_all(qualifier)
    }
    return [function for function in functions_of(tokens) if function.body not in entries]


def _holds(calls: list[int], first: int, last: int) -> bool:
    return bisect_left(calls, first) < bisect_left(calls, last)


def _may_return_early(tokens: Tokens, function: Function) -> bool:
    returns = (i for i in range(function.body, function.end) if tokens[i] == "return")
    first = next(returns, None)
    return first is not None and statement_end(tokens, first) + 1 != function.end


def _mark_branch(tokens: Tokens, calls: list[int], start: int, end: int) -> None:
    _enclose(tokens, start, end)
    body = body_of(tokens, start)
    body_end = statement_end(tokens, body)
    if tokens[start] == "if":
        # Both arms may call one function, and must not meet in it.
        other = body_end + 2
        if _holds(calls, other, end) and tokens[other] not in BRANCHES:
            _enclose(tokens, other, end)
    elif tokens[start] != "switch" and any(tokens[i] == "continue" for i in range(body, body_end)):
        _enclose(tokens, body, body_end)


def _enclose(tokens: Tokens, start: int, end: int) -> None:
    # The opening goes after the token before, since a `#pragma unroll` must stay with its loop.
    tokens.append(start - 1, " {" + _divergence(start))
    tokens.append(end, " }")


def _divergence(index: int) -> str:
    return f" const ::asctwin::simt::Divergence asctwin_divergence_{index}({index});"
