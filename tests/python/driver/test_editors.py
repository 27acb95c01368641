"""clangd reads a kernel without an error, and finds a real one."""

import re
import shutil
import subprocess

import pytest

pytestmark = pytest.mark.slow

pytestmark = pytest.mark.skipif(not shutil.which("clangd"), reason="needs clangd")

KERNEL = """#include "simt_api/asc_simt.h"
template <class T> __global__ __aicore__ void fill(__gm__ T* out) {
  __ubuf__ T tile[LENGTH];
  out[threadIdx.x] = tile[0] = half(1);
}
int main() {
  fill<float><<<1, 0, nullptr>>>(nullptr);
  fill<float><<<1>>>(1.5);
}
"""
PROJECTS = [
    """find_package(ASC REQUIRED)
    project(p LANGUAGES ASC)
    add_executable(k k.asc)
    target_compile_options(k PRIVATE --npu-arch=dav-3510 --cce-auto-sync=off)""",
    """project(p CXX)
    find_package(asctwin REQUIRED)
    add_executable(k k.asc)
    asctwin_compile_kernels(k)""",
]


def lines_with_errors(folder):
    words = ["clangd", "--check=k.asc", "--check-lines=1", "--enable-config=false"]
    log = subprocess.run(words, cwd=folder, capture_output=True, text=True).stderr
    return set(re.findall(r"^E\[.* Line (\d+):", log, re.M))


def test_compile_flags(command, tmp_path):
    (tmp_path / "k.asc").write_text(KERNEL)
    (tmp_path / "compile_flags.txt").write_text(command("flags", "-DLENGTH=8", "--fast").stdout)
    assert lines_with_errors(tmp_path) == {"8"}


@pytest.mark.parametrize("project", PROJECTS, ids=["ASC", "asctwin"])
def test_compile_commands(command, tmp_path, project):
    folder = tmp_path / "a project"
    folder.mkdir()
    (folder / "k.asc").write_text(KERNEL)
    lines = ["cmake_minimum_required(VERSION 3.25)", "add_compile_definitions(LENGTH=8)", project]
    (folder / "CMakeLists.txt").write_text("\n".join(lines))
    prefix = f"-DCMAKE_PREFIX_PATH={command('prefix').stdout.strip()}"
    configure = ["cmake", "-GNinja", "-Bbuild", prefix, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    subprocess.run(configure, cwd=folder, check=True)
    assert lines_with_errors(folder) == {"8"}
    (folder / "k.asc").write_text(KERNEL.replace("fill<float><<<1>>>(1.5);", ""))
    subprocess.run(["cmake", "--build", "build"], cwd=folder, check=True)
