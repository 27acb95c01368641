"""Nothing that `asctwin run` started outlives it."""

import os
import select
import signal
import subprocess
import sys

import pytest

# Two processes that ignore polite signals, and hold a pipe open for as long as they live.
STUBBORN = r"""
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>
int main(void) {
  signal(SIGINT, SIG_IGN);
  signal(SIGTERM, SIG_IGN);
  int alive = open("alive", O_WRONLY);
  if (fork() == 0) write(alive, "x", 1);
  sleep(120);
}
"""
COMPILER = """#!/bin/sh
case "$*" in *" -c "*) trap "" INT TERM; (printf x; sleep 120) > alive;; esac
exec c++ "$@"
"""


def read(pipe):
    assert select.select([pipe], [], [], 60)[0]
    return os.read(pipe, 8)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("flags", [[], ["--compiler=./slow", "other.c"]], ids=["run", "build"])
def test_a_signal_ends_every_descendant(tmp_path, number, flags):
    (tmp_path / "k.c").write_text(STUBBORN)
    (tmp_path / "other.c").write_text("int other;")
    (tmp_path / "slow").write_text(COMPILER)
    (tmp_path / "slow").chmod(0o755)
    os.mkfifo(tmp_path / "alive")
    pipe = os.open(tmp_path / "alive", os.O_RDONLY | os.O_NONBLOCK)
    with subprocess.Popen(
        [sys.executable, "-m", "asctwin", "run", "k.c", "-w", *flags],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        assert read(pipe).startswith(b"x")
        run.send_signal(number)
        assert run.wait(30) in (-number, 128 + number)
        while read(pipe):  # until its last writer is gone
            pass
        assert run.stderr.read() == b""
    os.close(pipe)
