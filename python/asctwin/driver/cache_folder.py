"""The folder where builds are kept, and what its users share."""

import hashlib
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

_UNUSED_SECONDS_BEFORE_REMOVAL = 14 * 24 * 3600


def cache_folder() -> Path:
    if chosen := os.environ.get("ASCTWIN_CACHE_DIR"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "asctwin"


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:32]


def generated_file(name: str, text: str) -> Path:
    """A file with that text. It is written once, so a build that read it stays current."""
    path = cache_folder() / "generated" / digest(text) / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, delete=False) as unfinished:
            unfinished.write(text.encode())
        Path(unfinished.name).replace(path)
    return path


def remove_unused(entries: Path) -> None:
    """Each entry has a file named lock, which its users open for writing."""
    oldest_kept = time.time() - _UNUSED_SECONDS_BEFORE_REMOVAL
    for lock in entries.glob("*/lock"):
        with suppress(FileNotFoundError):  # another process got there first
            if lock.stat().st_mtime < oldest_kept:
                shutil.rmtree(lock.parent, ignore_errors=True)
