"""Applies the rules to a source, and puts in the calls that report what they find."""

import re
from collections.abc import Callable, Iterator, Set
from pathlib import Path

from asctwin.driver.build.preprocessed import string_literal
from asctwin.driver.rewrite.tokens import Location
from asctwin.driver.rules.calls import host_calls, recursion, words_by_function
from asctwin.driver.rules.features import missing_features, virtual_functions
from asctwin.driver.rules.outline import Function, Outline, Violation
from asctwin.driver.rules.pointers import wrong_spaces

# The vendor's compiler reads a source twice, and defines these only when it builds the kernels.
_DEVICE_MACRO = re.compile(rb"\b(?:__NPU_ARCH__|__CCE_AICORE__|__DAV_\w+__)\b")
_REDEFINES_QUALIFIER = re.compile(rb"#\s*(?:define|undef)\s+__(?:aicore|\w*callee)__\b")
# A test for the vendor's CPU mode commonly has stand-ins of its own, which the card never sees.
_CPU_MODE_HEADER = '/asctwin/acl/cpu_debug.h" 1'

_REPORTERS = ("RefuseInKernel", "launch::ReportHostMisuse")
_REPORT = re.compile(rf"\n::asctwin::(?:{'|'.join(_REPORTERS)})\(.*")

# Preprocesses the source again without these macros. None if that fails.
HostPass = Callable[[Set[str]], str | None]


def mark_violations(preprocessed: str, host_pass: HostPass) -> str:
    outline = Outline(preprocessed)
    words = words_by_function(outline)
    calls = list(filter(None, host_calls(outline, words)))
    if calls and (_CPU_MODE_HEADER in preprocessed or _REDEFINES_QUALIFIER.search(_read(outline))):
        calls = []
    in_kernels = [
        *missing_features(outline),
        *virtual_functions(outline),
        *calls,
        *recursion(outline, words),
        *wrong_spaces(outline, words),
    ]
    # A line has one finding of a kind, so its messages are joined.
    lines: dict[tuple[str, int, Location], tuple[int, list[str]]] = {}
    on_host = _dropped_launches(outline, host_pass)
    for reporter, violations in zip(_REPORTERS, (filter(None, in_kernels), on_host), strict=True):
        for position, message, block in violations:
            key = (reporter, block, outline.location(position))
            lines.setdefault(key, (position, []))[1].append(message)
    statements = []
    for (reporter, block, _), (position, messages) in lines.items():
        text = string_literal("; ".join(dict.fromkeys(messages)))
        statements.append((block, position, f"::asctwin::{reporter}({text});"))
    return outline.with_statements(statements)


def without_marks(text: str) -> str:
    return _REPORT.sub("\n", text)


def _dropped_launches(outline: Outline, host_pass: HostPass) -> Iterator[Violation]:
    launches = [
        (function, position)
        for function, position in _launches(outline)
        if _is_conditional(outline.location(position))
    ]
    macros = {name.decode() for name in _DEVICE_MACRO.findall(_read(outline))} if launches else None
    if not macros or (text := host_pass(macros)) is None:
        return
    host = Outline(text)
    kept = {host.location(position) for _, position in _launches(host)}
    message = (
        f"the card's compiler leaves this launch out: it defines {' and '.join(sorted(macros))} "
        "for device code only"
    )
    for function, position in launches:
        if outline.location(position) not in kept:
            yield Violation(position, message, function.body)


def _launches(outline: Outline) -> Iterator[tuple[Function, int]]:
    for function in outline.functions if "<<<" in outline.code else ():
        for launch in re.compile("<<<").finditer(outline.code, function.body, function.end):
            yield function, launch.start()


def _is_conditional(place: Location) -> bool:
    lines = _read_file(place.path).splitlines()[: place.line]
    directives = re.findall(rb"^\s*#\s*(if|endif)", b"\n".join(lines), re.M)
    return directives.count(b"if") > directives.count(b"endif")


def _read(outline: Outline) -> bytes:
    """The user's files, before preprocessing."""
    return b"\n".join(map(_read_file, {outline.location(len(outline.code)).path, *outline.paths}))


def _read_file(path: str) -> bytes:
    return Path(path).read_bytes() if Path(path).is_file() else b""
