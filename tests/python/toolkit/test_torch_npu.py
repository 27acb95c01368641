"""examples/scaled_add, built outside the checkout with the commands of docs/projects.md."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("torch")
pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[3]
ROUTES = ("app/from_aclnn", "python3 callers/from_torch.py app/libbinding.so")


@pytest.fixture(scope="module")
def project(toolkit_shell, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    shutil.copytree(CHECKOUT / "examples/scaled_add", folder / "examples/scaled_add")
    blocks = re.findall(
        r"^```sh\n(.*?)^```", (CHECKOUT / "docs/projects.md").read_text(), re.M | re.S
    )
    output = toolkit_shell("".join(blocks), folder)
    return folder / "examples/scaled_add", output


def test_both_routes_compute_the_result(project):
    _, output = project
    assert "1000 of 1000 are right" in output
    assert "1000 values on npu:0 are right" in output
    assert not re.search(r"(error|warning): [a-z-]+:", output)


def test_a_planted_bug_is_reported_at_its_line_by_both_routes(toolkit_shell, project):
    folder, _ = project
    kernel = folder / "op_kernel/scaled_add.cpp"
    text, store = kernel.read_text(), "DataCopyPad(y_gm[start], "
    line = text[: text.index(store)].count("\n") + 1
    kernel.write_text(text.replace(store, "DataCopyPad(y_gm[start + 64], "))
    toolkit_shell("cmake --build build --target package && build/custom_opp_*.run", folder)
    kernel.write_text(text)
    for route in ROUTES:
        output = toolkit_shell(route, folder, succeeds=False)
        assert f"scaled_add.cpp:{line}: error: out-of-bounds" in output
        assert "asctwin/sources" not in output
    assert "RuntimeError" in output


def test_the_device_agrees_with_the_cpu(toolkit_shell, project):
    script = Path(__file__).with_name("torch_device_checks.py")
    toolkit_shell(f"python3 {shlex.quote(str(script))} .", project[0])


def test_there_is_no_stand_in_without_the_settings():
    code = "import asctwin.torch, importlib.util as u; assert u.find_spec('torch_npu') is None"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
