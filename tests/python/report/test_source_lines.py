"""Findings get their lines from each compiler's debugging information."""

import os
import shutil
import subprocess

import pytest
from released.listing import prefix

SOURCE = """#include "asctwin/launch/run.h"
extern "C" int puts(const char*);
[[gnu::always_inline]] inline void Inner(int n) {
  if (n) asctwin::device::Fail(asctwin::device::Fault::kTrap, "stop");
}
[[gnu::always_inline]] inline void Outer(int n) { Inner(n); puts(""); }
extern "C" [[gnu::noinline]] void f(int n) { Outer(n); puts(""); }
int main(int n, char**) {
  const auto finding = asctwin::launch::Run({}, {}, [&] { f(n); puts(""); }).findings.at(0);
  for (const auto& place : {finding.place, finding.callers.at(0), finding.callers.at(1)})
    puts((place.file + ":" + std::to_string(place.line) + ":" + place.function).c_str());
}
"""


@pytest.mark.parametrize(
    "compiler",
    [
        "g++ -gdwarf-4 -g1 -no-pie",
        "g++ -gdwarf-5 -gz",
        "clang++ -gdwarf-4 -g1",
        "clang++ -gdwarf-5",
    ],
)
def test_inlined_calls_have_their_lines(compiler, tmp_path):
    if not shutil.which(compiler.split()[0]):
        pytest.skip(f"needs {compiler}")
    source = tmp_path / os.fsdecode("核 函数.cc".encode("gbk"))
    source.write_text(SOURCE)
    paths = [f"-I{prefix()}/include", f"-L{prefix()}/lib", f"-Wl,-rpath,{prefix()}/lib"]
    build = [*compiler.split(), "-std=c++20", "-O1", source.name, *paths, "-lasctwin"]
    subprocess.run(build, cwd=tmp_path, check=True)
    output = subprocess.check_output(tmp_path / "a.out", env={"PATH": ""})
    frames = [line.removesuffix("(int)") for line in os.fsdecode(output).splitlines()]
    assert frames == [f"{source}:4:Inner", f"{source}:6:Outer", f"{source}:7:f"]
