import runpy
from pathlib import Path

import pytest

TOOL = Path(__file__).parents[2] / "tools/supported_api.py"


@pytest.fixture(scope="module")
def tool():
    return runpy.run_path(str(TOOL))


def test_the_page_is_current(tool):
    is_current = tool["PAGE"].read_text() == tool["render"](tool["whole_api"]())
    assert is_current, "run .venv/bin/python tools/supported_api.py"


def test_only_names_that_work_are_listed(tool):
    page = tool["PAGE"].read_text()
    for name in ("DataCopyPad", "Reg::Cast", "TPipe::InitBuffer", "aclrtMalloc", "GM_ADDR"):
        assert f"`{name}`" in page
    for name in ("Mmad", "__cube__", "ASCTWIN_API"):
        assert f"`{name}`" not in page
