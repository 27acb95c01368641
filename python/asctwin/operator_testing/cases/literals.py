"""Reads a cell as a Python literal. Nothing in it is ever run."""

import ast
import math
import re
import sys
import warnings
from typing import Any

LONGEST_LITERAL = 1 << 20
DEEPEST_NESTING = 16

_NAMES = {"inf": math.inf, "nan": math.nan, "true": True, "false": False, "none": None}
_LONGEST_QUOTE = 60
_LONE_EXTENT = re.compile(r"\(\s*(\d+)\s*\)")
_LONE_SCALAR_SHAPE = re.compile(r"\(\s*\(\s*\)\s*\)")


class _Constants(ast.NodeTransformer):
    """Case lists write inf, nan and float("inf"), and spreadsheets write TRUE."""

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant(_NAMES[node.id.lower()]) if node.id.lower() in _NAMES else node

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        is_huge = isinstance(node.value, int) and node.value > sys.float_info.max
        return ast.Constant(math.inf) if is_huge else node  # as 1e999 is

    def visit_Call(self, node: ast.Call) -> ast.expr:
        match node:
            case ast.Call(ast.Name("float"), [ast.Constant(str(text))], []):
                return ast.Constant(float(text))
        return node


class _Words(_Constants):
    """Any other name is a string whose quotes were left off."""

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant(_NAMES.get(node.id.lower(), node.id))


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."


def parse_literal(text: str) -> Any:
    return _parse(text, text, _Constants())


def parse_words(text: str) -> Any:
    """Also takes `float32` for 'float32'."""
    return _parse(text, text, _Words())


def parse_shapes(text: str) -> Any:
    """Also takes a tuple of one without its comma: ((2, 3)) is one shape, and ((2), (3)) two."""
    source = "((),)" if _LONE_SCALAR_SHAPE.fullmatch(text) else _LONE_EXTENT.sub(r"(\1,)", text)
    value = _parse(text, source, _Constants())
    is_one_shape = nests(value, 0) and value and all(type(n) is int for n in value)
    return (value,) if is_one_shape else value


def nests(value: object, levels: int) -> bool:
    """Whether tuples and lists go deeper than that many levels."""
    if not isinstance(value, tuple | list):
        return False
    return levels == 0 or any(nests(item, levels - 1) for item in value)


def _parse(text: str, source: str, names: ast.NodeTransformer) -> Any:
    if len(text) > LONGEST_LITERAL:
        raise ValueError(f"{len(text):,} characters, and the limit is {LONGEST_LITERAL:,}")
    try:
        with warnings.catch_warnings(action="ignore"):  # about an escape such as \d
            tree = ast.parse(source.strip(), mode="eval")
        if not _is_too_deep(tree):
            return ast.literal_eval(names.visit(tree))
    except (SyntaxError, ValueError, TypeError, OverflowError, RecursionError, MemoryError):
        raise ValueError(f"{shortened(text)!r} is not a Python literal") from None
    raise ValueError(f"{shortened(text)!r} nests deeper than {DEEPEST_NESTING} levels")


def _is_too_deep(tree: ast.Expression) -> bool:
    level: list[ast.AST] = [tree.body]
    for _ in range(DEEPEST_NESTING + 1):
        level = [n for node in level for n in ast.iter_child_nodes(node) if isinstance(n, ast.expr)]
    return bool(level)
