"""Times the turn from an edit of a one-page kernel to its checked result, by every way in.

Each figure is a ratio to compiling, linking and running a plain <iostream> hello world with the
same compiler. The two take turns, and the medians of their CPU time are compared.

    source_to_result.py [--compiler NAME] [--turns N] [WORD]    (only the rows that contain WORD)
"""

import argparse
import itertools
import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import asctwin

EXAMPLES = Path(__file__).parents[1] / "examples"
ASCTWIN = [sys.executable, "-m", "asctwin"]
HELLO = '#include <iostream>\nint main() { std::cout << "hello " << EDIT << std::endl; }\n'
ADD = (EXAMPLES / "add.asc").read_text()
FIRST_LINES = {
    "<iostream>": "#include <iostream>",
    "ten standard headers": "\n".join(
        f"#include <{name}>"
        for name in "cmath fstream iomanip iostream map memory numeric random set sstream".split()  # noqa: SIM905
    ),
    "#define NDEBUG": "#define NDEBUG",
    "code that calls sqrt": "#include <cmath>\ninline double Root(float x) { return sqrt(x); }",
}
MIXED_CONDITIONAL = "float Pick(bool first, half a) { return first ? a : 0.0f; }"
PROJECTS = {
    "asctwin_compile_kernels": "project(p CXX)\nfind_package(asctwin REQUIRED)\n"
    "add_executable(k k.asc)\nasctwin_compile_kernels(k)",
    "find_package(ASC)": "find_package(ASC REQUIRED)\nproject(p LANGUAGES ASC CXX)\n"
    "add_executable(k k.asc)",
}

Turn = Callable[[], object]
_edits = itertools.count()


def call(*words: str, status: int = 0) -> None:
    result = subprocess.run(words, capture_output=True, text=True)
    if result.returncode != status:
        sys.exit(f"{' '.join(words)} gave {result.returncode}:\n{result.stdout}{result.stderr}")


def cpu_seconds(turn: Turn) -> float:
    def used() -> float:
        usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return sum(usage.ru_utime + usage.ru_stime for usage in usages)

    before = used()
    turn()
    return used() - before


def edit(source: str) -> None:
    Path("k.asc").write_text(f"{source}\nint edit = {next(_edits)};\n")


def edit_and_run(source: str, status: int = 0) -> Turn:
    return lambda: (edit(source), call(*ASCTWIN, "run", "k.asc", status=status))


def compile_and_launch() -> None:
    edit(ADD.partition("int main")[0].replace('#include "host.h"', ""))
    x, z = np.ones(1000, np.float32), np.zeros(1000, np.float32)
    asctwin.compile("k.asc", "add")(x, x, z, len(x), blocks=8)
    assert (z == 2).all()


def cmake_turn(project: str) -> Turn:
    def turn() -> None:
        edit(ADD)
        if not Path("build").exists():
            Path("CMakeLists.txt").write_text(f"cmake_minimum_required(VERSION 3.25)\n{project}\n")
            prefix = subprocess.check_output([*ASCTWIN, "prefix"], text=True).strip()
            call("cmake", "-GNinja", "-Bbuild", f"-DCMAKE_PREFIX_PATH={prefix}")
        call("cmake", "--build", "build")
        call("build/k")

    return turn


def turns() -> Iterator[tuple[str, Turn]]:
    yield "run", edit_and_run(ADD)
    yield "run, no edit", lambda: call(*ASCTWIN, "run", str(EXAMPLES / "add.asc"))
    yield "run, register API", edit_and_run((EXAMPLES / "quantize_registers.asc").read_text())
    yield "run, Matmul class", edit_and_run((EXAMPLES / "matmul_class.asc").read_text())
    for name, lines in FIRST_LINES.items():
        yield f"run, first {name}", edit_and_run(f"{lines}\n{ADD}")
    yield "run, a half ?: float", edit_and_run(ADD + MIXED_CONDITIONAL)
    yield "run, a compile error", edit_and_run(ADD.replace("y_ub, count)", "y_ub)"), status=2)
    yield "cc", lambda: (edit(ADD), call(*ASCTWIN, "cc", "k.asc", "-o", "k"), call("./k"))
    yield "asctwin.compile", compile_and_launch
    for name, project in PROJECTS.items():
        yield name, cmake_turn(project)


def measure(compiler: str, count: int, word: str, scratch: Path) -> None:
    def hello() -> None:
        call(compiler, f"-DEDIT={next(_edits)}", str(scratch / "hello.cc"), "-o", "hello")
        call("./hello")

    (scratch / "hello.cc").write_text(HELLO)
    os.environ.update(ASCTWIN_CACHE_DIR=str(scratch / "cache"), ASCTWIN_CXX=compiler, CXX=compiler)
    started = time.perf_counter()
    first = cpu_seconds(lambda: call(*ASCTWIN, "run", str(EXAMPLES / "add.asc")))
    wall = time.perf_counter() - started
    print(f"\n{compiler}: the first kernel took {first:.1f} CPU seconds, {wall:.1f} s in all")
    print(f"{'':36}{'first turn':>11}{'later':>8}{'hello':>8}{'ratio':>8}")
    for index, (name, turn) in enumerate(row for row in turns() if word in row[0]):
        (folder := scratch / str(index)).mkdir()
        os.chdir(folder)
        shutil.copy(EXAMPLES / "host.h", folder)
        first = cpu_seconds(turn)
        pairs = [(cpu_seconds(turn), cpu_seconds(hello)) for _ in range(count)]
        ours, peer = map(statistics.median, zip(*pairs, strict=True))
        print(f"{name:36}{first:11.2f}{ours:8.2f}{peer:8.2f}{ours / peer:8.1f}", flush=True)
    os.chdir(EXAMPLES)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("word", nargs="?", default="")
    parser.add_argument("--compiler", action="append")
    parser.add_argument("--turns", type=int, default=5)
    options = parser.parse_args()
    for compiler in options.compiler or filter(shutil.which, ("g++", "clang++")):
        with TemporaryDirectory() as scratch:
            measure(compiler, options.turns, options.word, Path(scratch))


if __name__ == "__main__":
    main()
