import re
import shutil
import subprocess
from collections import Counter

import pytest

from asctwin.operator_testing.coverage.reach import Reach, write_tracefile
from asctwin.operator_testing.coverage.unbuilt import unbuilt_lines

SOURCE = """\
#define BRACE {
struct Data { int a; };
constexpr int Twice(int n) { return 2 * n; }
template <bool kWide> class Kernel {
  int size_ = 0;
  void Run() {
    Copy("}");  // built
    if constexpr (kWide) {
      using T = float;
      for (int i = 0; i < size_; ++i) {
        Widen(i,  // unbuilt
              {1, 2});
      }
    } else {  // built
      Keep();  // built
      int unused;
    }
  }
  void Never() const {
    /* }; */ Copy();  // unbuilt
  }
};
"""


def marked(word):
    return [n for n, line in enumerate(SOURCE.splitlines(), 1) if line.endswith(f"// {word}")]


def test_statements_that_no_build_compiled():
    assert unbuilt_lines(SOURCE, marked("built")) == marked("unbuilt")


def counts_in(tracefile):
    return {int(line): int(n) for line, n in re.findall(r"DA:(\d+),(\d+)", tracefile.read_text())}


@pytest.mark.slow
def test_the_lines_and_keys_of_the_example(run, example, tmp_path):
    tracefile = tmp_path / "kernel.info"
    source = (example / "op_kernel/scaled_add.cpp").read_text().splitlines()
    muls, add = (next(n for n, s in enumerate(source, 1) if w in s) for w in (" Muls(", " Add(y"))
    code, output = run(example, "--case=many_tiles", "--coverage", tracefile)
    assert code == 0 and "and 1 of 2 keys" in output
    assert re.search(rf"scaled_add.cpp: {add - 4}-{add + 1}, \d+\n", output)
    # 300 x 1001 floats are 19 tiles of a quarter of UB.
    assert (counts_in(tracefile)[muls], counts_in(tracefile)[add]) == (19, 0)
    assert "FNDA:0,tiling_key_2" in tracefile.read_text()

    code, output = run(example, "--jobs=1", "--coverage", tracefile)
    assert code == 0 and re.search(r"reached (\d+) of \1 lines and 2 of 2 keys", output)
    assert (counts_in(tracefile)[muls], counts_in(tracefile)[add]) == (1 + 19 + 4, 4)


@pytest.mark.skipif(not shutil.which("lcov"), reason="needs lcov")
def test_lcov_reads_the_tracefile(write, tmp_path):
    source = write("kernel.cpp", "a;\nb;\nc;\n")
    reach = Reach({source: Counter({1: 5, 2: 0, 3: 0})}, {source: Counter({7: 1, 8: 0})})
    write_tracefile(tmp_path / "a.info", reach)
    words = ["lcov", "--summary", tmp_path / "a.info"]
    summary = subprocess.check_output(words, stderr=subprocess.STDOUT, text=True)
    assert "(1 of 3 lines)" in summary and "(1 of 2 functions)" in summary
    assert reach.unreached_lines() == {source: "2-3"}


@pytest.mark.skipif(not shutil.which("clang++"), reason="needs clang++")
def test_clang_is_refused(run, example, tmp_path):
    code, output = run(example, "--coverage", tmp_path / "a.info", flags="--compiler=clang++")
    assert code == 2 and "--coverage needs g++" in output
