"""Calls that device code cannot make: of a host function, and of itself."""

import re
from collections.abc import Iterator, Set

from asctwin.driver.rules.outline import WORD, Function, Outline, Violation

_BEFORE_A_CALL = re.compile(r"(?:[^\w\s.>:&*~]|(?<!-)>\s|\s[:&*]|\b(?:return|else|do)|^)\s*$")
_UNEVALUATED = re.compile(r"\b(?:sizeof|decltype|noexcept|requires)\b[^;{}]*$")


def calls_of(outline: Outline, caller: Function, name: str) -> Iterator[re.Match[str]]:
    """The unqualified calls that give each parameter an argument. Each match ends at its `(`."""
    call = re.compile(rf"{name}(?<!\w{name})\s*\(")
    count = len(outline.parameters(outline.by_name[name][0]))
    for match in call.finditer(outline.code, caller.body, caller.end):
        before = outline.code[max(match.start() - 200, caller.body) : match.start()]
        if not _BEFORE_A_CALL.search(before) or _UNEVALUATED.search(before):
            continue
        if len(outline.arguments(match.end() - 1)) == count:
            yield match


def words_by_function(outline: Outline) -> dict[Function, Set[str]]:
    """The names of the user's functions that each device function mentions."""
    return {
        function: outline.by_name.keys() & WORD.findall(outline.body_of(function))
        for function in outline.device_functions
    }


def host_calls(outline: Outline, words: dict[Function, Set[str]]) -> Iterator[Violation | None]:
    for name in sorted(set().union(*words.values())):
        if any(function.is_device or function.is_constant for function in outline.by_name[name]):
            continue
        message = f"a kernel cannot call {name}, which is not declared __aicore__"
        users = [caller for caller in words if name in words[caller]]
        calls = [(caller, call) for caller in users for call in calls_of(outline, caller, name)]
        if calls and outline.only_function(name):
            yield from (outline.violation(caller, call.start(), message) for caller, call in calls)
            continue
        # Only the compiler knows what the name means, so the function itself tells if it runs.
        for function in outline.by_name[name]:
            if function.is_defined:
                position = function.start + function.head.find(name)
                yield Violation(position, message, function.body)


def recursion(outline: Outline, words: dict[Function, Set[str]]) -> Iterator[Violation | None]:
    """With overloads or an `if constexpr`, the compiler may unfold what looks like recursion."""
    plain = {
        function.name: function
        for function in words
        if sum(other.is_defined for other in outline.by_name[function.name]) == 1
        and not function.is_constant
        and not re.search(r"\bif\s+constexpr\b", outline.body_of(function))
    }
    graph = {
        name: {
            callee: call
            for callee in sorted(words[function] & plain.keys())
            for call in calls_of(outline, function, callee)
        }
        for name, function in plain.items()
    }
    cyclic = {name for name in graph if name in _reachable(graph, name, graph.keys())}
    certain = set(filter(outline.only_function, cyclic))
    for name in sorted(certain):
        for callee in graph[name].keys() & certain:
            if name == callee or name in _reachable(graph, callee, certain):
                way = "itself" if name == callee else f"itself through {callee}"
                message = f"a kernel cannot recurse, and {name} calls {way}"
                yield outline.violation(plain[name], graph[name][callee].start(), message)


def _reachable(graph: dict[str, dict[str, re.Match[str]]], start: str, among: Set[str]) -> set[str]:
    found, waiting = set[str](), [start]
    while waiting:
        new = (graph[waiting.pop()].keys() & among) - found
        found |= new
        waiting += new
    return found
