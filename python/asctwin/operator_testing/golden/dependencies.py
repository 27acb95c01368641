"""What a golden's results depend on besides its arguments, learnt by watching it run.

Python's audit events show the files that the user's code runs and reads. A finder that finds
nothing shows its imports, so that a new module that would be found first counts as a change.
"""

import hashlib
import os
import sys
import sysconfig
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import asctwin
from asctwin.driver.cache_folder import Stamp, digest, stamp

_Import = tuple[str, tuple[str, ...]]  # a module's name, and the folders that are searched

_LIBRARY_FOLDERS = tuple(f"{p}/" for p in (sysconfig.get_path("stdlib"), *asctwin.__path__))
_NOT_A_FILE = "a device or a pipe"
_READING_EVENTS = {"open", "os.listdir", "os.scandir", "ctypes.dlopen"}
_UNTRACEABLE_EVENTS = {
    *("subprocess.Popen", "os.system", "os.fork", "os.posix_spawn", "os.chdir"),
    *("socket.connect", "sqlite3.connect", "builtins.input"),
}


@dataclass(frozen=True)
class Dependencies:
    contents: dict[str, str | None] = field(default_factory=dict)  # the user's files and folders
    stamps: dict[str, Stamp] = field(default_factory=dict)  # installed modules
    imports: dict[_Import, str | None] = field(default_factory=dict)  # and where each one led
    variables: dict[str, str] = field(default_factory=dict)  # of the environment, as digests

    def are_current(self) -> bool:
        return (
            all(_content(path) == content for path, content in self.contents.items())
            and all(_variable(name) == value for name, value in self.variables.items())
            and all(stamp(path) == state for path, state in self.stamps.items())
            and all(_origin(*search) == origin for search, origin in self.imports.items())
        )


def portable_folders(folders: Sequence[str]) -> tuple[str, ...]:
    """With "" for the working directory, which `python -m` puts on the search path."""
    here = str(Path.cwd())
    return tuple("" if folder == here else str(folder) for folder in folders)


