"""What this package asks of libclang."""

import functools
import re
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from clang.cindex import Cursor, CursorKind, Diagnostic, TranslationUnit, conf

from asctwin.installation import install_prefix

CHECKOUT = Path(__file__).resolve().parents[2]
INCLUDE = CHECKOUT / "include"

FUNCTIONS = (CursorKind.FUNCTION_DECL, CursorKind.FUNCTION_TEMPLATE, CursorKind.CXX_METHOD)
CLASSES = (CursorKind.CLASS_DECL, CursorKind.STRUCT_DECL, CursorKind.CLASS_TEMPLATE)
_ABI_NAMESPACE = re.compile(r"(fast|checked)_")


class Function(NamedTuple):
    """The overloads of one name, in one scope and one header."""

    qualified_name: str
    header: Path


@functools.cache
def _common_flags() -> list[str]:
    builtin_headers = subprocess.check_output(["g++", "-print-file-name=include"], text=True)
    return [
        *("-DHWY_COMPILE_ONLY_EMU128", "-w", "-ferror-limit=0", "-fparse-all-comments"),
        *(f"-I{folder}" for folder in (INCLUDE, INCLUDE / "vendor", CHECKOUT / "src")),
        f"-isystem{install_prefix() / 'include/asctwin/bundled'}",
        f"-idirafter{builtin_headers.strip()}",
    ]


def parse(path: Path, text: str, flags: Sequence[str] = (), options: int = 0) -> Cursor:
    language = ["-xc"] if path.suffix == ".c" else ["-xc++", "-std=gnu++20"]
    arguments = [*language, *_common_flags(), *flags]
    unit = TranslationUnit.from_source(str(path), arguments, [(str(path), text)], options)
    # Only the driver can make sense of all of a .asc file. What clang cannot, it leaves out.
    intolerable = Diagnostic.Fatal if path.suffix == ".asc" else Diagnostic.Error
    if errors := [str(d) for d in unit.diagnostics if d.severity >= intolerable]:
        raise RuntimeError("\n".join(errors))
    return unit.cursor


def kind_of(cursor: Cursor) -> CursorKind | None:
    try:
        return cursor.kind
    except ValueError:  # The Python bindings lack some of C++20's kinds.
        return None


_resolved = functools.cache(lambda name: Path(name).resolve())


def file_of(cursor: Cursor) -> Path:
    file = cursor.location.file
    return _resolved(file.name) if file else Path()


def comment_on(cursor: Cursor) -> str:
    return (cursor.raw_comment or "").removeprefix("// ")


def qualified_name(cursor: Cursor) -> str:
    parts = []
    while cursor is not None and kind_of(cursor) is not CursorKind.TRANSLATION_UNIT:
        if cursor.spelling and not _ABI_NAMESPACE.match(cursor.spelling):
            parts.append(cursor.spelling)
        cursor = cursor.semantic_parent
    return "::".join(reversed(parts))


def function_of(cursor: Cursor) -> Function:
    """The same for a template and its instances, and for a declaration and its definition."""
    pattern = conf.lib.clang_getSpecializedCursorTemplate(cursor) or cursor
    return Function(qualified_name(pattern), file_of(pattern.canonical))


def overloads_of(name: Cursor) -> Iterator[Cursor]:
    """What a using-declaration brings in, or what a name that is not yet resolved may mean."""
    choices = name.referenced
    for index in range(conf.lib.clang_getNumOverloadedDecls(choices)):
        yield conf.lib.clang_getOverloadedDecl(choices, index)
