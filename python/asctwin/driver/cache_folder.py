"""The folder where anything that is slow to make is kept, up to a limit on its size.

An entry is the folder KIND/KEY, where the key is a `digest` of all that its contents depend on:

    with CacheEntry("objects", digest(inputs)) as entry:
        entry.fill(write_outputs)  # runs only if the entry is missing or damaged
        read_outputs(entry.folder)

Bytes need only `keep` and `load_kept`. Any number of processes may share the cache.
The entries that were used longest ago go first.
"""

import fcntl
import hashlib
import json
import os
import re
import shutil
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

_DEFAULT_LIMIT = "4G"
_UNITS = {"": 1, "K": 2**10, "M": 2**20, "G": 2**30, "T": 2**40}
_SHARE_LEFT_BY_TRIMMING = 0.8  # so that not every new entry needs a walk through the cache
_KEY = re.compile(r"[0-9a-f]{32}")

# An entry's own files. Its users share a lock on the first, whose time is that of the last use.
_IN_USE, _FILLING, _SEAL, _DATA = "lock", ".filling", ".seal", "data"

Stamp = list[int] | None


def cache_folder() -> Path:
    if chosen := os.environ.get("ASCTWIN_CACHE_DIR"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "asctwin"


def size_limit() -> int:
    text = os.environ.get("ASCTWIN_CACHE_SIZE") or _DEFAULT_LIMIT
    size = re.fullmatch(r"(\d{1,18}(?:\.\d+)?) ?([KMGT]?)(?:I?B)?", text.upper())
    if not size:
        raise ValueError(f"ASCTWIN_CACHE_SIZE needs a size such as 500M or 10G, not '{text}'")
    return int(float(size[1]) * _UNITS[size[2]])


def digest(value: object) -> str:
    data = value if isinstance(value, bytes) else repr(value).encode()
    return hashlib.sha256(data).hexdigest()[:32]


def stamp(path: str | Path) -> Stamp:
    """Changes whenever the file does. The first number is the time of that change."""
    try:
        status = os.stat(path)  # noqa: PTH116 (a Path for each header would double the time)
    except OSError:
        return None
    return [status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino]


class CacheEntry:
    """Nothing removes an entry while a `with` block holds it."""

    def __init__(self, kind: str, key: str) -> None:
        self.folder = cache_folder() / kind / key

    def __enter__(self) -> Self:
        while True:
            with suppress(FileExistsError):  # which the next step reports, if it is not a folder
                self.folder.mkdir(parents=True)
            with suppress(FileNotFoundError):
                self._lock = (self.folder / _IN_USE).open("w+")
                fcntl.flock(self._lock, fcntl.LOCK_SH)
                if os.fstat(self._lock.fileno()).st_nlink:
                    return self
                self._lock.close()
            # Another process removed the entry meanwhile, unless a broken link is in the way.
            if link := next((path for path in self.folder.parents if _dangles(path)), None):
                raise FileNotFoundError(f"the cache's folder {link} is a link to nothing")

    def __exit__(self, *_: object) -> None:
        self._lock.close()
        if not any(stamp(self.folder / name) for name in (_SEAL, _DATA)):
            _remove(self.folder)

    def is_complete(self) -> bool:
        """Whether it was filled, and none of its files has changed since."""
        stamps = _read_json(self.folder / _SEAL)
        return stamps is not None and all(stamp(self.folder / n) == s for n, s in stamps.items())

    def fill(self, make: Callable[[Path], object]) -> None:
        """Unless the entry is complete, `make` writes its files into the folder."""
        if self.is_complete():
            return
        with self.alone():
            if self.is_complete():
                return
            for path in self._contents():
                shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
            make(self.folder)
            files = [path for path in _below(self._contents()) if not path.is_symlink()]
            stamps = {str(path.relative_to(self.folder)): stamp(path) for path in files}
            _write_json(self.folder / _SEAL, stamps)
        _count_growth(_size(self.folder))

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Waits for any other process or thread that is changing the entry."""
        with (self.folder / _FILLING).open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def _contents(self) -> list[Path]:
        return [path for path in self.folder.iterdir() if path.name not in (_IN_USE, _FILLING)]


def generated_file(name: str, text: str) -> Path:
    """A file with that text. It is written once, so a build that read it stays current."""
    with CacheEntry("generated", digest([name, text])) as entry:
        entry.fill(lambda folder: (folder / name).write_bytes(text.encode()))
        return entry.folder / name


def load_kept(kind: str, key: str) -> bytes | None:
    """What `keep` last kept under this key, unless it is gone or damaged."""
    folder = cache_folder() / kind / key
    with suppress(OSError):
        os.utime(folder / _IN_USE)
    return _read_checked(folder / _DATA)


def keep(kind: str, key: str, data: bytes) -> None:
    with CacheEntry(kind, key) as entry:
        size = _size(entry.folder) if (entry.folder / _DATA).exists() else 0
        _write_checked(entry.folder / _DATA, data)
        _count_growth(_size(entry.folder) - size)


def read_note(key: str) -> Any:
    return json.loads(load_kept("notes", key) or "null")


def write_note(key: str, value: object) -> None:
    """Keeps a small JSON value. Notes only save time, so a cache that is read-only is no error."""
    with suppress(OSError):
        keep("notes", key, json.dumps(value).encode())


class StoredEntry(NamedTuple):
    last_used: float
    size: int
    folder: Path


def stored_entries() -> list[StoredEntry]:
    """The least recently used comes first. Files that are not the cache's own are left out."""
    entries = []
    for lock in cache_folder().glob(f"*/*/{_IN_USE}"):
        with suppress(FileNotFoundError):
            if _KEY.fullmatch(lock.parent.name):
                entries.append(StoredEntry(lock.stat().st_mtime, _size(lock.parent), lock.parent))
    return sorted(entries)


def trim(size: int) -> int:
    """Removes entries that are not in use, down to that many bytes. Returns the bytes left."""
    entries = stored_entries()
    total = sum(entry.size for entry in entries)
    for entry in entries:
        if total > size and _remove(entry.folder):
            total -= entry.size
    return total


def _count_growth(size: int) -> None:
    """Keeps a running total, which may be too high, so that the cache is seldom measured."""
    limit, tally = size_limit(), cache_folder() / ".asctwin-size"
    with tally.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        total = _read_json(tally)
        total = sum(entry.size for entry in stored_entries()) if total is None else total + size
        if total > limit:
            total = sum(entry.size for entry in stored_entries())
        _write_json(tally, trim(int(limit * _SHARE_LEFT_BY_TRIMMING)) if total > limit else total)


def _remove(folder: Path) -> bool:
    try:
        with (folder / _IN_USE).open("r+") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if not os.fstat(lock.fileno()).st_nlink:
                return True
            # Out of the way in one step, since the next user may create the entry again at once.
            removed = folder.rename(folder.with_name(digest(os.urandom(16))))
            (removed / _SEAL).unlink(missing_ok=True)
            shutil.rmtree(removed, ignore_errors=True)
            return True
    except OSError:
        return False


def _dangles(path: Path) -> bool:
    return path.is_symlink() and not path.exists()


def _below(paths: list[Path]) -> Iterator[Path]:
    """The files and links among these paths, and in their folders."""
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            yield from _below(list(path.iterdir()))
        else:
            yield path


def _size(folder: Path) -> int:
    total = 0
    with suppress(FileNotFoundError):
        for path in (folder, *_below([folder])):
            total += path.lstat().st_size
    return total


def _read_json(path: Path) -> Any:
    return json.loads(_read_checked(path) or "null")


def _write_json(path: Path, value: object) -> None:
    _write_checked(path, json.dumps(value).encode())


def _read_checked(path: Path) -> bytes | None:
    try:
        with path.open("rb") as file:
            checksum, data = file.read(4), file.read()
    except OSError:
        return None
    return data if checksum == zlib.crc32(data).to_bytes(4) else None


def _write_checked(path: Path, data: bytes) -> None:
    unfinished = path.with_name(f"{path.name}.{os.getpid()}.{threading.get_ident()}")
    with unfinished.open("wb") as file:
        file.writelines([zlib.crc32(data).to_bytes(4), data])
    unfinished.replace(path)
