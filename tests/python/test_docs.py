"""Runs the commands and code of the pages that a new user follows.

A page's blocks run in order in one folder. `sh` and `python` blocks must succeed. In a `console`
block each `$ ` line runs, and must print the lines under it; "..." stands for any text.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "README.zh.md",
        "docs/device-engine.md",
        pytest.param("docs/faster-kernel.md", marks=pytest.mark.slow),
        "docs/files.md",
        "docs/first-kernel.md",
        pytest.param("docs/first-matmul.md", marks=pytest.mark.slow),
        "docs/formats.md",
        pytest.param("docs/matmul.md", marks=pytest.mark.slow),
        pytest.param("docs/generations.md", marks=pytest.mark.slow),
        "docs/operators.md",
        "docs/kernels-from-python.md",
        pytest.param("docs/operator-folders.md", marks=pytest.mark.slow),
        pytest.param("docs/exploring.md", marks=pytest.mark.slow),
        pytest.param("docs/repositories.md", marks=pytest.mark.slow),
    ],
)
def test_the_blocks_of_a_page_run(page, tmp_path):
    shutil.copytree(CHECKOUT / "examples", tmp_path / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def run(*words):
        return subprocess.run(
            words,
            cwd=tmp_path,
            env=os.environ | {"PATH": path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    text = (CHECKOUT / page).read_text()
    blocks = re.findall(r"^```(sh|python|console)\n(.*?)^```", text, re.M | re.S)
    assert blocks
    for language, code in blocks:
        if language == "console":
            for step in re.split(r"^\$ ", code, flags=re.M)[1:]:
                command, _, shown = step.partition("\n")
                output = run("bash", "-c", command).stdout.replace(f"{tmp_path}/", "")
                pattern = ".*".join(re.escape(part.strip()) for part in shown.split("..."))
                assert re.fullmatch(pattern, output.strip(), re.S), f"$ {command}\n{output}"
        else:
            result = run("bash", "-ec", code) if language == "sh" else run("python", "-c", code)
            assert result.returncode == 0, code + result.stdout
