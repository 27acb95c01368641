"""Writes docs/supported-api.md from the headers, as clang parses them.

.venv/bin/python tools/supported_api.py
"""

import ctypes
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from clang.cindex import (
    AccessSpecifier,
    AvailabilityKind,
    Cursor,
    CursorKind,
    Diagnostic,
    TranslationUnit,
)

from asctwin.installation import install_prefix

CHECKOUT = Path(__file__).resolve().parents[1]
INCLUDE = CHECKOUT / "include"
PAGE = CHECKOUT / "docs/supported-api.md"
API_FOLDERS = (INCLUDE / "asctwin/ascendc", INCLUDE / "asctwin/acl", INCLUDE / "ascendc")

FUNCTIONS = (CursorKind.FUNCTION_DECL, CursorKind.FUNCTION_TEMPLATE, CursorKind.CXX_METHOD)
CLASSES = (CursorKind.CLASS_DECL, CursorKind.STRUCT_DECL, CursorKind.CLASS_TEMPLATE)
OTHER_NAMES = (
    CursorKind.ENUM_DECL,
    CursorKind.TYPEDEF_DECL,
    CursorKind.TYPE_ALIAS_DECL,
    CursorKind.TYPE_ALIAS_TEMPLATE_DECL,
    CursorKind.VAR_DECL,
    CursorKind.USING_DECLARATION,
    CursorKind.MACRO_DEFINITION,
)
OUR_OWN = re.compile(r"asctwin|ASCTWIN_|detail$|internal$|k[A-Z]")
ABI_NAMESPACE = re.compile(r"(fast|checked)_")

INTRODUCTION = """\
# Supported API

These are the vendor's names that have a working definition, from the headers. Using another name,
or a type that the device does not take there, is a compile error. A name may lack some of the
vendor's overloads. `AscendC::` is left out, and `MicroAPI` is another name for `Reg`.

`tools/supported_api.py` writes this page; do not edit it.
"""


def vendor_headers() -> list[str]:
    folder = INCLUDE / "ascendc"
    return sorted(
        str(path.relative_to(folder))
        for path in folder.rglob("*.h")
        if not re.search(r"^#error", path.read_text(), re.M)
    )


def parse(source: str) -> TranslationUnit:
    builtin_headers = subprocess.check_output(["g++", "-print-file-name=include"], text=True)
    flags = [
        *("-std=gnu++20", "-DHWY_COMPILE_ONLY_EMU128", "-w"),
        *(f"-I{folder}" for folder in (INCLUDE, INCLUDE / "ascendc")),
        f"-isystem{install_prefix() / 'include/asctwin/bundled'}",
        f"-idirafter{builtin_headers.strip()}",
    ]
    unit = TranslationUnit.from_source(
        "api.cc", flags, [("api.cc", source)], TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
    )
    if errors := [str(d) for d in unit.diagnostics if d.severity >= Diagnostic.Error]:
        raise RuntimeError("\n".join(errors))
    return unit


def works(cursor: Cursor, library: ctypes.CDLL) -> bool:
    """False for a name that is only declared, or defined only to refuse its use."""
    if cursor.kind is CursorKind.MACRO_DEFINITION:
        return not any(token.spelling == "ASCTWIN_NO_CUBE" for token in cursor.get_tokens())
    if cursor.kind in CLASSES:
        return cursor.is_definition()
    if cursor.kind not in FUNCTIONS:
        return cursor.kind in OTHER_NAMES
    if cursor.availability is AvailabilityKind.NOT_AVAILABLE:
        return False
    if not cursor.is_definition():
        return cursor.kind is CursorKind.FUNCTION_DECL and hasattr(library, cursor.mangled_name)
    *_, body = cursor.get_children()
    kinds = [
        [child.kind for child in statement.get_children()] for statement in body.get_children()
    ]
    return kinds != [[CursorKind.STATIC_ASSERT]]


def methods(cursor: Cursor) -> Iterator[Cursor]:
    for member in cursor.get_children():
        if member.access_specifier is not AccessSpecifier.PUBLIC:
            continue
        if member.kind is CursorKind.CXX_BASE_SPECIFIER:
            names = [c for c in member.get_children() if c.kind is not CursorKind.NAMESPACE_REF]
            base = names[0].referenced if names else None
            yield from methods(base) if base and base != cursor else ()
        elif member.kind in FUNCTIONS and re.fullmatch(r"[A-Z][a-z]\w*", member.spelling):
            yield member


def supported_names(
    scope: Cursor, library: ctypes.CDLL, prefix: str = ""
) -> Iterator[tuple[Path, str]]:
    """Each name with the header that defines it."""
    for cursor in scope.get_children():
        name = cursor.spelling
        header = Path(cursor.location.file.name if cursor.location.file else "")
        if OUR_OWN.match(name) or not any(map(header.is_relative_to, API_FOLDERS)):
            continue
        if cursor.kind is CursorKind.LINKAGE_SPEC or cursor.kind is CursorKind.NAMESPACE:
            is_unspoken = name in ("", "AscendC") or ABI_NAMESPACE.match(name)
            yield from supported_names(
                cursor, library, prefix if is_unspoken else f"{prefix}{name}::"
            )
        elif re.fullmatch(r"\w+", name) and works(cursor, library):
            yield header, prefix + name
            if cursor.kind in CLASSES:
                for method in methods(cursor):
                    if works(method, library):
                        yield header, f"{prefix}{name}::{method.spelling}"


def render(source: str) -> str:
    library = ctypes.CDLL(str(install_prefix() / "lib/libasctwin.so"))
    by_header: dict[Path, set[str]] = defaultdict(set)
    for header, name in supported_names(parse(source).cursor, library):
        by_header[header].add(name)
    page = [INTRODUCTION, "## Headers\n", ", ".join(f"`{h}`" for h in vendor_headers()) + "\n"]
    page += ["## Names\n", "| Defined in | Names |", "|---|---|"]
    for header, names in sorted(by_header.items()):
        path = header.relative_to(CHECKOUT)
        label = str(path.with_suffix("")).removeprefix("include/").removeprefix("asctwin/")
        listing = ", ".join(f"`{name}`" for name in sorted(names))
        page.append(f"| [{label.removeprefix('ascendc/')}](../{path}) | {listing} |")
    return "\n".join(page) + "\n"


def whole_api() -> str:
    return "".join(f'#include "{header}"\n' for header in vendor_headers())


if __name__ == "__main__":
    PAGE.write_text(render(whole_api()))
