"""The statements that no build compiled, which gcov therefore knows nothing of.

A kernel is built for one key at a time, so most of its templates are never instantiated. Without
these lines, a list that reaches one key of ten could seem to cover everything.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

_NOT_CODE = re.compile(
    r"""//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\\n])*'"""
    r"|^[ \t]*#(?:.*\\\n)*.*",
    re.M,
)
_PUNCTUATION = re.compile(r"[{}();\n]")
_OPENS_CODE = re.compile(r"(\)|\belse|\bdo)(\s*(const|noexcept|override|mutable))*\s*$")
_IS_CONSTANT = re.compile(r"(?<!if )\bconstexpr\b")
_MAKES_NO_CODE = re.compile(r"\s*((static\s+)?constexpr|using|typedef|static_assert)\b|\s*$")


@dataclass
class _Block:
    first_line: int
    is_code: bool
    is_constant: bool
    statements: list[int] = field(default_factory=list)  # their first lines


def unbuilt_lines(source: str, built: Collection[int]) -> list[int]:
    """The first lines of the statements in each block that has none of the `built` lines."""
    text = _NOT_CODE.sub(lambda match: "\n" * match[0].count("\n"), source)
    blocks, unbuilt = [_Block(0, False, False)], []
    line, start, parentheses = 1, 0, 0
    for mark in _PUNCTUATION.finditer(text):
        line += mark[0] == "\n"
        parentheses += (mark[0] == "(") - (mark[0] == ")")
        if mark[0] not in "{};" or parentheses:
            continue
        before, start, outer = text[start : mark.start()], mark.end(), blocks[-1]
        if mark[0] == "{":
            is_code = outer.is_code or bool(_OPENS_CODE.search(before))
            is_constant = outer.is_constant or bool(_IS_CONSTANT.search(before))
            blocks.append(_Block(line, is_code, is_constant))
        elif mark[0] == ";":
            if outer.is_code and not outer.is_constant and not _MAKES_NO_CODE.match(before):
                outer.statements.append(line - before.lstrip().count("\n"))
        elif len(blocks) > 1:
            blocks.pop()
            # The lines of its braces may also hold an `if` or an `else if` that was built.
            inside = {*range(outer.first_line + 1, line), *outer.statements}
            unbuilt += outer.statements if inside.isdisjoint(built) else []
    return sorted(set(unbuilt))
