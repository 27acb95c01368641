import os
import subprocess
import sys

import pytest


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """One for all of xdist's workers, so that each precompiled header is made once."""
    folder = tmp_path_factory.getbasetemp()
    folder = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASCTWIN_CACHE_DIR", str(folder / "cache"))
        yield


@pytest.fixture
def command(tmp_path):
    """Runs `asctwin` in the test's own folder."""

    def run(*words, stdin="", **environment):
        return subprocess.run(
            [sys.executable, "-m", "asctwin", *map(str, words)],
            cwd=tmp_path,
            env=os.environ | environment,
            input=stdin,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=300,
        )

    return run
