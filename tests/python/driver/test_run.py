"""`asctwin run` and `asctwin cc`, as a user calls them."""

import platform
import re
import subprocess
from pathlib import Path

import pytest

from asctwin.driver.toolchain import best_simd_target

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.mark.parametrize(
    ("example", "flags", "output"),
    [
        ("add.asc", [], "20001 of 20001"),
        ("add.asc", ["--fast", "--compiler=clang++"], "20001 of 20001"),
        ("row_totals.asc", [], "21 of 21"),
        pytest.param("matmul_by_hand.asc", ["--fast"], "12288 of 12288", marks=pytest.mark.slow),
        ("quantize_registers.asc", ["--fast"], "10007 of 10007"),
        ("quantize_registers.asc", ["--compiler=clang++", "--cce-auto-sync=off"], "10007 of 10007"),
    ],
)
def test_examples(command, example, flags, output):
    result = command("run", EXAMPLES / example, "-Wall", "-Wextra", *flags)
    assert (result.returncode, result.stderr) == (0, "")
    assert output in result.stdout


def test_the_program_gets_its_arguments_input_folder_and_exit_code(command, tmp_path):
    (tmp_path / "k.asc").write_text(r"""
        #include <cstdio>
        #include "acl/acl.h"
        int main(int argc, char** argv) {
          int64_t cores = 0;
          aclrtGetDeviceInfo(0, ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores);
          std::printf("%d %s %s %c %d %ld %d %d", argc, argv[1], argv[2], std::getchar(),
                      std::fopen("k.asc", "r") != nullptr, cores, __NPU_ARCH__, __CCE_AICORE__);
          return STATUS;
        }""")
    result = command("run", "-DSTATUS=7", "k.asc", "--cores=5", "--", "--fast", "a b", stdin="x")
    assert (result.returncode, result.stdout) == (7, "3 --fast a b x 1 5 3510 310")


@pytest.mark.parametrize(("compiler", "encoding"), [("g++", "gbk"), ("clang++", "utf-8-sig")])
def test_lines_survive_encodings_and_odd_paths(command, tmp_path, compiler, encoding):
    source = tmp_path / "算子 目录, $x" / "核 函数.asc"
    source.parent.mkdir()
    lines = [
        "// 核函数 <<< 注释",
        "#include <cstdio>",
        "__global__ void show(int line) { __ubuf__ int",
        '  slot[1]; slot[0] = line; printf("%s %d %d", __FILE__, slot[0], __builtin_LINE()); }',
        "int main() { show /* 启动 */",
        "  <<<1, 0,",
        "  nullptr>>>(",
        "  __builtin_LINE());",
        "  return BROKEN;",
        "}",
    ]
    source.write_bytes("\r\n".join(lines).encode(encoding))
    assert command("run", source, "-DBROKEN=0", ASCTWIN_CXX=compiler).stdout == f"{source} 8 4"
    broken = command("run", source, ASCTWIN_CXX=compiler)
    assert broken.returncode == 2
    assert re.search(rf"^{re.escape(str(source))}:9:\d+: error: .*BROKEN", broken.stderr, re.M)


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_finding_quotes_its_line_whatever_ends_it(command, tmp_path, line_end):
    lines = [
        "__global__ void k(__gm__ int* out) {  // 核函数",
        "  out[9] = 1;  // asctwin: ignore",
        "  out[8] = 2;",
        "}",
        "int main() { k<<<1, 0>>>((int*)AscendC::GmAlloc(32)); }",
    ]
    (tmp_path / "K.ASC").write_bytes(line_end.join(lines).encode("gbk"))
    errors = command("run", "K.ASC", "-include", "asctwin/acl/cpu_debug.h").stderr
    assert re.findall(r"(\S+) error: .*\n(.*)", errors) == [("K.ASC:3:", "     3 | out[8] = 2;")]


MISBEHAVING = r"""
#include <cstdio>
#include "acl/acl.h"
#include "kernel_operator.h"
__global__ void misbehave(char how, volatile int* nowhere) {
  if (AscendC::GetBlockIdx() != 2) return;
  if (how == 'c') *nowhere = 1;
  for (volatile bool forever = how == 'l'; forever;) {}
}
int main(int, char** argv) {
  for (volatile bool forever = *argv[1] == 'h'; forever;) {}
  if (*argv[1] == 'a') __builtin_abort();
  misbehave<<<4, 0>>>(*argv[1], nullptr);
  aclrtSynchronizeDevice();
  misbehave<<<4, 0>>>('n', nullptr);
  std::printf("next launch: %d", aclrtSynchronizeDevice());
}
"""


@pytest.mark.parametrize("mode", ["--checked", "--fast"])
def test_crashes_and_endless_loops_end_with_a_message(command, tmp_path, mode):
    (tmp_path / "k.asc").write_text(MISBEHAVING)
    for how, kind in [("crash", "crash|out-of-bounds"), ("loop", "timeout")]:
        result = command("run", "k.asc", mode, "--timeout=0.5", "--", how)
        assert (result.returncode, result.stdout) == (1, "next launch: 0")
        assert re.search(rf"error: ({kind}): (?s:.*)core 2", result.stderr)
    if mode == "--fast":
        aborted = command("run", "k.asc", mode, "--", "abort")
        assert (aborted.returncode, "Aborted" in aborted.stderr) == (134, True)
        looping = command("run", "k.asc", mode, "--timeout=0.1", "--", "host loop")
        assert (looping.returncode, "timeout" in looping.stderr) == (1, True)


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_kernels_get_the_simd_target_that_was_chosen(command, tmp_path, compiler):
    names = {"avx512": "HWY_AVX3", "avx2": "HWY_AVX2", "ssse3": "HWY_SSSE3", "neon": "HWY_NEON"}
    choices = [([], best_simd_target())]
    if platform.machine() == "x86_64":
        choices += [(["--simd", target], target) for target in ("ssse3", "avx2", "avx512")]
    for flags, target in choices:
        (tmp_path / "k.asc").write_text(
            f"#include <hwy/detect_targets.h>\n#if HWY_STATIC_TARGET != {names[target]}\n"
            "#error wrong target\n#endif"
        )
        result = command("cc", "-M", "k.asc", "--compiler", compiler, *flags)
        assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="names x86 CPUs")
