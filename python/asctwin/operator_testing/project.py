"""The operators that a folder defines, and which of them is meant."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from asctwin.operator_testing.sources import read_code

_DEFINITION = re.compile(r"^(?!\s*#).*?\bOP_ADD\s*\(\s*(\w+)\s*[,)](?!.*\\$)", re.M)
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def same_name(a: str, b: str) -> bool:
    """An operator is AddCustom in its definition, and add_custom in its kernel."""
    return a.replace("_", "").lower() == b.replace("_", "").lower()


def snake_case(op_type: str) -> str:
    return _WORD_START.sub("_", op_type).lower()


@dataclass(frozen=True)
class Project:
    """A folder with op_host and op_kernel in it, or with both sides' sources next to each other."""

    folder: Path

    @cached_property
    def is_flat(self) -> bool:
        return not any((self.folder / part).is_dir() for part in ("op_host", "op_kernel"))

    @property
    def host_folder(self) -> Path:
        return self.folder if self.is_flat else self.folder / "op_host"

    @property
    def kernel_folder(self) -> Path:
        return self.folder if self.is_flat else self.folder / "op_kernel"

    @cached_property
    def host_code(self) -> dict[Path, str]:
        """The host's sources and headers, without their comments."""
        paths = sorted(self.host_folder.glob("*.[ch]*" if self.is_flat else "**/*.[ch]*"))
        texts = {path: read_code(path) for path in paths if path.is_file()}
        return {p: t for p, t in texts.items() if not (self.is_flat and "__global__" in t)}

    @cached_property
    def operators(self) -> dict[str, list[Path]]:
        """Each type with the files that define it. One that a macro defines is not seen."""
        found: dict[str, list[Path]] = {}
        for path, text in self.host_code.items():
            for op_type in _DEFINITION.findall(text) if "OP_ADD" in text else ():
                found.setdefault(op_type, []).append(path)
        return found

    def choose(self, op: str | None) -> str | None:
        """The type that `op` names. Without it, the only one or the folder's namesake."""
        types = sorted(self.operators)
        if not types:
            return op
        wanted = op or self.folder.name
        if matches := [t for t in types if t == wanted] or [
            t for t in types if same_name(t, wanted)
        ]:
            return matches[0]
        if op is not None:
            raise ValueError(f"{self.folder} defines no operator {op}, only {', '.join(types)}")
        if len(types) > 1:
            raise ValueError(
                f"{self.folder} defines several operators: {', '.join(types)}. "
                "Choose one with --op, or with op= in Python"
            )
        return types[0]


def open_project(folder: Path) -> Project:
    if not folder.is_dir():
        raise FileNotFoundError(f"no such folder: {folder}")
    project = Project(folder.resolve())
    if project.is_flat and not project.operators:
        raise ValueError(f"{folder} is not an operator's folder: no op_host or op_kernel")
    return project
