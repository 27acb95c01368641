"""SIMT programs through the driver: the examples, the launch forms, errors and the rewriting."""

import subprocess
import sys
from pathlib import Path

import pytest

from asctwin.driver.errors import SourceError
from asctwin.driver.rewrite.passes import rewrite

CHECK = Path(__file__).parents[2] / "examples" / "simt" / "check.py"
THREADS = [1, 2, 3, 31, 32, 33, 63, 64, 100, 255, 256, 1000, 1023, 1024, 1025, 2047, 2048]

PROGRAM = """\
#include <cstdio>
#include <cstdlib>
#include "simt_api/asc_simt.h"
__global__ __launch_bounds__(64) void count(unsigned stay) {
  if (threadIdx.x >= stay) return;
  asc_syncthreads();
  if (threadIdx.x == 0) printf("%u of %u\\n", blockDim.x, gridDim.x);
}
int main(int, char** argv) { count<<<1, atoi(argv[1])>>>(atoi(argv[2])); }
"""

# Each kind of statement around a warp operation, and each kind of loop condition.
STATEMENTS = """\
#include <cstdio>
#include "simt_api/asc_simt.h"
constexpr int twice(int n) { int r = 0; while (n-- > 0) r += 2; return r; }
struct Lanes {
  template <int kWeight> auto count() const -> int { return asc_reduce_add(kWeight); }
};
__global__ void walk() {
  volatile int one = 1;
  int total = 0, left = 2;
  const auto count = [](int weight) { return Lanes().count<1>() * weight; };
  while (int now = left--) total += count(now);
  for (;;) if (count(one) == 32) break; else return;
#pragma GCC unroll 2
  for (int weight : (int[]){10, twice(10)}) total += count(weight);
  switch (laneid() / 16) case 0: default: if (laneid() < 4) total += count(1000); else {}
  if constexpr (twice(1) == 2) do total += count(10000); while (0); else total = 0;
  if (laneid() >= 8) try { throw 1; } catch (int) { count(0); } else total += count(100000);
  total += count(10000000);
  if (laneid() == 0) printf("%d\\n", total);
}
int main() { walk<<<1, 32, 0, nullptr>>>(); }
"""


def check_examples(*words):
    command = [sys.executable, "-W", "error", CHECK, *map(str, words)]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("equal to NumPy") == 4


@pytest.mark.parametrize("mode", [[], ["--fast"]], ids=["checked", "fast"])
def test_examples_match_numpy(mode):
    check_examples(*mode, *THREADS)


@pytest.mark.slow
def test_examples_match_numpy_at_every_thread_count():
    check_examples("--fast", *range(1, 2049))


def test_launch_errors_name_the_line_the_block_and_the_threads(command, tmp_path):
    (tmp_path / "k.asc").write_text(PROGRAM)

    def run(threads, stay):
        return command("run", "k.asc", "--enable-simt", "--", threads, stay)

    assert run(64, 64).stdout == "64 of 1\n"
    for result, start, detail in [
        (run(65, 65), "k.asc:4: error: invalid-argument", "block 0 has 65 threads"),
        (run(64, 60), "k.asc:6: error: deadlock", "threads 60-63 already returned"),
    ]:
        assert result.returncode == 1
        assert start in result.stderr
        assert detail in result.stderr


def test_a_simt_kernel_is_not_silently_run_once_per_block(command, tmp_path):
    (tmp_path / "k.asc").write_text(PROGRAM)
    result = command("run", "k.asc", "--fast", "--", 64, 64)
    assert (result.returncode, result.stdout) == (1, "")
    assert "called without threads" in result.stderr


def test_every_kind_of_statement_survives_the_rewriting(command, tmp_path):
    (tmp_path / "k.asc").write_text(STATEMENTS)
    result = command("run", "k.asc", "--fast")
    expected = 32 * (2 + 1 + 10 + 20 + 10000 + 10000000) + 4 * 1000 + 8 * 100000
    assert result.stdout == f"{expected}\n", result.stderr


def test_rewriting_moves_no_line():
    rewritten = rewrite('# 1 "k.asc"\n' + STATEMENTS).splitlines()[1:]
    assert [("total" in line) for line in rewritten] == [
        ("total" in line) for line in STATEMENTS.splitlines()
    ]


def test_code_without_warp_operations_or_volatile_is_left_alone():
    text = '# 1 "k.asc"\nvoid f(int* p) { while (*p) if (g(p)) continue; }\n'
    assert rewrite(text) == text


def test_a_warp_operation_in_a_header_is_followed_into_later_files():
    header = '# 1 "sum.h" 1\nint sum(int x) { return asc_reduce_add(x); }\n'
    user = '# 2 "k.asc" 2\nvoid f(int x) { if (x) sum(x); if (x) other(x); }\n'
    assert rewrite(header + user).count("simt::Divergence") == 1


def test_a_static_ub_array_outside_a_function_is_refused():
    with pytest.raises(SourceError, match=r"k\.asc:2: error: .* must be extern"):
        rewrite('# 1 "k.asc"\nnamespace a {\n__ubuf__ float tile[4]; }\n')


def test_endless_polling_loops_give_way_and_draw_no_warning(command, tmp_path):
    (tmp_path / "k.asc").write_text("""\
#include <cstdio>
int first(volatile int* p) { while (true) { if (*p == 3) return 2; } }
int second(volatile int* p) { do { if (*p == 2) return 1; } while (1); }
int third(volatile int* p) { for (int turns = 0;; ++turns) if (*p == 1) return 7; }
__global__ void relay(int* p) {
  *p = threadIdx.x == 0 ? third(p) : threadIdx.x == 1 ? second(p) : threadIdx.x == 2 ? first(p) : 3;
}
int main() { int value = 0; relay<<<1, 4, 0, nullptr>>>(&value); printf("%d", value); }
""")
    result = command("run", "k.asc", "--fast", "--timeout", 20)
    assert (result.stdout, result.stderr) == ("7", "")
