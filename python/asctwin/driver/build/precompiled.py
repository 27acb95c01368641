"""Precompiles what comes before a `#pragma asctwin precompile` line, once for all sources."""

import fcntl
import re
from collections.abc import Callable
from pathlib import Path

from asctwin.driver.cache_folder import cache_folder, digest, remove_unused

_MARK = "\n#pragma asctwin precompile\n"
_MARKER = re.compile(r'\n# (\d+) ("(?:[^"\\\n]|\\.)*")( [12])?( 3(?: 4)?)?(?=\n)')


def split_prefix(preprocessed: str) -> tuple[str, str]:
    """The text to precompile, if any, and the rest. Only system headers may precede the mark."""
    prefix, mark, rest = preprocessed.partition(_MARK)
    if not mark:
        return "", preprocessed
    open_files = [""]

    def track(marker: re.Match[str]) -> str:
        _, file, nesting, system = marker.groups()
        if nesting == " 1":
            open_files.append(file)
        elif nesting == " 2":
            open_files.pop()
        open_files[-1] = file
        # The others name the source and the working directory, which would make each prefix new.
        return marker[0] if system else f'\n# 1 "<prefix>"{nesting or ""}'

    prefix = _MARKER.sub(track, "\n" + prefix)
    # The rest starts inside a header, so it has to enter the files that it will leave.
    entering = "".join(f"# 1 {file} 1\n" for file in open_files[1:])
    return prefix, f"# 1 {open_files[0]}\n{entering}{rest}"


def precompiled_header(identity: object, build: Callable[[Path], None]) -> Path:
    """`identity` is all that the header depends on. `build` writes it, if it is not cached."""
    entry = cache_folder() / "headers" / digest(identity)
    entry.mkdir(parents=True, exist_ok=True)
    header = entry / "prefix.pch"
    with (entry / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not header.exists():
            build(entry / "unfinished")
            (entry / "unfinished").replace(header)
            remove_unused(entry.parent)
    return header
