"""Outputs that appear whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(paths: Sequence[Path]) -> Iterator[list[BinaryIO]]:
    """Files to write, which take the place of `paths` once all of them are complete."""
    targets = [path.resolve() for path in paths]
    if len(set(targets)) < len(targets):
        raise ValueError(f"two outputs would both be written to {paths[-1]}")
    with ExitStack() as stack:
        files: list[BinaryIO] = []
        for path, target in zip(paths, targets, strict=True):
            if target.exists() and not target.is_file():
                raise ValueError(f"cannot write {path}: it is not a regular file")
            try:
                folder = tempfile.TemporaryDirectory(prefix=".asctwin-", dir=target.parent)
            except OSError as error:
                raise OSError(f"cannot write {path}: {error.strerror}") from None
            files.append(stack.enter_context(Path(stack.enter_context(folder), "part").open("wb")))
        yield files
        for file, target in zip(files, targets, strict=True):
            file.flush()
            os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, file.name)
        for file, target in zip(files, targets, strict=True):
            Path(file.name).replace(target)