class Watcher:
    """There is one for the process, as there is one sys.modules."""

    def __init__(self) -> None:
        self._seen = Dependencies()
        self._stamps_when_read: dict[str, Stamp] = {}
        self._golden_folders: tuple[str, ...] = ()
        self._is_traceable = True
        self._is_watching = False
        self._thread = threading.local()
        self._writes_no_bytecode = sys.dont_write_bytecode
        self._stamped_modules: set[str] = set()
        sys.addaudithook(self._on_event)

    @contextmanager
    def watching(self, folder: Path) -> Iterator[None]:
        """Around every run of the code of a golden in that folder."""
        self._golden_folders = tuple({*self._golden_folders, f"{folder}/"})
        _first_environment()
        plain_environment = type(os.environ)
        os.environ.__class__ = _WatchedEnvironment
        sys.meta_path.insert(0, self)
        self._is_watching = True
        try:
            yield
        finally:
            self._is_watching = False
            with suppress(ValueError):
                sys.meta_path.remove(self)
            os.environ.__class__ = plain_environment
            sys.dont_write_bytecode = self._writes_no_bytecode

    def dependencies(self) -> Dependencies | None:
        """Of all that has run so far. None if they cannot be known, or have changed since."""
        for name in sys.modules.keys() - self._stamped_modules:
            self._stamped_modules.add(name)
            path = _file_of(sys.modules[name])
            if path and path not in self._seen.contents:
                self._seen.stamps[path] = stamp(path)
        is_intact = all(stamp(path) == state for path, state in self._stamps_when_read.items())
        return self._seen if self._is_traceable and is_intact else None

    def note_file(self, path: str) -> None:
        """It may also be a folder, whose names then count, or be missing."""
        if path not in self._seen.contents and "\0" not in path:
            self._thread.is_busy = True
            try:
                self._stamps_when_read[path] = stamp(path)
                self._seen.contents[path] = _content(path)
                self._is_traceable &= self._seen.contents[path] != _NOT_A_FILE
            finally:
                self._thread.is_busy = False

    def note_variable(self, name: str | None) -> None:
        """None stands for all of them."""
        if self._is_users_doing():
            if name is None:
                self._is_traceable = False
            else:
                self._seen.variables[name] = _variable(name)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        if path is None:
            folders = self._search_path()
        elif any(self._is_users_file(f"{folder}/") for folder in path):
            folders = tuple(path)
        else:
            return
        self._seen.imports[name, folders] = _origin(name, folders)

    def _search_path(self) -> tuple[str, ...]:
        """A golden's folder stays itself, even if it is the working directory."""
        pairs = zip(sys.path, portable_folders(sys.path), strict=True)
        return tuple(
            folder if f"{folder}/" in self._golden_folders else portable
            for folder, portable in pairs
        )

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self._is_watching or getattr(self._thread, "is_busy", False):
            return
        if event == "exec" and self._is_users_file(getattr(arguments[0], "co_filename", "<")):
            self.note_file(arguments[0].co_filename)
        elif event == "compile":
            # Python would trust that bytecode after an edit of the same size in the same second.
            is_users = self._is_users_file(str(arguments[1]))
            sys.dont_write_bytecode = self._writes_no_bytecode or is_users
        elif event in _UNTRACEABLE_EVENTS and self._is_users_doing():
            self._is_traceable = False
        elif event in _READING_EVENTS and self._is_users_doing():
            if event == "open" and arguments[2] & os.O_ACCMODE != os.O_RDONLY:
                self._is_traceable = False  # the user expects that file on every run
            elif not isinstance(arguments[0], int):
                self._note_data(os.fsdecode(arguments[0] or "."))

    def _note_data(self, path: str) -> None:
        self.note_file(path)
        if not path.startswith(self._golden_folders):  # it may come from the working directory
            self.note_file(path.removeprefix(f"{Path.cwd()}/"))

    def _is_users_file(self, path: str) -> bool:
        is_installed = "/site-packages/" in path or "/dist-packages/" in path
        is_library = is_installed or path.startswith(("<", *_LIBRARY_FOLDERS))
        return path.startswith(self._golden_folders) or not is_library

    def _is_users_doing(self) -> bool:
        """Rather than that of a library that is being imported, or of one of our threads."""
        frame: FrameType | None = sys._getframe()
        while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
            if self._is_users_file(frame.f_code.co_filename):
                return True
            frame = frame.f_back
        return False


@cache
def watcher() -> Watcher:
    return Watcher()


class _WatchedEnvironment(os._Environ[str]):
    """Without super(), since the class may be changed back while a build's thread is in here."""

    def __getitem__(self, name: str) -> str:
        watcher().note_variable(name)
        return os._Environ.__getitem__(self, name)

    def __iter__(self) -> Iterator[str]:
        watcher().note_variable(None)
        return os._Environ.__iter__(self)


@cache
def _first_environment() -> dict[bytes, bytes]:
    """From before a golden could change it."""
    return dict(os.environb)


def _variable(name: str) -> str:
    """A digest, since a value may be a secret."""
    return digest(_first_environment().get(os.fsencode(name)))


def _content(path: str) -> str | None:
    place = Path(path)
    try:
        if place.is_dir():
            return repr(sorted(entry.name for entry in place.iterdir()))
        if place.exists() and not place.is_file():
            return _NOT_A_FILE
        with place.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, ValueError):
        return None


def _origin(name: str, folders: tuple[str, ...]) -> str | None:
    # The last part alone, or a namespace package would look for its parent in sys.modules.
    spec = PathFinder.find_spec(name.rpartition(".")[2], folders)
    return (
        None if spec is None else spec.origin or repr(list(spec.submodule_search_locations or ()))
    )


def _file_of(module: object) -> str | None:
    if not isinstance(module, ModuleType):
        return None
    # Not getattr, which would make a lazy module load.
    path = object.__getattribute__(module, "__dict__").get("__file__")
    return path if isinstance(path, str) and path.startswith("/") else None
