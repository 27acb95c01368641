"""Runs the compiler and its kin."""

import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

from asctwin.driver.children import child_process


class Outcome(NamedTuple):
    tool: str
    succeeded: bool
    output: bytes
    messages: str


def run_tool(words: Sequence[str | Path], stdin: bytes = b"", *, verbose: bool) -> Outcome:
    """The tool never reads this process's input, which is meant for the user's program."""
    if verbose:
        print(shlex.join(map(str, words)), file=sys.stderr)
    # Megabytes pass more quickly through a file in memory than through a pipe.
    with _memory_file() as source, _memory_file() as output, _memory_file() as errors:
        source.write(stdin)
        source.seek(0)
        with child_process(words, stdin=source, stdout=output, stderr=errors) as tool:
            succeeded = tool.wait() == 0
        output.seek(0)
        errors.seek(0)
        messages = errors.read().decode(errors="surrogateescape")
        return Outcome(Path(words[0]).name, succeeded, output.read(), messages)


def _memory_file() -> BinaryIO:
    if not hasattr(os, "memfd_create"):  # conda-forge builds its Python against an older glibc
        from tempfile import TemporaryFile

        return TemporaryFile()
    return os.fdopen(os.memfd_create("asctwin"), "r+b")
