"""Tells from its definition whether a name works, refuses its use, or is accepted and idle."""

import re
from pathlib import Path

from clang.cindex import Cursor, CursorKind

from .syntax import FUNCTIONS, comment_on, file_of, kind_of

_IDLE_RESULTS = ("*this", "ACL_SUCCESS")
_IDLE_EXPANSION = re.compile(r"|\(\(void\).*|static_assert\(true\)")


def _statements(function: Cursor) -> list[Cursor]:
    bodies = [c for c in function.get_children() if kind_of(c) is CursorKind.COMPOUND_STMT]
    return [statement for body in bodies for statement in body.get_children()]


def _is_static_assert(statement: Cursor) -> bool:
    return [kind_of(child) for child in statement.get_children()] == [CursorKind.STATIC_ASSERT]


def only_refuses(function: Cursor) -> bool:
    statements = _statements(function)
    return len(statements) == 1 and _is_static_assert(statements[0])


def _spelling(expression: Cursor) -> str:
    """Enough of it to recognize `*this` and a constant. A macro's tokens are out of reach."""
    kind, children = kind_of(expression), list(expression.get_children())
    if kind is CursorKind.CXX_THIS_EXPR:
        return "this"
    if kind is CursorKind.UNARY_OPERATOR:
        return "*" + _spelling(children[0])
    if kind is CursorKind.UNEXPOSED_EXPR and len(children) == 1:
        return _spelling(children[0])
    return expression.spelling if kind is CursorKind.DECL_REF_EXPR else "?"


def _is_idle(statement: Cursor) -> bool:
    kind, children = kind_of(statement), list(statement.get_children())
    if kind is CursorKind.RETURN_STMT:
        return all(_spelling(result) in _IDLE_RESULTS for result in children)
    if kind is CursorKind.CXX_STATIC_CAST_EXPR:  # ASCTWIN_ENTER() in a fast build
        return [kind_of(child) for child in children] == [CursorKind.INTEGER_LITERAL]
    if kind is CursorKind.CALL_EXPR and statement.referenced is not None:
        return kind_of(statement.referenced) in FUNCTIONS and does_nothing(statement.referenced)
    return kind is CursorKind.NULL_STMT or _is_static_assert(statement)


def is_marked_idle(declaration: Cursor) -> bool:
    """For a body that is not empty, but stands for nothing that the card does there."""
    return comment_on(declaration).startswith("No effect")


def does_nothing(function: Cursor) -> bool:
    if is_marked_idle(function):
        return True
    definition = function.get_definition()
    return definition is not None and all(map(_is_idle, _statements(definition)))


def expansion_of(macro: Cursor) -> str:
    name, *tokens = macro.get_tokens()
    words = [token.spelling for token in tokens]
    has_parameters = words[:1] == ["("] and tokens[0].extent.start.offset == name.extent.end.offset
    return "".join(words[words.index(")") + 1 :] if has_parameters else words)


def expands_to_nothing(macro: Cursor) -> bool:
    """A macro under #ifndef is left out: the driver defines it, or it is there to be tested."""
    header: Path = file_of(macro)
    is_idle = _IDLE_EXPANSION.fullmatch(expansion_of(macro)) is not None
    return is_idle and f"#ifndef {macro.spelling}\n" not in header.read_text()
