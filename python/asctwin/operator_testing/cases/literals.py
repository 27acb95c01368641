"""Reads a cell as a Python literal. Nothing in it is ever run."""

import ast
import math
from typing import Any

_NAMES = {"inf": math.inf, "nan": math.nan, "true": True, "false": False, "none": None}
_LONGEST_QUOTE = 60


class _Constants(ast.NodeTransformer):
    """Case lists write inf, nan and float("inf"), and spreadsheets write TRUE."""

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant(_NAMES[node.id.lower()]) if node.id.lower() in _NAMES else node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        match node:
            case ast.Call(ast.Name("float"), [ast.Constant(str(text))], []):
                return ast.Constant(float(text))
        return node


def parse_literal(text: str) -> Any:
    try:
        return ast.literal_eval(_Constants().visit(ast.parse(text.strip(), mode="eval")))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        shown = text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."
        raise ValueError(f"{shown!r} is not a Python literal") from None
