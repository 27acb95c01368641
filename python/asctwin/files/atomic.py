"""Outputs that appear whole or not at all, and never in place of an input."""

import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def protect_inputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Raises ValueError if an output is one of the inputs, under any name or link."""
    existing = [path for path in inputs if path.exists()]
    for output in filter(Path.exists, outputs):
        for path in filter(output.samefile, existing):
            raise ValueError(
                f"writing {output} would replace the input {path}; choose another name"
            )


@contextmanager
def _handling(signals: Iterable[int], handler: Callable[[int, object], object]) -> Iterator[None]:
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():  # no other may handle them
            for number in signals:
                stack.callback(signal.signal, number, signal.signal(number, handler))
        yield


@contextmanager
def _uninterrupted() -> Iterator[None]:
    held: list[int] = []
    try:
        with _handling(_STOP_SIGNALS, lambda number, _: held.append(number)):
            yield
    finally:
        for number in held:
            signal.raise_signal(number)


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """A folder on the file system of `path`. An error, Ctrl-C or SIGTERM removes it too."""
    deadly = [number for number in _STOP_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]
    with _handling(deadly, lambda number, _: sys.exit(128 + number)):
        folder = None
        try:
            with _uninterrupted():
                try:
                    folder = tempfile.mkdtemp(prefix=".asctwin-", dir=path.resolve().parent)
                except OSError as error:
                    raise OSError(f"cannot write {path}: {error.strerror}") from None
            yield Path(folder)
        finally:
            with _uninterrupted():
                if folder:
                    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """A folder to fill, which becomes `path` once it is complete. That may exist if it is empty."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise ValueError(f"{path} exists; remove it, or choose another name")
    with scratch_beside(path) as scratch:
        (scratch / "part").mkdir()
        yield scratch / "part"
        (scratch / "part").rename(path.resolve())


@contextmanager
def replacing(paths: Sequence[Path], inputs: Iterable[Path] = ()) -> Iterator[list[BinaryIO]]:
    """Files to write, which take the place of `paths` once all of them are complete."""
    targets = [path.resolve() for path in paths]
    if len(set(targets)) < len(targets):
        raise ValueError(f"two outputs would both be written to {paths[-1]}")
    protect_inputs(paths, inputs)
    with ExitStack() as stack:
        files: list[BinaryIO] = []
        for path, target in zip(paths, targets, strict=True):
            if target.exists() and not target.is_file():
                raise ValueError(f"cannot write {path}: it is not a regular file")
            part = stack.enter_context(scratch_beside(path)) / "part"
            files.append(stack.enter_context(part.open("wb")))
        yield files
        for file, target in zip(files, targets, strict=True):
            file.flush()
            os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, file.name)
        # Or a result could be left beside the scales of the one before it.
        with _uninterrupted():
            for file, target in zip(files, targets, strict=True):
                Path(file.name).replace(target)


def write_if_changed(path: Path, data: bytes) -> None:
    """An unchanged file keeps its time, so that what depends on it is not built again."""
    if not path.is_file() or path.read_bytes() != data:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing([path]) as (file,):
            file.write(data)
