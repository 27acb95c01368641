"""Runs a built program, with this process's streams and working directory."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NoReturn

from asctwin.driver.children import child_process

# After the deadline a running launch ends by itself and names its core. This is the time for that.
_GRACE_SECONDS = 3.0
_LONGEST_WAIT_SECONDS = 1e8  # what the system's timers can hold


def run_program(
    arguments: Sequence[str], settings: Mapping[str, str], timeout: float | None
) -> int:
    """The program's exit code: 1 at the timeout, and 128 plus the signal's number after a crash."""
    environment = {**os.environ, **settings}
    limit = None
    if timeout is not None:
        timeout = min(timeout, _LONGEST_WAIT_SECONDS)
        environment["ASCTWIN_DEADLINE"] = str(time.monotonic() + timeout)
        limit = timeout + _GRACE_SECONDS
    # So that the program has ended by the time this process has.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with child_process(arguments, env=environment) as program:
            code = program.wait(limit)
    except subprocess.TimeoutExpired:
        print(f"asctwin run: error: timeout: the program ran past {timeout:g} s", file=sys.stderr)
        return 1
    if code >= 0:
        return code
    if -code != signal.SIGPIPE:
        print(f"asctwin run: error: the program ended: {signal.strsignal(-code)}", file=sys.stderr)
    return 128 - code


def debug_program(arguments: Sequence[str], settings: Mapping[str, str]) -> NoReturn:
    """Becomes gdb, which needs the terminal and its signals to itself."""
    gdb = shutil.which("gdb")
    if gdb is None:
        raise FileNotFoundError("--gdb needs gdb, which is not installed")
    printers = str(Path(__file__).with_name("gdb_printers.py"))
    os.execve(gdb, [gdb, "-q", "-x", printers, "--args", *arguments], {**os.environ, **settings})
