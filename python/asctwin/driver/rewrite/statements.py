"""Finds the extent of statements and functions in tokens of C++."""

from itertools import takewhile
from typing import NamedTuple

from asctwin.driver.rewrite.tokens import Tokens, is_name

BRANCHES = ("if", "for", "while", "switch", "do")

_AFTER_PARAMETERS = ("const", "noexcept", "mutable", "override", "final")
_NOT_NAMES = frozenset(
    {"__attribute__", "__launch_bounds__", "alignas", "decltype", "noexcept", "requires"}
)


class Function(NamedTuple):
    name: str
    parameters: int  # the `(`
    body: int  # the `{`
    end: int


def functions_of(tokens: Tokens) -> list[Function]:
    """The definitions of functions and of named lambdas."""
    functions = []
    for opening in tokens.find_all("("):
        body = tokens.partner(opening) + 1
        while tokens[body] in _AFTER_PARAMETERS:
            body += 1
        if tokens[body] == "->":
            body = next((i for i in tokens.walk(body, 1) if tokens[i] in (*"{;)]}",)), body)
        if tokens[body] == "{":
            name = name_before(tokens, opening)
            if name not in ("", "constexpr", *BRANCHES):
                functions.append(Function(name, opening, body, tokens.partner(body)))
    return functions


def body_of(tokens: Tokens, keyword: int) -> int:
    """The first token of what an `if`, `for`, `while`, `switch` or `do` controls."""
    if tokens[keyword] == "do":
        return keyword + 1
    return tokens.partner(keyword + 1 + (tokens[keyword + 1] == "constexpr")) + 1


def clauses_of(tokens: Tokens, keyword: int) -> tuple[int, int] | None:
    """The two `;` of a `for`, unless it runs over a range."""
    if tokens[keyword + 1] != "(":
        return None
    inside = top_level(tokens, keyword + 1, tokens.partner(keyword + 1))
    found = [index for index in inside if tokens[index] == ";"]
    return (found[0], found[1]) if len(found) == 2 else None


def top_level(tokens: Tokens, before: int, after: int) -> list[int]:
    """The tokens between two, without the insides of brackets."""
    return list(takewhile(lambda index: index < after, tokens.walk(before + 1, 1)))


def statement_end(tokens: Tokens, start: int) -> int:
    """The last token of the statement that begins at `start`."""
    first = tokens[start]
    if first == "{":
        return tokens.partner(start)
    if first == "[" and tokens[start + 1] == "[":  # an attribute
        return statement_end(tokens, tokens.partner(start) + 1)
    if first == "case" or tokens[start + 1] == ":":  # a label
        colon = next((index for index in tokens.walk(start, 1) if tokens[index] == ":"), start)
        return statement_end(tokens, colon + 1)
    if first in ("try", "catch"):
        end = tokens.partner(start + 1 if first == "try" else tokens.partner(start + 1) + 1)
        return statement_end(tokens, end + 1) if tokens[end + 1] == "catch" else end
    if first == "do":
        tail = statement_end(tokens, start + 1) + 1
        if tokens[tail] != "while" or tokens[tokens.partner(tail + 1) + 1] != ";":
            raise tokens.error(start, "this 'do' has no 'while (...);'")
        return tokens.partner(tail + 1) + 1
    if first in ("if", "for", "while", "switch"):
        end = statement_end(tokens, body_of(tokens, start))
        has_else = first == "if" and tokens[end + 1] == "else"
        return statement_end(tokens, end + 2) if has_else else end
    for index in tokens.walk(start, 1):
        if tokens[index] == ";":
            return index
    raise tokens.error(start, "this statement has no ';'")


def function_after(tokens: Tokens, start: int) -> tuple[str, int | None]:
    """The name of the function being declared at `start`, and the `{` of its body if it has one."""
    name = ""
    for index in tokens.walk(start, 1):
        if tokens[index] in (";", "{"):
            return name, index if tokens[index] == "{" else None
        if tokens[index] == "(" and not name:
            before = name_before(tokens, index)
            name = "" if before in _NOT_NAMES else before
    return name, None


def name_before(tokens: Tokens, parenthesis: int) -> str:
    """The `f` of `f(` or `f<...>(`, or of a lambda `f = [...](`. Empty if there is none."""
    index = parenthesis - 1
    if tokens[index] == "]" and tokens[tokens.partner(index) - 1] == "=":
        index = tokens.partner(index) - 2
    elif tokens[index] == ">":
        depth = 0
        for position in tokens.walk(index, -1):
            depth += (tokens[position] == ">") - (tokens[position] == "<")
            if depth == 0 or tokens[position] in (";", "(", "{"):
                index = position - 1
                break
    return tokens[index] if is_name(tokens[index]) else ""
