"""Counts the operations in SIMT code for the timing model, which no hook would show to it.

    for (...) { y[i] = a * x[i]; }    becomes    for (...) { <note its operations>; y[i] = ...

The count is of the source, so it knows nothing of types, or of what the compiler hoists or folds.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from asctwin.driver.rewrite.statements import (
    Function,
    body_of,
    function_after,
    functions_of,
    name_before,
    statement_end,
)
from asctwin.driver.rewrite.tokens import Tokens, is_name

# In the order of device::ThreadArithmetic.
_KINDS = ("plain", "slow", "divisions", "series")
_MOST_OF_A_KIND = 0xFFFF
# A shorter branch is counted with the code around it, as if all lanes went through it.
_LEAST_IN_A_BRANCH = 8

# Each as in expf, __expf, hexp, h2exp and Simt::Exp.
_FUNCTION = r"(?:__|h2?)?(?:{})f?"
_SLOW = re.compile(_FUNCTION.format("exp(?:2|10|m1)?|log(?:2|10|1p)?|r?sqrt|rcp|pow|fdivide"), re.I)
_SERIES = re.compile(
    _FUNCTION.format(
        r"a?(?:sin|cos|sincos|tan)(?:h|pi|2)?|erf\w*|[lt]gamma|normcdf\w*|r?(?:cbrt|hypot)"
        r"|r?norm[34]d|fmod|rem(?:ainder|quo)|cyl_bessel_\w+"
    ),
    re.I,
)
_CONSTANT = re.compile(r"\.?\d.*|[A-Z][A-Z\d_]+|k[A-Z]\w*|sizeof|warpSize")
_NO_CALLS = {"sizeof", "static_cast", "reinterpret_cast", "const_cast", "constexpr", "return"}
_NO_CALLS |= {
    "",
    "if",
    "for",
    "while",
    "switch",
    "alignas",
    "decltype",
    "__attribute__",
    "requires",
}
_COMPILE_TIME = ("constexpr", "static_assert", "using", "typedef")
_LOOPS = ("for", "while", "do")


class _Stretch(NamedTuple):
    """A statement that runs as a whole, and the head of the loop that repeats it."""

    head: int
    first: int
    last: int
    is_optional: bool = False


def may_run_in_threads(text: str) -> bool:
    return "__simt_vf__" in text or "threadIdx" in text


def rewrite_thread_arithmetic(tokens: Tokens) -> None:
    counted: set[int] = set()
    stretches = {s for function in _thread_functions(tokens) for s in _stretches(tokens, function)}
    # Inner ones come first, and take their tokens away from those around them.
    for stretch in sorted(stretches, reverse=True):
        own = [index for index in range(stretch.head, stretch.last + 1) if index not in counted]
        counts = _count(tokens, own)
        if stretch.is_optional and counts["plain"] == counts.total() < _LEAST_IN_A_BRANCH:
            continue
        counted.update(own)
        if counts.total():
            _insert_note(tokens, stretch, counts)


def _thread_functions(tokens: Tokens) -> list[Function]:
    """Those that threads start in, and what they call in the same file."""
    entries = {function_after(tokens, index)[1] for index in tokens.find_all("__simt_vf__")}
    index_uses = tokens.find_all("threadIdx")
    # A compound literal, or a struct with an attribute, can look like a function.
    others = [function for function in functions_of(tokens) if function.name not in _NO_CALLS]
    found: list[Function] = []
    called: set[str] = set()
    while new := [
        function
        for function in others
        if function.body in entries
        or function.name in called
        or any(function.body < index < function.end for index in index_uses)
    ]:
        found += new
        others = [function for function in others if function not in new]
        inside = (index for function in new for index in range(function.body, function.end))
        called = {name_before(tokens, index) for index in inside if tokens[index] == "("}
    return found


def _stretches(tokens: Tokens, function: Function) -> Iterator[_Stretch]:
    yield _Stretch(function.body, function.body, function.end)
    for keyword in range(function.body, function.end):
        word = tokens[keyword]
        if word not in (*_LOOPS, "if", "else"):
            continue
        first = keyword + 1 if word == "else" else body_of(tokens, keyword)
        if tokens[first] == ";":  # also the end of a `do`
            continue
        last = statement_end(tokens, first)
        if word in _LOOPS:
            yield _Stretch(keyword, first, last)
        elif word == "if":
            yield _Stretch(first, first, last, is_optional=tokens[keyword + 1] != "constexpr")
        else:
            yield _Stretch(first, first, last, is_optional=not _ends_constexpr_if(tokens, keyword))


def _ends_constexpr_if(tokens: Tokens, else_keyword: int) -> bool:
    nearest = (index for index in tokens.walk(else_keyword - 1, -1) if tokens[index] == "if")
    return tokens[next(nearest, else_keyword) + 1] == "constexpr"


def _count(tokens: Tokens, indices: list[int]) -> Counter[str]:
    counts: Counter[str] = Counter()
    skipped_until = -1
    for index in indices:
        if index <= skipped_until:
            continue
        if (tokens[index], tokens[index + 1]) == ("if", "constexpr"):
            skipped_until = tokens.partner(index + 2)
        elif tokens[index] in _COMPILE_TIME:
            skipped_until = next((i for i in tokens.walk(index, 1) if tokens[i] in ";{}"), index)
        elif kind := _kind_of(tokens, index):
            counts[kind] += 1
    return counts


def _kind_of(tokens: Tokens, index: int) -> str | None:
    before, token, after = tokens[index - 1], tokens[index], tokens[index + 1]
    if token == "(":
        name = name_before(tokens, index)
        if name in _NO_CALLS:
            return None
        return "slow" if _SLOW.fullmatch(name) else "series" if _SERIES.fullmatch(name) else "plain"
    # A `<` or `>` may be a template's, so a comparison is counted by what it decides.
    if token in (*_LOOPS, "if", "?", "[", "<<", "^", "~"):
        return "plain"
    if token not in (*"+-*/%&|>",) or (token == before and token != ">"):
        return None
    if token == ">":
        return "plain" if after == ">" and tokens[index + 2] not in (*"(:>;,",) else None
    if _CONSTANT.fullmatch(before) and _CONSTANT.fullmatch(after):
        return None
    if token in "/%":
        divisor = tokens[index + 2] if after == "=" else after
        return "plain" if _CONSTANT.fullmatch(divisor) else "divisions"
    return None if token in "*&" and _is_of_a_pointer(tokens, index) else "plain"


def _is_of_a_pointer(tokens: Tokens, index: int) -> bool:
    """Whether a `*` or `&` is unary, or a part of a type."""
    before, after = tokens[index - 1], tokens[index + 1]
    follows_cast = before == ")" and tokens[index - 2] == "*"
    follows_operand = not follows_cast and (
        before in (")", "]") or before[-1].isalnum() or is_name(before)
    )
    is_declared = is_name(after) and tokens[index + 2] == "=" and tokens[index + 3] != "="
    return not follows_operand or after in (")", ">", ",") or is_declared


def _insert_note(tokens: Tokens, stretch: _Stretch, counts: Counter[str]) -> None:
    arguments = ", ".join(str(min(counts[kind], _MOST_OF_A_KIND)) for kind in _KINDS)
    note = f" ::asctwin::simt::NoteArithmetic({arguments});"
    if tokens[stretch.first] == "{":
        tokens.append(stretch.first, note)
    else:
        # The opening goes after the token before, since a `#pragma unroll` must stay with its loop.
        tokens.append(stretch.first - 1, f" {{{note}")
        tokens.append(stretch.last, " }")
