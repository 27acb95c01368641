"""Builds a program once, and again when anything that went into it changes.

Each command line has a folder in the cache. Its manifest records the state of every file that the
build read, and of every path where a new header would take the place of one of those. If they all
match, no compiler runs. If not, the sources are preprocessed, and compiled only where that differs.
"""

import fcntl
import json
import os
import time
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from asctwin.driver.arguments import Source
from asctwin.driver.build.stages import Stages
from asctwin.driver.cache_folder import cache_folder, digest, remove_unused
from asctwin.driver.rewrite.passes import included_files
from asctwin.driver.toolchain import driver_files

# A file's timestamps come from a coarser clock than time_ns().
_CLOCK_TICK_NS = 10_000_000
_SEARCH_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "LIBRARY_PATH")

_Stamp = list[int] | None


def build_cached(stages: Stages) -> Path:
    """The linked program or library."""
    if not stages.command.sources:
        raise ValueError("no source file given; a kernel's name ends in .asc, .cpp or .cc")
    entry = cache_folder() / "builds" / _command_key(stages)
    entry.mkdir(parents=True, exist_ok=True)
    with (entry / "lock").open("w") as lock:  # opening it also marks the entry as used
        fcntl.flock(lock, fcntl.LOCK_EX)
        product = _current_product(entry)
        if product is None:
            product = _rebuild(stages, entry)
            remove_unused(entry.parent)
    return product


def _stamp(path: str | Path) -> _Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116 (a Path for each header would double the time)
    except (FileNotFoundError, NotADirectoryError):
        return None
    return [status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino]


def _command_key(stages: Stages) -> str:
    command = stages.command
    return digest(
        [
            Path.cwd(),
            stages.toolchain,
            command.link_items,
            [(stages.code_flags(s), stages.preprocessor_flags(s)) for s in command.sources],
            [os.environ.get(name) for name in _SEARCH_VARIABLES],
        ]
    )


def _current_product(entry: Path) -> Path | None:
    try:
        name, stamps = json.loads((entry / "manifest.json").read_text())
    except (FileNotFoundError, ValueError):
        return None
    is_current = all(_stamp(path) == stamp for path, stamp in stamps.items())
    return entry / name if is_current and (entry / name).exists() else None


def _rebuild(stages: Stages, entry: Path) -> Path:
    from concurrent.futures import ThreadPoolExecutor  # a cached run need not pay for this import

    manifest = entry / "manifest.json"
    manifest.unlink(missing_ok=True)
    started_ns = time.time_ns() - _CLOCK_TICK_NS
    tools = [stages.toolchain.compiler[0], *map(str, driver_files())]
    tool_stamps = list(map(_stamp, tools))
    inputs = {*tools, *_link_inputs(stages)}

    def build_object(source: Source) -> Path:
        text = stages.preprocess(source)
        headers = included_files(text)
        inputs.update([str(source.path)], headers, _rival_paths(stages, source, headers))
        path = entry / f"{digest([source, text, tool_stamps])}.o"
        if not path.exists():
            unfinished = path.with_suffix(".tmp.o")
            stages.compile(source, text, ["-c", "-o", unfinished])
            unfinished.replace(path)
        return path

    sources = list(dict.fromkeys(stages.command.sources))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        objects = dict(zip(sources, pool.map(build_object, sources), strict=True))
    # A new name for new contents, or a process that had loaded the old library would get it again.
    contents = digest([objects, list(map(_stamp, _link_inputs(stages)))])
    product = entry / f"{contents}.out"
    stages.link(objects, entry / "unfinished")
    (entry / "unfinished").replace(product)
    for stale in {*entry.glob("*.o"), *entry.glob("*.out")} - {*objects.values(), product}:
        stale.unlink()

    stamps = {path: _stamp(path) for path in inputs}
    # What was saved during the build may or may not be in it.
    if all(stamp is None or stamp[0] < started_ns for stamp in stamps.values()):
        manifest.write_text(json.dumps([product.name, stamps]))
    return product


def _link_inputs(stages: Stages) -> list[str]:
    items = [item for item in stages.command.link_items if isinstance(item, str)]
    files = [item for item in items if not item.startswith("-")]
    return files + [
        f"{folder[2:]}/lib{library[2:]}{suffix}"
        for folder in items
        if folder.startswith("-L")
        for library in items
        if library.startswith("-l")
        for suffix in (".a", ".so")
    ]


def _rival_paths(stages: Stages, source: Source, headers: Iterable[str]) -> set[str]:
    """Where in the user's folders a new file would be found before a header that was used."""
    user_folders = {source.path.parent} | {
        Path(value)
        for option, value in pairwise(stages.command.preprocessor_flags)
        if option in ("-I", "-iquote", "-isystem")
    }
    prefixes = [f"{folder}/" for folder in (*user_folders, *stages.toolchain.include_dirs)]
    names = {
        header.removeprefix(prefix)
        for header in headers
        for prefix in prefixes
        if header.startswith(prefix) or (prefix == "./" and not header.startswith("/"))
    }
    return {f"{folder}/{name}" for folder in user_folders for name in names}
