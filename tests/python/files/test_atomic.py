import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from asctwin.files.atomic import protect_inputs, replacing


def test_an_input_is_known_under_any_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").write_text("kept")
    Path("other").write_text("kept")
    Path("link").symlink_to("in")
    Path("here").symlink_to(".")
    for name in ("in", "link", "here/in", tmp_path / "in"):
        with pytest.raises(ValueError, match="would replace the input in"):
            protect_inputs([Path("new"), Path(name)], [Path("missing"), Path("in")])
    protect_inputs([Path("new"), Path("other")], [Path("in"), Path("new")])


# The signal comes just after the first call of the named function.
WRITER = """
import os, shutil, signal, sys, tempfile
from pathlib import Path
from asctwin.files.atomic import replacing

module, name, number = sys.modules[sys.argv[1]], sys.argv[2], int(sys.argv[3])
function = getattr(module, name)
def then_signal(*arguments, **options):
    setattr(module, name, function)
    result = function(*arguments, **options)
    os.kill(os.getpid(), number)
    return result
setattr(module, name, then_signal)
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
with replacing([Path("a"), Path("b")]) as files:
    for file in files:
        file.write(b"new")
"""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
@pytest.mark.parametrize(
    ("call", "left"),
    [("tempfile.mkdtemp", "old"), ("os.fsync", "old"), ("os.replace", "new"), ("os.rmdir", "new")],
)
def test_a_signal_leaves_all_the_old_files_or_all_the_new(call, left, number, tmp_path):
    for name in "ab":
        (tmp_path / name).write_text("old")
    words = [sys.executable, "-c", WRITER, *call.split("."), str(int(number))]
    result = subprocess.run(words, cwd=tmp_path, capture_output=True)
    assert result.returncode in (128 + number, -number)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": left, "b": left}


def test_any_thread_may_write(tmp_path):
    def write():
        with replacing([tmp_path / "a"]) as (file,):
            file.write(b"new")

    with ThreadPoolExecutor() as pool:
        pool.submit(write).result()
    assert (tmp_path / "a").read_text() == "new"