@pytest.mark.parametrize("compiler", ["g++", "clang++"])
@pytest.mark.parametrize(
    ("cpu", "target"),
    [
        ("westmere", "HWY_SSSE3"),
        ("alderlake", "HWY_AVX2"),
        ("icelake-server", "HWY_AVX3"),
        ("sapphirerapids", "HWY_AVX3"),
    ],
)
def test_a_users_march_gives_a_target_that_kernels_have(command, tmp_path, compiler, cpu, target):
    (tmp_path / "k.asc").write_text(
        f"#include <hwy/detect_targets.h>\n#if HWY_STATIC_TARGET != {target}\n"
        "#error wrong target\n#endif"
    )
    result = command("cc", "-M", "k.asc", "--compiler", compiler, "--simd=ssse3", f"-march={cpu}")
    assert (result.returncode, result.stderr) == (0, "")


def test_clang_checks_a_simt_function_that_it_inlines(command, tmp_path):
    (tmp_path / "k.asc").write_text("""#include "acl/acl.h"
        #include "simt_api/asc_simt.h"
        __simt_vf__ inline void fill(__gm__ int* out) { out[threadIdx.x] = 1; }
        __global__ __aicore__ void start(__gm__ int* out) { asc_vf_call<fill>(dim3(9), out); }
        int main() {
          void* out;
          aclrtMalloc(&out, 8 * sizeof(int), ACL_MEM_MALLOC_HUGE_FIRST);
          start<<<1, 0>>>((int*)out);
        }""")
    result = command("run", "k.asc", "--compiler=clang++")
    assert "k.asc:3: error: out-of-bounds" in result.stderr


def test_cc_compiles_archives_and_links_in_separate_steps(command, tmp_path):
    (tmp_path / "value.h").write_text("#define VALUE 6")
    (tmp_path / "k.asc").write_text("""
        #include "value.h"
        __global__ void fill(__gm__ int* out) { *out = VALUE; }
        extern "C" void launch(void* out) { fill<<<1, 0>>>((int*)out); }""")
    (tmp_path / "main.c").write_text("""
        #include "acl/acl.h"
        void launch(void* out);
        int main(void) {
          void* new;
          aclrtMalloc(&new, 4, ACL_MEM_MALLOC_HUGE_FIRST);
          launch(new);
          return *(int*)new;
        }""")
    for step in ("-c k.asc -MMD", "-lib k.o -o libk.a", "main.c -L. -lk -lascendcl -o program"):
        result = command("cc", *step.split())
        assert (result.returncode, result.stderr) == (0, "")
    assert (tmp_path / "k.d").read_text().split() == ["k.o:", "k.asc", "value.h"]
    assert subprocess.run(tmp_path / "program").returncode == 6


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("run", 2, "no source file"),
        ("run k.asc --timeout 0", 2, "positive number"),
        ("run k.asc -c", 2, "use `asctwin cc`"),
        ("run k.asc --compiler no-such-c++", 2, "no C++ compiler named 'no-such-c++'. Install"),
        ("run k.asc", 2, "k.asc:2: error: a launch needs '>>>'"),
        ("cc k.asc", 1, "k.asc:2: error: a launch needs '>>>'"),
        ("run wide.asc", 2, "wide.asc:1: error: compilers cannot read UTF-16"),
        ("run k.asc --cores 99999999999999999999", 2, "--cores takes 1 to 1024"),
        ("run k.asc --ub-bytes 8", 2, "--ub-bytes takes 32 to 4194304"),
    ],
)
def test_bad_input(command, tmp_path, words, status, message):
    (tmp_path / "k.asc").write_text("int main() {\n  k<<<1(); }")
    (tmp_path / "wide.asc").write_text("int main() {}", encoding="utf-16")
    result = command(*words.split())
    assert (result.returncode, message in result.stderr) == (status, True), result.stderr


@pytest.mark.slow
def test_gdb_stops_on_one_core_and_prints_values(command, tmp_path):
    (tmp_path / "k.asc").write_text("""#include "kernel_operator.h"
        __global__ void k() {
          auto tensor = AscendC::LocalMemAllocator<>().Alloc<bfloat16_t, 16>();
          tensor.SetValue(0, AscendC::GetBlockIdx() + 0.5f);
          AscendC::Reg::RegTensor<half> lanes;
          __VEC_SCOPE__ { AscendC::Reg::Duplicate(lanes, half(-1.25f)); }
        }
        int main() { k<<<4, 0>>>(); }""")
    session = "break k.asc:7 if $core() == 2\nrun\nprint tensor\nprint lanes\nkill\n"
    output = command("run", "k.asc", "--gdb", stdin=session).stdout
    assert "LocalTensor of 16 = {2.5, ?, " in output
    assert "RegTensor of 128 = {-1.25" in output
