"""A package of an operator with each kind of argument, called by a plain C++ program."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(toolkit_shell, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    shutil.copytree(Path(__file__).with_name("every_argument"), folder / "source")
    (folder / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.16)
        project(caller LANGUAGES CXX)
        find_package(tally REQUIRED PATHS build/out NO_DEFAULT_PATH)
        add_executable(caller source/caller.cpp)
        target_link_libraries(caller PRIVATE tally::static nnopbase)
    """)
    script = """
        cmake -S source -B build -G Ninja && ninja -C build install
        cmake -B app && cmake --build app
        rm source/kernel.cpp source/tiling.h
    """
    assert "no kernels for ascend310p" in toolkit_shell(script, folder)
    return folder


@pytest.fixture(scope="module")
def output(toolkit_shell, folder):
    return toolkit_shell("app/caller", folder)


@pytest.fixture(scope="module")
def results(output):
    rows = (json.loads(line) for line in output.splitlines() if line.startswith("["))
    return {name: values for name, *values in rows}


def test_every_argument_reaches_the_tiling_or_the_kernel(results):
    first, second = np.array([1, -2, 3, -4]), np.array([10, 20, 30, 40])
    extra = 3000 + 0.75 + len("ab") + 100
    assert results["total"] == [4, *(1 + 2 * (first + second) + extra)]
    assert results["kept"] == [2, 1, 3, 7, 7]
    moved = np.array([5, -5, -5, -5])
    assert results["repeated"] == [4, *(2 * (moved + second) + extra)]
    strided = np.array([1.0, 9, 2, 9, 3, 9, 4])
    strided[::2] += 2 * (moved + second) + [1, 2, 3, 4] + 0.75 + len("none")
    assert results["version 1"] == [4, *strided]


@pytest.mark.parametrize(
    ("call", "status", "message"),
    [
        ("short workspace", 161002, "workspaceSize is"),
        ("null", 161001, "total is null"),
        ("dtype", 161002, "total float32, gain float32, picks int64, total float32, kept int32"),
        ("strided output", 161002, "kept is not contiguous"),
        ("tiling", 561002, "the tiling function returned a failure"),
    ],
)
def test_a_refusal_has_its_status_and_its_cause(results, output, call, status, message):
    assert results[call] == [status]
    assert message in output


def test_correct_calls_have_no_finding(output):
    assert "error:" not in output
    assert "warning:" not in output


def test_another_card_has_no_kernel(toolkit_shell, folder):
    output = toolkit_shell("ASCTWIN_SOC=Ascend910B4 app/caller || true", folder)
    assert "the card is an Ascend910B4, but the package has kernels for Ascend950" in output
