import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def toolkit_shell(tmp_path_factory):
    """Runs a script in a folder, after `asctwin env`. The home's path has a space in it."""
    data = tmp_path_factory.mktemp("data") / "a b"
    start = f'eval "$({shlex.quote(sys.executable)} -m asctwin env)"\n'
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def run(script, folder, succeeds=True):
        result = subprocess.run(
            ["bash", "-ec", start + script],
            cwd=folder,
            env=os.environ | {"XDG_DATA_HOME": str(data), "PATH": path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=800,
        )
        assert (result.returncode == 0) == succeeds, result.stdout
        return result.stdout

    return run
