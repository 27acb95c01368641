"""Rewrites variables declared `__ubuf__` into references to the running core's UB.

    __ubuf__ float tile[32][33];    becomes    typedef float T[32][33]; auto& tile = <UB as T>;

A pointer to UB is an ordinary variable, and only loses the qualifier. The same goes for the
qualifiers of the cube's memories.
"""

from dataclasses import dataclass

from asctwin.driver.flags import MEMORY_QUALIFIERS
from asctwin.driver.rewrite.tokens import Tokens, is_name

_ALIGNMENT_KEYWORDS = ("alignas", "__attribute__")
_NOT_VARIABLES = ("typedef", "using", "return", "template", "friend")


@dataclass
class _Declaration:
    names: list[int]
    storage: list[int]  # `static` and `extern`
    alignments: list[int]  # the first token of each alignas(...) or __attribute__(...)
    semicolon: int


def rewrite_ub_variables(tokens: Tokens) -> None:
    for qualifier in MEMORY_QUALIFIERS:
        for index in tokens.find_all(qualifier):
            tokens.erase(index)
            start = tokens.statement_start(index)
            if tokens[start - 1] not in ("(", "[") and (found := _parse(tokens, start, qualifier)):
                _rewrite(tokens, start, found, MEMORY_QUALIFIERS[qualifier])


def _parse(tokens: Tokens, start: int, qualifier: str) -> _Declaration | None:
    """The statement at `start`, if it declares arrays or scalars and nothing else."""
    found = _Declaration([], [], [], start)
    template_depth, name = 0, None
    for index in tokens.walk(start, 1):
        token = tokens[index]
        template_depth += (token == "<") - (token == ">")
        if token in _NOT_VARIABLES or token in ("{", "}") or template_depth < 0:
            return None
        if template_depth:
            if token in (qualifier, ";"):
                return None
        elif token in _ALIGNMENT_KEYWORDS and tokens[index + 1] == "(":
            found.alignments.append(index)
        elif token in ("static", "extern"):
            found.storage.append(index)
        elif token in (",", ";") and name is not None:
            found.names.append(name)
            if token == ";":
                found.semicolon = index
                return found
        elif token == "=" and tokens[index - 1] == "]" and tokens[index + 1] == "{":
            raise tokens.error(index, f"a {qualifier} array cannot have an initializer")
        elif is_name(token):
            name = index
        elif token == "(":
            if tokens[index - 1] not in (*_ALIGNMENT_KEYWORDS, "decltype"):
                return None
        elif token not in ("[", "::", ">"):
            return None
    return None


def _rewrite(tokens: Tokens, start: int, declaration: _Declaration, space: str) -> None:
    alignment = ""
    for first in declaration.alignments:
        last = tokens.partner(first + 1)
        alignment += f" {tokens.one_line(first, last)}"
        for index in range(first, last + 1):
            tokens.erase(index)
    for index in declaration.storage:
        tokens.erase(index)
    tokens.prepend(start, "typedef ")
    in_ub = space == MEMORY_QUALIFIERS["__ubuf__"]
    static = (
        "StaticUbVariable<" if in_ub else f"StaticCubeVariable<::asctwin::arch::Space::{space}, "
    )
    is_dynamic = in_ub and any(tokens[index] == "extern" for index in declaration.storage)
    for index in declaration.names:
        name = tokens[index]
        tokens.replace(index, f"asctwin_ub_{name}")
        if is_dynamic:
            code = f" auto& {name} = ::asctwin::DynamicUbVariable<asctwin_ub_{name}>();"
        else:
            # The site's address identifies the variable, and its type has the alignment.
            code = (
                f" static struct{alignment} {{}} asctwin_site_{name};"
                f" auto& {name} = ::asctwin::{static}asctwin_ub_{name}>"
                f"(asctwin_site_{name});"
            )
        tokens.append(declaration.semicolon, code)
