"""Builds an operator's kernel for given dtypes and a tiling key."""

import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from asctwin.driver.build.module import build_module
from asctwin.driver.cache_folder import generated_file
from asctwin.driver.errors import CompilerError
from asctwin.kernel import Kernel, KernelWarning
from asctwin.operator_testing.definition import Definition, TilingStruct
from asctwin.operator_testing.dtypes import Dtype
from asctwin.operator_testing.host.code import HostCode
from asctwin.operator_testing.kernel.outline import Outline, read_outline
from asctwin.operator_testing.layout import FolderLayout

# g++ quotes the line as it was written, and clang as it was expanded.
_ERROR_AT_AN_ASSERTION = re.compile(
    r"^(.+:\d+):\d+: error: .*\n.*\b(?:(?:ASCENDC_)?ASSERT(?:_MSG)?|debug::Refute)\s*\(", re.M
)


class Variant(NamedTuple):
    """One build of a kernel."""

    macros: tuple[str, ...]
    key: int | None  # None for every TILING_KEY_IS branch, or a template's first selection


class KernelBuilder:
    """Several threads may build at once."""

    def __init__(self, layout: FolderLayout, host: HostCode, flags: Sequence[str]) -> None:
        self._layout = layout
        self._host = host
        self._user_flags = flags
        self._outlines: dict[tuple[str, ...], Outline] = {}
        self._outline_locks: dict[tuple[str, ...], Lock] = {}
        self._kernels: dict[Variant, Kernel] = {}

    def outline(self, macros: tuple[str, ...]) -> Outline:
        """It can differ between dtypes, since kernels test them with #if."""
        with self._outline_locks.setdefault(macros, Lock()):
            if macros not in self._outlines:
                source, names = self._layout.kernel_source, self._layout.entry_names
                self._outlines[macros] = read_outline(source, names, self._flags(macros))
            return self._outlines[macros]

    def build(self, variant: Variant) -> Kernel:
        if variant not in self._kernels:
            self._kernels[variant] = self._build(*variant)
        return self._kernels[variant]

    def _build(self, macros: tuple[str, ...], key: int | None) -> Kernel:
        outline = self.outline(macros)
        needs_structs = not outline.has_own_structs and self._host_defines_structs
        definition = self._host.definition if needs_structs else None
        source, flags = self._layout.kernel_source, self._flags(macros)
        try:
            return Kernel(build_variant(source, outline, flags, key, definition))
        except CompilerError as error:
            # The card's build drops these conditions, so one may name what no longer exists.
            if not (assertion := _ERROR_AT_AN_ASSERTION.search(str(error))):
                raise
            flags.append("-DASCTWIN_WITHOUT_ASSERTIONS")
            kernel = Kernel(build_variant(source, outline, flags, key, definition))
            message = f"{assertion[1]}: this assertion does not compile, so all are left out"
            warnings.warn(message, KernelWarning, stacklevel=1)
            return kernel

    @cached_property
    def _host_defines_structs(self) -> bool:
        return bool(self._layout.host_dependencies) or any(
            "REGISTER_TILING_DATA_CLASS" in text for text in self._layout.project.host_code.values()
        )

    def _flags(self, macros: Sequence[str]) -> list[str]:
        return [
            *self._layout.build_settings.flags,
            *("-w", "-fmax-errors=5"),
            *(f"-I{folder}" for folder in self._layout.kernel_include_dirs),
            *macros,
            *self._user_flags,
        ]


def build_variant(
    source: Path,
    outline: Outline,
    flags: Sequence[str],
    key: int | None,
    definition: Definition | None,
) -> Path:
    """`definition` is for a kernel whose tiling structs only its host code declares."""
    flags = [*flags, "-include", "asctwin/launch/operator_prefix.h"]
    entry, struct = outline.entry, outline.default_struct
    if template := outline.template:
        key = next(template.keys({}), 0) if key is None else key
        values = template.decode(key)
        pairs = zip(template.parameters, values, strict=True)
        entry += f"<{', '.join(parameter.spelling(value) for parameter, value in pairs)}>"
        struct = template.tiling_struct(values) or struct
        if kernel_type := template.kernel_type(values):
            flags.append(f"-DASCTWIN_KERNEL_TYPE={kernel_type}")
    if definition is not None:
        structs, op = definition.tiling_structs, definition.type
        ours = {owner: s for owner, s in structs.items() if owner.partition("_")[0] == op}
        flags += ["-include", str(generated_file("tiling_data.h", _declare(ours.values())))]
        chosen = ours.get(f"{op}_{key}") or ours.get(op)
        struct = struct or (chosen.name if chosen else None)
    if struct:
        flags.append(f"-DASCTWIN_TILING_STRUCT={struct}")
    if key is not None:
        flags.append(f"-DASCTWIN_TILING_KEY={key}ULL")
    return build_module(source, entry, flags)


def type_macros(dtypes: Mapping[str, Dtype], formats: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(
        macro
        for name, dtype in sorted(dtypes.items())
        for macro in (
            f"-DDTYPE_{name.upper()}={dtype.kernel_type}",
            f"-DORIG_DTYPE_{name.upper()}={dtype.code}",
            f"-DFORMAT_{name.upper()}=FORMAT_{formats.get(name, 'ND')}",
        )
    )


def _declare(structs: Iterable[TilingStruct]) -> str:
    """The kernel's side of BEGIN_TILING_DATA_DEF, with the layout of TilingDef::SaveToBuffer."""
    declarations: dict[str, str] = {}

    def declare(struct: TilingStruct) -> str:
        if "::" in struct.name:  # a high-level API's, which the kernel has already
            padded = struct.name.replace("::", "_")
            declarations[padded] = f"struct alignas(8) {padded} : {struct.name} {{}};\n"
            return padded
        fields = "".join(
            f"  {field.type if isinstance(field.type, str) else declare(field.type)} "
            f"{field.name}{[field.count] if field.count else ''};\n"
            for field in struct.fields
        )
        declarations.setdefault(struct.name, f"struct alignas(8) {struct.name} {{\n{fields}}};\n")
        return struct.name

    for struct in structs:
        declare(struct)
    return "".join(declarations.values())
