"""Lets the checker see a read of a local array that nothing has written.

    float weights[4];    becomes    float weights[4]; <mark weights as unwritten>;

The compilers' own -ftrivial-auto-var-init will not do: g++'s pattern is no NaN, so arithmetic
loses it, and both fold the reads away.
"""

import re

from asctwin.driver.rewrite.tokens import Tokens, is_name

_MARK = "::asctwin::simt::MarkArrayUnwritten"
# Finds nearly every statement of interest, and is much quicker than making tokens.
_LIKELY = re.compile(r"\w\s+\w+\s*(?:\[[^][;]+\]\s*)+[;,]")

_BEFORE_BLOCK = ("const", "noexcept", "mutable", "else", "do", "try")
_NOT_PARAMETERS = ("alignas", "decltype", "__attribute__")
# A statement with one of these declares no array on the stack, though it may look so.
_OTHER_WORDS = {
    *("return", "delete", "throw", "new", "sizeof", "else", "do", "goto"),
    *("typedef", "using", "static", "extern", "thread_local", "__thread", "register", "__ubuf__"),
    *("not", "compl", "and", "or", "xor", "bitand", "bitor", "and_eq", "or_eq", "xor_eq", "not_eq"),
    *("co_return", "co_yield", "co_await"),
}


def may_declare_arrays(text: str) -> bool:
    return _LIKELY.search(text) is not None


def rewrite_own_arrays(tokens: Tokens) -> None:
    holds_statements = [False]  # for each open bracket
    index = 0
    while token := tokens[index]:
        if token in ("(", "["):
            holds_statements.append(False)
        elif token == "{":
            holds_statements.append(_opens_block(tokens, index, holds_statements[-1]))
        elif token in (")", "]", "}") and len(holds_statements) > 1:
            holds_statements.pop()
        if token in ("{", "}", ";") and holds_statements[-1]:
            _mark_arrays(tokens, index + 1)
        index += 1


def _opens_block(tokens: Tokens, brace: int, is_in_block: bool) -> bool:
    before = tokens[brace - 1]
    if before == ")":
        return tokens[tokens.partner(brace - 1) - 1] not in _NOT_PARAMETERS
    return before in _BEFORE_BLOCK or (is_in_block and before in ("{", "}", ";", ":", "]"))


def _mark_arrays(tokens: Tokens, start: int) -> None:
    """If the statement at `start` is a plain type and then variables with no initializer."""
    names: list[str] = []
    for index in tokens.walk(start, 1):
        token = tokens[index]
        if token == ";":
            for name in names:
                tokens.append(index, f" {_MARK}({name}, sizeof({name}));")
            return
        if token in _OTHER_WORDS or not (is_name(token) or token in ("::", "[", ",")):
            return
        if token == "[" and is_name(tokens[index - 1]):
            has_type = index - 2 >= start and is_name(tokens[index - 2])
            if not (has_type or names):
                return
            names.append(tokens[index - 1])
