import re
import subprocess
import sys
from contextlib import ExitStack

import pytest

from asctwin.driver.children import child_process

# What `python -m execnet.script.socketserver` runs, on a port that the system chooses.
SERVER = """
from execnet.gateway_base import get_execmodel
from execnet.script import socketserver
socketserver.execmodel = get_execmodel("thread")
listener = socketserver.bind_and_listen("127.0.0.1:0", socketserver.execmodel)
print(listener.getsockname()[1], flush=True)
socketserver.startserver(listener)
"""
PYTEST = [sys.executable, "-m", "pytest", "-p", "asctwin.pytest_plugin", "-p", "no:cacheprovider"]


def run_pytest(folder, *words, options=""):
    words = [*PYTEST, "-v", *words, f"--asctwin=--flags=-O0 {options}"]
    result = subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=300)
    return result.returncode, result.stdout + result.stderr


def test_cases_are_tests(example):
    options = "--check-finite --set \"attributes={'alpha': 1e38}\""
    code, output = run_pytest(example, ".", "-k", "one_tile", options=options)
    assert code == 1 and "1 failed, 2 deselected" in output
    assert "ttk_kernel_scaled_add.csv::one_tile FAILED" in output
    assert "error: non-finite" in output and "repeat with: asctwin test . --check-finite" in output


def test_an_unknown_option(example):
    code, output = run_pytest(example, ".", options="--junit=a.xml")
    assert code == pytest.ExitCode.USAGE_ERROR and "unrecognized arguments: --junit" in output


@pytest.mark.slow
def test_two_workers_on_loopback(copy, write):
    """Each has a checkout at the same path, as two machines would."""
    write("pytest.ini", "[pytest]\ntestpaths = scaled_add\nasctwin = --explore 2")
    with ExitStack() as servers:
        workers = []
        for _ in range(2):
            words = [sys.executable, "-c", SERVER]
            server = servers.enter_context(
                child_process(words, cwd=copy.parent, stdout=subprocess.PIPE)
            )
            workers.append(f"--tx=socket=127.0.0.1:{int(server.stdout.readline())}//chdir=.")
        code, output = run_pytest(copy.parent, "--dist=load", *workers)
    assert code == 0 and "4 passed" in output and "::exploring" in output, output
    assert set(re.findall(r"\[(gw\d)\].* PASSED", output)) == {"gw0", "gw1"}
