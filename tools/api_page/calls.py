"""Which of the API's functions the C++ tests call.

The walk starts at each test, and follows whatever it names that is defined among the tests too:
helpers, tables, kernels, and the instances of templates. So clang has already resolved each name
to one function, and comments, dead helpers and the API's calls to itself count for nothing.
"""

import json
import os
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from clang.cindex import Cursor, CursorKind

from .names import Name
from .syntax import (
    CHECKOUT,
    FUNCTIONS,
    Function,
    file_of,
    function_of,
    kind_of,
    overloads_of,
    parse,
)

TESTS = CHECKOUT / "tests"
BUILD = CHECKOUT / "build/release"
_API_TESTS = ("ascendc", "op_host", "acl", "checks", "ops/CMakeFiles/aclnn_test.dir", "ops/aclnn")
_ADVICE = """\
Call each one from a C++ test that CMake builds in tests/ascendc, tests/op_host or tests/acl, and
check its result. A row in a values_test.cc is often enough. Calls from Python, or through another
function of the API, do not count. If it is not the vendor's function, move it to namespace asctwin
or, for a method, start its comment with "asctwin's own"."""

_SCOPES = (CursorKind.NAMESPACE, CursorKind.LINKAGE_SPEC)
_USES = (CursorKind.DECL_REF_EXPR, CursorKind.MEMBER_REF_EXPR, CursorKind.CALL_EXPR)
_AROUND_A_TEST = (CursorKind.CONSTRUCTOR, CursorKind.DESTRUCTOR)
_NEVER_RUN = (
    CursorKind.CXX_UNARY_EXPR,  # sizeof, alignof and noexcept
    CursorKind.TYPE_ALIAS_DECL,
    CursorKind.TYPEDEF_DECL,
    CursorKind.FUNCTION_TEMPLATE,  # Its instances are followed from their uses.
    CursorKind.CXX_METHOD,  # So are a local class's methods.
)


def _tests_in(scope: Cursor, folder: Path) -> Iterator[Cursor]:
    for cursor in scope.get_children():
        if not file_of(cursor).is_relative_to(folder):
            continue
        kind = kind_of(cursor)
        if kind in _SCOPES:
            yield from _tests_in(cursor, folder)
        elif kind is CursorKind.STATIC_ASSERT:
            yield cursor
        elif kind is CursorKind.CXX_METHOD and cursor.spelling == "TestBody":
            if "DISABLED_" not in cursor.semantic_parent.spelling:
                yield cursor
                yield from _fixture_of(cursor.semantic_parent, folder)
        elif kind is CursorKind.VAR_DECL and "_dummy_" in cursor.spelling:
            yield cursor  # INSTANTIATE_TEST_SUITE_P, which leads to a suite's table.
        elif kind is CursorKind.FUNCTION_DECL and _is_c_entry(cursor):
            yield cursor


def _fixture_of(test: Cursor, folder: Path) -> Iterator[Cursor]:
    """What GoogleTest runs around a test's body."""
    for member in test.get_children():
        kind = kind_of(member)
        if kind is CursorKind.CXX_BASE_SPECIFIER:
            base = member.type.get_declaration()
            yield from _fixture_of(base, folder) if file_of(base).is_relative_to(folder) else ()
        elif kind in _AROUND_A_TEST or member.spelling in ("SetUp", "TearDown"):
            yield member.get_definition() or member


def _is_c_entry(function: Cursor) -> bool:
    """A C program has no TEST, and its main calls into the other files."""
    return file_of(function).suffix == ".c" and function.linkage.name == "EXTERNAL"


def _named_in_a_row(entry: Cursor) -> set[Function]:
    """libclang does not say which overload a table's row takes, so count only a sure one."""
    is_open = kind_of(entry) is CursorKind.DECL_REF_EXPR and entry.referenced is not None
    if not is_open or kind_of(entry.referenced) is not CursorKind.OVERLOADED_DECL_REF:
        return set()
    choices = set(map(function_of, overloads_of(entry)))
    return choices if len(choices) == 1 else set()


def called_by(source: Path, flags: Sequence[str] = (), folder: Path = TESTS) -> set[Function]:
    text = source.read_text()
    if source.suffix == ".asc":  # What the driver would do, as far as names go.
        text = re.sub(r"<<<.*?>>>", "", text, flags=re.S)
        flags = [*flags, "-include", "asctwin/launch/prelude.h", "-include", "cpu_debug_launch.h"]
    tests = _tests_in(parse(source, text, flags), folder)
    pending = [child for test in tests for child in test.get_children()]
    seen: dict[int, list[Cursor]] = {}
    called = set()
    while pending:
        cursor = pending.pop()
        kind = kind_of(cursor)
        if kind in _NEVER_RUN:
            continue
        children = list(cursor.get_children())
        if kind is CursorKind.VAR_DECL:  # Before its name there can only be a decltype.
            children = [c for c in children if c.location.offset >= cursor.location.offset]
        pending += children
        if kind is CursorKind.INIT_LIST_EXPR:
            called.update(*map(_named_in_a_row, children))
        used = cursor.referenced if kind in _USES else None
        if used is None or used in seen.setdefault(used.hash, []):
            continue
        seen[used.hash].append(used)
        definition = used.get_definition() or used
        if file_of(definition).is_relative_to(folder):
            pending += definition.get_children()
        elif kind_of(used) in FUNCTIONS:
            called.add(function_of(used))
    return called


def built_tests() -> dict[Path, list[str]]:
    """Each file that CMake compiles to test the API, with its macros and include folders."""
    commands = BUILD / "compile_commands.json"
    if not commands.exists():
        raise FileNotFoundError(f"{commands} is missing; run `cmake --preset release`")
    # A unity file is in the build tree.
    folders = [tree / folder for tree in (TESTS, BUILD / "tests") for folder in _API_TESTS]
    return {
        Path(entry["file"]): [
            word for word in shlex.split(entry["command"]) if word.startswith(("-DASCTWIN", "-I"))
        ]
        for entry in json.loads(commands.read_text())
        if any(map(Path(entry["file"]).is_relative_to, folders))
    }


def called_by_tests() -> set[Function]:
    tests = built_tests()
    with ProcessPoolExecutor() as pool:
        return set().union(*pool.map(called_by, tests, tests.values()))


def complaint(names: Iterable[Name], called: set[Function]) -> str | None:
    listed = {name.function for name in names if name.function}
    by_header = defaultdict(list)
    for function in sorted(listed - called):
        by_header[os.path.relpath(function.header, CHECKOUT)].append(function.qualified_name)
    if not by_header:
        return None
    lines = [f"No test calls {len(listed - called)} of the API page's {len(listed)} functions:"]
    lines += [f"  {header}: {', '.join(functions)}" for header, functions in by_header.items()]
    return "\n".join([*lines, _ADVICE])
