"""Finds the operators beneath some folders."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from asctwin.operator_testing.project import Project, same_name

_SIDES = {"op_host", "op_kernel"}


@dataclass(frozen=True)
class Target:
    folder: Path  # as the user would spell it
    op: str | None = None  # if the folder defines several

    @property
    def name(self) -> str:
        return self.name_from(None)

    def name_from(self, base: Path | None) -> str:
        folder = self.folder if base is None else Path(os.path.relpath(self.folder.resolve(), base))
        return f"{folder}:{self.op}" if self.op else str(folder)

    def is_named(self, op: str) -> bool:
        types = [self.op] if self.op else Project(self.folder.resolve()).operators
        return any(same_name(op, name) for name in types or [self.folder.resolve().name])

    def may_have_cases(self) -> bool:
        return any(path.suffix in (".csv", ".json") for path in self.folder.glob("tests/**/*"))


def find_targets(paths: Sequence[Path], excluded: Sequence[str] = ()) -> list[Target]:
    """Sorted, and each once. A pattern excludes a folder by its name or its path."""
    found: dict[object, Target] = {}
    for path in paths:
        if not path.is_dir():
            raise FileNotFoundError(f"no such folder: {path}")
        if not (targets := list(_beneath(path))):
            raise ValueError(f"{path} is not an operator's folder, and has none beneath it")
        for target in targets:
            found.setdefault((target.folder.resolve(), target.op), target)
    kept = (target for target in found.values() if not _is_excluded(target.folder, excluded))
    return sorted(kept, key=lambda target: target.name)


def targets_in(folder: Path) -> list[Target]:
    """Those that the folder itself defines."""
    project = Project(folder.resolve())
    if project.is_flat:
        texts = _contents(list(folder.glob("*.cpp")))
        if not any(b"__global__" in text for text in texts):
            return []
    elif all((folder / side).is_dir() for side in _SIDES):
        texts = _contents(list(project.host_folder.rglob("*.cpp")))
    else:
        return []
    # Most folders have one, and then their comments need not be parsed.
    definitions = sum(text.count(b"OP_ADD") for text in texts)
    if definitions > 1 and len(project.operators) > 1:
        return [Target(folder, op) for op in sorted(project.operators)]
    is_operator = definitions or (not project.is_flat and Target(folder).may_have_cases())
    return [Target(folder)] if is_operator else []


def shard(targets: Sequence[Target], number: int, count: int) -> list[Target]:
    """`number` counts from 1. Those with cases are dealt out first, since they are the work."""
    dealt = sorted(targets, key=lambda target: not target.may_have_cases())
    return sorted(dealt[number - 1 :: count], key=lambda target: target.name)


def _beneath(path: Path) -> Iterator[Target]:
    for folder, names, _ in os.walk(path):
        targets = targets_in(Path(folder))
        yield from targets
        left_out = _SIDES | ({"tests"} if targets else set())
        names[:] = [name for name in names if name not in left_out and not name.startswith(".")]


def _contents(paths: Sequence[Path]) -> list[bytes]:
    return [path.read_bytes() for path in paths if path.is_file()]


def _is_excluded(folder: Path, patterns: Sequence[str]) -> bool:
    spellings = [text for path in (folder, *folder.parents) for text in (path.name, str(path))]
    return any(fnmatchcase(text, p.rstrip("/")) for text in spellings for p in patterns)
