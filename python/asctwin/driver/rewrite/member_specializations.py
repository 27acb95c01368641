"""Explicit specializations inside a class, which the card's compiler takes and g++ does not.

template <int N = 0> void f();
template <> void f<1>() {}    becomes    template <int P = 0> requires (P == (1)) void f() {}
"""

import re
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


def rewrite_member_specializations(tokens: Tokens) -> None:
    primaries: dict[tuple[int, str], _Template] = {}
    for member in _member_templates(tokens):
        key = member.scope, member.name
        if member.parameters:
            primaries.setdefault(key, member)
        elif key in primaries:
            _constrain(tokens, member, primaries[key])


def _constrain(tokens: Tokens, member: _Template, primary: _Template) -> None:
    for index in range(member.keyword, member.keyword + 3):
        tokens.erase(index)
    if tokens[member.after_name] != "<":
        return  # Its arguments are deduced, so it is as good as an overload.
    arguments, end = _angle_list(tokens, member.after_name)
    names: dict[str, str] = {}

    def spelled(span: range) -> str:
        text = tokens.one_line(span[0], span[-1]) if span else ""
        return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)

    own_names = [f"asctwin_parameter_{number}" for number in range(len(primary.parameters))]
    declarations, conditions = [], []
    for number, (parameter, name) in enumerate(zip(primary.parameters, own_names, strict=True)):
        equals = next((index for index in parameter if tokens[index] == "="), parameter.stop)
        kind = range(parameter.start, equals)
        if len(kind) > 1 and is_name(tokens[kind[-1]]) and tokens[kind[-2]] != "::":
            names[tokens[kind[-1]]], kind = name, kind[:-1]
        default = spelled(range(equals + 1, parameter.stop))
        value = spelled(arguments[number]) if number < len(arguments) else default
        is_type = spelled(kind) in ("class", "typename")
        conditions.append(f"__is_same({name}, {value})" if is_type else f"{name} == ({value})")
        # A function's own parameters may no longer name it, so that it cannot be deduced.
        suffix = "" if member.is_class else f" = {default or value}"
        declarations.append(f"{spelled(kind)} {name}{suffix}")
    head = f"template <{', '.join(declarations)}> requires ({' && '.join(conditions)})"
    tokens.replace(member.keyword, head)
    for index in range(member.after_name, end + 1):
        tokens.erase(index)
    if member.is_class:
        tokens.replace(member.after_name, f"<{', '.join(own_names)}>")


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
