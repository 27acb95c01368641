"""Each way to install asctwin, tried outside the checkout."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[2]
BUILD = CHECKOUT / "build/release"


def output_of(*words, **options):
    result = subprocess.run(words, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def check_python_package(folder, *requirement):
    output_of(sys.executable, "-m", "venv", folder / "venv")
    programs = folder / "venv/bin"
    output_of(programs / "pip", "install", *requirement)
    shutil.copytree(CHECKOUT / "examples", folder / "examples")
    floor = "import asctwin, numpy; print(asctwin.floor(numpy.float32([-1.5, 2.5])))"
    assert output_of(programs / "python", "-c", floor, cwd=folder) == "[-2.  2.]\n"
    add = output_of(programs / "asctwin", "run", "examples/add.asc", cwd=folder)
    assert "20001 of 20001" in add
    headers = output_of(programs / "asctwin", "cc", "-M", "examples/add.asc", cwd=folder).split()
    highway = [path for path in headers if "/hwy/" in path]
    assert highway
    assert all(path.startswith(str(folder)) for path in highway)
    return Path(output_of(programs / "asctwin", "prefix").strip())


def build_project(source, folder, prefix):
    output_of("cmake", "-S", source, "-B", folder, "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", folder)


def test_wheel(tmp_path):
    reuse_build = ("--no-build-isolation", f"--config-settings=build-dir={BUILD}")
    output_of(
        sys.executable, "-m", "pip", "wheel", "--no-deps", *reuse_build, CHECKOUT, cwd=tmp_path
    )
    prefix = check_python_package(tmp_path, *tmp_path.glob("*.whl"))

    # A project written for the vendor's toolkit.
    (tmp_path / "examples/plain.cpp").write_text('#include "acl/acl.h"\nint ready = aclInit(0);')
    (tmp_path / "examples/CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.16)
        find_package(ASC REQUIRED)
        project(sums LANGUAGES ASC CXX)
        add_executable(sums add.asc plain.cpp)
        target_link_libraries(sums PRIVATE tiling_api m)
        target_compile_options(sums PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=dav-3510>)
    """)
    build_project(tmp_path / "examples", tmp_path / "build", prefix)
    assert "20001 of 20001" in output_of(tmp_path / "build/sums")
    (tmp_path / "examples/host.h").touch()
    assert "add.asc.o" in output_of("ninja", "-n", cwd=tmp_path / "build")


def test_git_url(tmp_path):
    # This builds everything again, so it is unoptimized and has no modules for the device engine.
    settings = ("CMAKE_CXX_FLAGS_RELEASE=-O0 -DNDEBUG", "ASCTWIN_KERNEL_TARGETS=")
    quicker = (f"--config-settings=cmake.define.{setting}" for setting in settings)
    check_python_package(tmp_path, f"git+{CHECKOUT.as_uri()}", *quicker)


def test_cmake_install_can_be_moved(tmp_path):
    output_of("cmake", "--install", BUILD, "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved here")
    build_project(CHECKOUT / "examples/cmake_project", tmp_path / "build", prefix)
    assert "[  PASSED  ] 1 test" in output_of(tmp_path / "build/relu_test")
    assert str(prefix) in output_of("ldd", tmp_path / "build/relu_test")
