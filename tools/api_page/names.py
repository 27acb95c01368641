"""Every name that a user's code can reach through the vendor's headers."""

import ctypes
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from clang.cindex import AccessSpecifier, AvailabilityKind, Cursor, CursorKind, TranslationUnit

from asctwin.installation import library_path

from . import effects
from .syntax import (
    CHECKOUT,
    CLASSES,
    FUNCTIONS,
    INCLUDE,
    Function,
    comment_on,
    file_of,
    function_of,
    kind_of,
    overloads_of,
    parse,
    qualified_name,
)

_OTHER_KINDS = (
    CursorKind.ENUM_DECL,
    CursorKind.TYPEDEF_DECL,
    CursorKind.TYPE_ALIAS_DECL,
    CursorKind.TYPE_ALIAS_TEMPLATE_DECL,
    CursorKind.VAR_DECL,
)
_OUR_OWN = re.compile(r"asctwin|ASCTWIN_|detail$|internal$|unlisted$|k[A-Z]")


@dataclass(frozen=True)
class Name:
    """One declaration. A name with overloads has several."""

    spelling: str  # As a user writes it, less `AscendC::` and a method's class.
    header: Path
    owner: str = ""  # A method's class.
    function: Function | None = None  # What a test must call.
    is_idle: bool = False
    is_macro: bool = False


def vendor_headers() -> list[str]:
    folder = INCLUDE / "vendor"
    return sorted(
        str(path.relative_to(folder))
        for path in folder.rglob("*.h")
        if not re.search(r"^#error", path.read_text(), re.M)
    )


def _can_be_made(record: Cursor) -> bool:
    constructors = [c for c in record.get_children() if kind_of(c) is CursorKind.CONSTRUCTOR]
    return not constructors or not all(c.is_deleted_method() for c in constructors)


def _public_methods(record: Cursor) -> Iterator[Cursor]:
    for member in record.get_children():
        if member.access_specifier is not AccessSpecifier.PUBLIC:
            continue
        if kind_of(member) is CursorKind.CXX_BASE_SPECIFIER:
            names = [c for c in member.get_children() if c.kind is not CursorKind.NAMESPACE_REF]
            base = names[0].referenced if names else None
            yield from _public_methods(base) if base and base != record else ()
        elif kind_of(member) in FUNCTIONS:
            yield member


def _is_vendors(method: Cursor, record: Cursor) -> bool:
    """The vendor spells a method as it does the class, so only some of ours need the comment."""
    if comment_on(method).startswith("asctwin's own"):
        return False
    pattern = r"[A-Z]\w*" if record.spelling[0].isupper() else r"(?!operator)[a-z_]+"
    return method.spelling != record.spelling and bool(re.fullmatch(pattern, method.spelling))


class _Reader:
    def __init__(self, unit: Cursor, root: Path) -> None:
        self._root = root
        self._library = ctypes.CDLL(str(library_path()))
        self._members: dict[str, list[Cursor]] = defaultdict(list)
        self._collect(unit, "")

    def _collect(self, block: Cursor, namespace: str) -> None:
        for cursor in block.get_children():
            if not file_of(cursor).is_relative_to(self._root):
                continue
            if kind_of(cursor) in (CursorKind.NAMESPACE, CursorKind.LINKAGE_SPEC):
                self._collect(cursor, qualified_name(cursor))
            else:
                self._members[namespace].append(cursor)

    def names(self) -> Iterator[Name]:
        for namespace in list(self._members):
            parts = [part for part in namespace.split("::") if part not in ("", "AscendC")]
            if not any(map(_OUR_OWN.match, parts)):
                yield from self._names_in(namespace, "".join(f"{part}::" for part in parts))

    def _names_in(self, namespace: str, prefix: str) -> Iterator[Name]:
        for cursor in self._members[namespace]:
            if kind_of(cursor) is CursorKind.USING_DIRECTIVE:
                *_, used = cursor.get_children()
                yield from self._names_in(qualified_name(used.referenced), prefix)
            elif re.fullmatch(r"\w+", cursor.spelling) and not _OUR_OWN.match(cursor.spelling):
                yield from self._declared(cursor, prefix + cursor.spelling, file_of(cursor))

    def _declared(self, cursor: Cursor, spelling: str, header: Path) -> Iterator[Name]:
        kind = kind_of(cursor)
        if kind in _OTHER_KINDS or not file_of(cursor).is_relative_to(self._root):
            yield Name(spelling, header)
        elif kind is CursorKind.USING_DECLARATION:
            for target in overloads_of(cursor):
                yield from self._declared(target, spelling, header)
        elif kind is CursorKind.MACRO_DEFINITION:
            if not re.search("GCC error", effects.expansion_of(cursor)):
                yield Name(
                    spelling, header, is_idle=effects.expands_to_nothing(cursor), is_macro=True
                )
        elif kind in FUNCTIONS:
            yield from self._function(cursor, spelling, header)
        elif kind in CLASSES and cursor.is_definition():
            yield Name(
                spelling, header, is_idle=effects.is_marked_idle(cursor) or not _can_be_made(cursor)
            )
            for method in _public_methods(cursor) if _can_be_made(cursor) else ():
                if _is_vendors(method, cursor):
                    yield from self._function(method, method.spelling, header, spelling)

    def _function(
        self, cursor: Cursor, spelling: str, header: Path, owner: str = ""
    ) -> Iterator[Name]:
        if cursor.availability is AvailabilityKind.NOT_AVAILABLE:
            return
        if definition := cursor.get_definition():
            works = not effects.only_refuses(definition)
        else:
            is_template = kind_of(cursor) is CursorKind.FUNCTION_TEMPLATE
            works = not is_template and hasattr(self._library, cursor.mangled_name)
        if works:
            yield Name(spelling, header, owner, function_of(cursor), effects.does_nothing(cursor))


def names_in(files: Sequence[Path], flags: Sequence[str] = (), root: Path = INCLUDE) -> set[Name]:
    """What these files, taken together, declare in the headers under `root`."""
    text = "".join(f'#include "{file}"\n' for file in files)
    options = TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
    unit = parse(Path("api.cc"), text, flags, options)
    return set(_Reader(unit, root).names())


def _serves(layer: str, header: Path) -> bool:
    return f'"asctwin/{layer}/' in header.read_text()


def kernel_names(flags: Sequence[str]) -> set[Name]:
    headers = [INCLUDE / "vendor" / header for header in vendor_headers()]
    # The runtime's sources are read too, since its functions' bodies are there.
    sources = sorted((CHECKOUT / "src/acl").glob("*.cc"))
    runtime = names_in(sources, flags)
    idle = {name.function for name in runtime if name.function and name.is_idle}
    return {name for name in runtime if name.function in idle} | {
        name
        for name in names_in(headers, flags)
        if name.function not in idle and name.header.parent.name != "op_host"
    }


def host_names() -> set[Name]:
    headers = [INCLUDE / "vendor" / header for header in vendor_headers()]
    names = names_in([h for h in headers if _serves("op_host", h)], ["-DASCTWIN_HOST_CODE"])
    return {name for name in names if name.header.parent.name == "op_host"}
