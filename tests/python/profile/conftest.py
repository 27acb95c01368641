import json
import os
import subprocess
from pathlib import Path

import pytest

from asctwin.cli import main

KERNELS = Path(__file__).with_name("kernels.asc")


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    """The path of kernels.asc, built for a chip."""
    folder = tmp_path_factory.mktemp("profile")

    def build(chip="dav-3510"):
        if not (folder / chip).exists():
            flags = [f"--npu-arch={chip}", f"-DFOR_950={chip == 'dav-3510':d}"]
            assert main(["cc", str(KERNELS), *flags, "-o", str(folder / chip)]) == 0
        return folder / chip

    return build


@pytest.fixture
def predict(program, tmp_path):
    """The profile of one of its kernels, with what the program printed."""

    def run(*words, chip="dav-3510", checked=True, **environment):
        records = tmp_path / "records"
        records.unlink(missing_ok=True)
        environment |= {
            "ASCTWIN_PROFILE": "1",
            "ASCTWIN_PROFILE_UNCHECKED": str(int(not checked)),
            "ASCTWIN_REPORT_JSON": str(records),
        }
        call = [program(chip), *map(str, words)]
        result = subprocess.run(call, env=os.environ | environment, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return json.loads(records.read_text().splitlines()[0])["profile"] | {"out": result.stdout}

    return run


@pytest.fixture
def line_of():
    def find(comment):
        lines = KERNELS.read_text().splitlines()
        return next(n for n, text in enumerate(lines, 1) if text.endswith(f"// {comment}"))

    return find
