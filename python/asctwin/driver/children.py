"""Starts processes that cannot outlive this one, however it ends."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

# Nothing runs here after SIGKILL, so a shell waits at the end of a pipe. If that closes before a
# line arrives, the shell kills the child and its descendants, such as the compiler proper. If it
# closes before the child's number has arrived, the shell looks for its own in the environments.
_WATCH = """
end() {
  kill -STOP "$1" || return
  for status in $(grep -ls "^PPid:[[:space:]]*$1\\$" /proc/[0-9]*/status); do
    status=${status#/proc/}
    end "${status%/status}"
  done
  kill -KILL "$1"
}
if read -r child; then
  read -r _ || end "$child"
else
  sleep 0.2
  for file in $(grep -lsxz "ASCTWIN_WATCHER=$$" /proc/[0-9]*/environ); do
    file=${file#/proc/}
    end "${file%/environ}"
  done
fi
"""


@contextmanager
def child_process(words: Sequence[str | Path], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    """If the child still runs when the block ends, it is killed with all that it started."""
    with subprocess.Popen(
        ["/bin/sh", "-c", _WATCH],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={"PATH": os.environ.get("PATH", "") + os.pathsep + os.defpath},
        process_group=0,  # out of the reach of Ctrl-C
    ) as watcher:
        assert watcher.stdin
        environment = {**options.pop("env", os.environ), "ASCTWIN_WATCHER": str(watcher.pid)}
        child = subprocess.Popen(words, env=environment, **options)
        try:
            watcher.stdin.write(b"%d\n" % child.pid)
            yield child
        finally:
            if child.returncode is not None:
                watcher.stdin.write(b"\n")
            watcher.stdin.close()
            watcher.wait()
            child.kill()
            child.wait()
