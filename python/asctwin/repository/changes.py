"""The operators that a change in a git checkout can reach. In doubt, an operator is reached."""

import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from asctwin.operator_testing.sources import read_source
from asctwin.repository.discovery import Target

_PROSE = (".md", ".rst", ".png", ".jpg", ".svg")
_SOURCES = (".cpp", ".cc")
_READ_BY_ALL = ("scripts/kernel/binary_config/ascendc_config.json", "third_party/opbase")
_USE = r"^[[:space:]]*(#[[:space:]]*include|import[[:space:]]|from[[:space:]].*import)"
_INCLUDED = re.compile(r'include\s*["<]([^">]+)')
_DEPENDENCIES = re.compile(r"DEPENDENCIES([\sa-z0-9_]+)")
_NO_MATCH = 1  # git grep's exit code


def reached_by_changes(
    targets: Sequence[Target], paths: Sequence[Path], revision: str
) -> list[Target]:
    """The changes are those since HEAD and `revision` parted, committed or not."""
    if revision.startswith("-"):
        raise ValueError(f"--changed takes a revision, not {revision!r}")
    roots = {Path(_git(path, "rev-parse", "--show-toplevel").rstrip("\n")) for path in paths}
    reached: set[Path] = set()
    everything_under: list[Path] = []
    for root in roots:
        names = _git(
            root, "diff", "--name-only", "--no-renames", "-z", "--merge-base", revision, "--"
        )
        names += _git(root, "ls-files", "--others", "--exclude-standard", "-z")
        changed = {root / name for name in names.split("\0") if name and not name.endswith(_PROSE)}
        reached |= _with_users(changed, root)
        everything_under += [
            Path(str(path).partition(f"/{shared}")[0])
            for path in changed
            for shared in _READ_BY_ALL
            if f"/{shared}" in str(path)
        ]
    folders = {folder for path in reached for folder in path.parents}
    hosts = {folder.parent.name for folder in folders if folder.name == "op_host"}
    return [
        target
        for target in targets
        if (folder := target.folder.resolve()) in folders
        or any(map(folder.is_relative_to, everything_under))
        or not hosts.isdisjoint(_dependencies(folder))
    ]


def _git(folder: Path, *words: str) -> str:
    result = subprocess.run(["git", "-C", folder, *words], capture_output=True)
    if result.returncode and (result.returncode, words[0]) != (_NO_MATCH, "grep"):
        raise ValueError(f"--changed: git {words[0]}: {os.fsdecode(result.stderr).strip()}")
    return os.fsdecode(result.stdout)


def _with_users(changed: set[Path], root: Path) -> set[Path]:
    """Adds the files that include or import those, at any remove."""
    uses = _uses(root) if changed else {}
    reached, waiting = set(changed), list(changed)
    while waiting:
        for path in _stands_for(waiting.pop()):
            for user, name in uses.get(path.name, ()):
                # A name that leads nowhere from its own folder may lead to any file of that name.
                beside = Path(os.path.normpath(user.parent / name))
                if user not in reached and (beside == path or not beside.exists()):
                    reached.add(user)
                    waiting.append(user)
    return reached


def _stands_for(path: Path) -> Iterator[Path]:
    """A host source is built for whoever includes its header, or any of its operator's."""
    yield path
    if path.suffix in _SOURCES and "op_kernel" not in path.parts:
        yield path.with_suffix(".h")
        for host in (folder for folder in path.parents if folder.name == "op_host"):
            is_an_operators = (host.parent / "op_kernel").is_dir()
            yield from host.rglob("*.h") if is_an_operators else ()


def _uses(root: Path) -> dict[str, list[tuple[Path, str]]]:
    """For each file name: who uses it, and by what spelling."""
    uses = defaultdict(list)
    options = ("--untracked", "-I", "-z", "--no-line-number", "--no-column", "--no-color", "-E")
    for line in _git(root, "grep", *options, _USE).split("\n"):
        name, _, text = line.partition("\0")
        if name.endswith(".py"):
            spellings = [f"{word}.py" for word in re.findall(r"\w+", text)]
        else:
            spellings = [] if name.endswith(_PROSE) else _INCLUDED.findall(text)
        for spelling in spellings:
            uses[spelling.rpartition("/")[2]].append((root / name, spelling))
    return uses


def _dependencies(folder: Path) -> list[str]:
    files = (folder / part / "CMakeLists.txt" for part in (".", "op_host"))
    text = " ".join(read_source(path) for path in files if path.is_file())
    return " ".join(_DEPENDENCIES.findall(text)).split()
