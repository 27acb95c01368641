"""Pointers that go from one address space into another."""

import re
from collections.abc import Iterator, Set

from asctwin.driver.rules.calls import calls_of
from asctwin.driver.rules.outline import WORD, Function, Outline, Violation

_SPACE = r"__(?P<space>gm|ubuf)__"
_POINTER = rf"{_SPACE}[\w\s:]*\*\s*"
_DECLARATION = re.compile(rf"{_POINTER}(?:(?:const|__restrict\w*)\s+)*(?P<name>\w+)\s*(?=[=;,)])")
# A pointer by its name, perhaps with an offset.
_VALUE = r"\s*\(?\s*(?P<value>\w+)\s*(?=[+;,)]|$)"
_INITIALIZED = re.compile(rf"{_DECLARATION.pattern}={_VALUE}")
_CAST = re.compile(rf"{_POINTER}[)>]{_VALUE}")
_ASSIGNED = re.compile(rf"[;{{}}]\s*(?P<name>\w+)\s*={_VALUE}")
_PLAIN_GLOBAL_BUFFER = re.compile(
    r"SetGlobalBuffer\s*\(\s*(?:\(|\w+_cast\s*<)(?![^*]*__(?:gm|ubuf)__)"
    rf"(?P<type>[\w\s:]*)\*\s*[)>]{_VALUE}"
)
_GM_ALIAS = re.compile(r"using\s+(\w+)\s*=[^;]*__gm__|typedef\b[^;]*__gm__[^;]*\b(\w+)\s*;")


def wrong_spaces(outline: Outline, words: dict[Function, Set[str]]) -> Iterator[Violation | None]:
    for function, callees in words.items():
        text = outline.code[function.start : function.end]
        spaces = _declared_spaces(text)
        for position, name, needed in _uses(outline, function, spaces, callees) if spaces else ():
            if spaces.get(name, needed) != needed:
                target = f"a __{needed}__ one" if needed else "a plain one for SetGlobalBuffer"
                message = f"{name} is a __{spaces[name]}__ pointer, and cannot become {target}"
                yield outline.violation(function, position, message)


def _declared_spaces(text: str) -> dict[str, str]:
    """Of each pointer whose name has one meaning in the function."""
    declared: dict[str, list[str]] = {}
    for declaration in _DECLARATION.finditer(text):
        declared.setdefault(declaration["name"], []).append(declaration["space"])
    if not declared:
        return {}
    names = re.findall(r"(?:\w\s+|[\w>]\s*[*&]+\s*|>\s+)(\w+)\s*(?=[=;,){\[:])", text)
    return {
        name: spaces[0]
        for name, spaces in declared.items()
        if len(set(spaces)) == 1 and names.count(name) == len(spaces)
    }


def _uses(
    outline: Outline, function: Function, spaces: dict[str, str], callees: Set[str]
) -> Iterator[tuple[int, str, str]]:
    """Each place where a name is used as a pointer, and the space that is needed there."""
    span = (outline.code, function.body - 1, function.end)
    for pattern in (_INITIALIZED, _CAST):
        for use in pattern.finditer(*span):
            yield use.start("value"), use["value"], use["space"]
    for use in _ASSIGNED.finditer(*span) if len(set(spaces.values())) > 1 else ():
        if use["name"] in spaces:
            yield use.start("value"), use["value"], spaces[use["name"]]
    for use in _PLAIN_GLOBAL_BUFFER.finditer(*span):
        aliases = {"".join(names) for names in _GM_ALIAS.findall(outline.code)}
        if aliases.isdisjoint(WORD.findall(use["type"])):
            yield use.start("value"), use["value"], ""
    for name in sorted(callees):
        callee = outline.by_name[name][0]
        if "__gm__" not in callee.head and "__ubuf__" not in callee.head:
            continue
        for call in _calls_and_vector_calls(outline, function, name):
            parameters = outline.parameters(callee)
            arguments = outline.arguments(call.end() - 1)
            # A SIMT function's arguments come after the number of threads.
            arguments = arguments[1:] if "__simt_vf__" in callee.head else arguments
            for parameter, (position, argument) in zip(parameters, arguments, strict=False):
                needed = _DECLARATION.search(f"{parameter})")
                value = re.match(_VALUE, argument)
                if not (needed and value):
                    continue
                is_wrong = spaces.get(value["value"], needed["space"]) != needed["space"]
                if is_wrong and outline.only_function(name):
                    yield position + value.start("value"), value["value"], needed["space"]


def _calls_and_vector_calls(
    outline: Outline, caller: Function, name: str
) -> Iterator[re.Match[str]]:
    yield from calls_of(outline, caller, name)
    call = re.compile(rf"(?:asc_vf_call|VF_CALL)\s*<\s*{name}\s*(?:<[^;()]*>)?\s*>\s*\(")
    yield from call.finditer(outline.code, caller.body, caller.end)
