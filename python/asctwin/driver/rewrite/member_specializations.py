"""Explicit specializations inside a class, which the card's compiler takes and g++ does not.

template <int N = 0> void f();
template <> void f<1>() {}    becomes    template <int P = 0> requires (P == (1)) void f() {}
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from asctwin.driver.rewrite.tokens import Tokens, is_name

SPECIALIZATION = re.compile(r"template\s*<\s*>")
_CLASS_KEYS = ("class", "struct", "union")


class _Template(NamedTuple):
    scope: int  # the brace that opens its class
    keyword: int
    parameters: list[range]
    is_class: bool
    name: str
    after_name: int


class _Parameter(NamedTuple):
    kind: str
    name: str
    default: str
    argument: str


def rewrite_member_specializations(tokens: Tokens) -> None:
    primaries: dict[tuple[int, str], list[_Template]] = defaultdict(list)
    for member in _member_templates(tokens):
        declarations = primaries[member.scope, member.name]
        has_arguments = tokens[member.after_name] == "<"
        if member.parameters and not has_arguments:
            declarations.append(member)
        elif declarations and not member.parameters:
            for index in range(member.keyword, member.keyword + 3):
                tokens.erase(index)
            if member.is_class:
                _make_partial(tokens, member, declarations)
            elif has_arguments:  # Otherwise it is as good as an overload.
                _constrain(tokens, member, declarations[0])


def _make_partial(tokens: Tokens, member: _Template, declarations: list[_Template]) -> None:
    """g++ 12 misplaces a constrained one, so the template gets a parameter to leave open."""
    for primary in declarations:
        default = " = void" if primary is declarations[0] else ""
        tokens.replace(primary.parameters[-1].stop, f", class{default}>")
    arguments = [
        parameter.argument for parameter in _take_arguments(tokens, member, declarations[0])
    ]
    tokens.replace(member.keyword, "template <class asctwin_open>")
    tokens.replace(member.after_name, f"<{', '.join(arguments)}, asctwin_open>")


def _constrain(tokens: Tokens, member: _Template, primary: _Template) -> None:
    declarations, conditions = [], []
    for kind, name, default, argument in _take_arguments(tokens, member, primary):
        is_type = kind in ("class", "typename")
        conditions.append(
            f"__is_same({name}, {argument})" if is_type else f"{name} == ({argument})"
        )
        # The function's own parameters may no longer name it, so that it cannot be deduced.
        declarations.append(f"{kind} {name} = {default or argument}")
    head = f"template <{', '.join(declarations)}> requires ({' && '.join(conditions)})"
    tokens.replace(member.keyword, head)


def _take_arguments(tokens: Tokens, member: _Template, primary: _Template) -> list[_Parameter]:
    """Erases them. The parameters get new names, which the body cannot have."""
    arguments, end = _angle_list(tokens, member.after_name)
    names: dict[str, str] = {}

    def spelled(span: range) -> str:
        text = tokens.one_line(span[0], span[-1]) if span else ""
        return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)

    found = []
    for number, parameter in enumerate(primary.parameters):
        equals = next((index for index in parameter if tokens[index] == "="), parameter.stop)
        kind, name = range(parameter.start, equals), f"asctwin_parameter_{number}"
        if len(kind) > 1 and is_name(tokens[kind[-1]]) and tokens[kind[-2]] != "::":
            names[tokens[kind[-1]]], kind = name, kind[:-1]
        default = spelled(range(equals + 1, parameter.stop))
        argument = spelled(arguments[number]) if number < len(arguments) else default
        found.append(_Parameter(spelled(kind), name, default, argument))
    for index in range(member.after_name, end + 1):
        tokens.erase(index)
    return found


def _member_templates(tokens: Tokens) -> Iterator[_Template]:
    scopes: list[int] = []
    for index in sorted(i for word in ("{", "}", "template") for i in tokens.find_all(word)):
        if tokens[index] == "{":
            scopes.append(index)
        elif tokens[index] == "}":
            del scopes[-1:]
        elif scopes and tokens[index + 1] == "<" and _opens_class(tokens, scopes[-1]):
            parameters, end = _angle_list(tokens, index + 1)
            is_class = tokens[end + 1] in _CLASS_KEYS
            name = range(end + 2, end + 3) if is_class else _function_name(tokens, end + 1)
            spelling = "".join(tokens[position] for position in name)
            yield _Template(scopes[-1], index, parameters, is_class, spelling, name.stop)


def _opens_class(tokens: Tokens, brace: int) -> bool:
    for index in tokens.walk(brace - 1, -1):
        if tokens[index] in (*_CLASS_KEYS, "namespace", ";", "{", "}"):
            return tokens[index] in _CLASS_KEYS
    return False


def _function_name(tokens: Tokens, start: int) -> range:
    """The name before the first list of parameters, less its template arguments."""
    index, name = start, range(0)
    while tokens[index] not in ("", ";", "{", "="):
        if tokens[index] == "operator" and tokens[index + 1] in ("(", "["):
            return range(index, index + 3)
        if tokens[index] == "<":
            index = _angle_list(tokens, index)[1]
        elif tokens[index] == "(":
            if tokens[index - 1] not in ("__attribute__", "decltype"):
                break
            index = tokens.partner(index)
        elif is_name(tokens[index]):
            name = range(index, index + 1)
        index += 1
    return name


def _angle_list(tokens: Tokens, opener: int) -> tuple[list[range], int]:
    """Its items, and the index of its `>`."""
    items, start, depth, index = [], opener + 1, 0, opener
    for index in tokens.walk(opener, 1):
        depth += (tokens[index] == "<") - (tokens[index] == ">")
        is_end = depth == 0 or tokens[index] == ";"
        if is_end or (depth == 1 and tokens[index] == ","):
            items.append(range(start, index))
            start = index + 1
        if is_end:
            break
    return [item for item in items if item], index
