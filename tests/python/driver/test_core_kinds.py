"""Which cores a kernel starts, and the two builds of a source that has cube code."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from asctwin.driver.core_kinds import KernelSource
from asctwin.operator_testing.kernel.template_arguments import (
    Macro,
    Selection,
    Template,
    TemplateParameter,
)

# Each core prints its kernel's name and what each way of asking says that it is.
KINDS = r"""
#include "kernel_operator.h"
#include "tikicpulib.h"
using namespace AscendC;
int initializations = 0;
const int kInitialized = ++initializations;
__aicore__ inline char Macro() {
#if defined(__DAV_CUBE__) && (defined(__DAV_C220_CUBE__) || defined(__DAV_C310_CUBE__))
  return 'c';
#elif defined(__DAV_VEC__)
  return 'v';
#endif
}
__aicore__ inline void Show(const char* name) {
  char tested = 'v';
  if ASCEND_IS_AIC { tested = 'c'; }
  printf("%s %c%c%c%d\n", name, Macro(), tested, g_coreType == AIC ? 'c' : 'v', initializations);
}
__aicore__ inline void Product(bool wanted) {
#ifdef __DAV_CUBE__
  LocalTensor<half> operand;
  if (wanted) Mmad(LocalTensor<float>(), operand, operand, MmadParams());
#endif
}
__global__ __vector__ void vector(int) { Show("vector"); }
__global__ __cube__ void cube() { Show("cube"); }
template <int kRatio> __global__ __mix__(1, 1) void pair(int) { Show("pair"); }
extern "C" __global__ __aicore__ void stated() {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
  Show("stated");
}
__global__ __aicore__ void keyed() {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  KERNEL_TASK_TYPE(2, KERNEL_TYPE_MIX_AIC_1_0);
  Show("keyed");
}
__global__ __aicore__ void plain() { Show("plain"); }
int main() {
  vector<<<2, 0>>>(0);
  cube<<<2, 0>>>();
  pair<1><<<2, 0>>>(0);
  stated<<<2, 0>>>();
  plain<<<1, 0>>>();
  for (int key : {1, 2, 2}) {
    ICPU_SET_TILING_KEY(key);
    ICPU_RUN_KF(keyed, 1);
  }
  SetKernelMode(KernelMode::AIC_MODE);
  ICPU_RUN_KF(plain, 3);
}
"""


@pytest.mark.parametrize(
    "flags", [[], ["--fast", "--compiler=clang++", "--npu-arch=dav-2201"]], ids=["950", "910B"]
)
def test_each_way_to_give_a_type_starts_its_cores(command, tmp_path, flags):
    (tmp_path / "k.asc").write_text(KINDS)
    result = command("run", "k.asc", *flags)
    assert (result.returncode, result.stderr) == (0, "")
    cores = {  # cube, vector
        "vector": (0, 2),
        "cube": (2, 0),
        "pair": (2, 2),
        "stated": (2, 4),
        "keyed": (2, 1),
        "plain": (3, 1),
    }
    assert Counter(result.stdout.splitlines()) == Counter(
        {
            f"{name} {kind * 3}1": count
            for name, counts in cores.items()
            for kind, count in zip("cv", counts, strict=True)
        }
    )


def test_cube_code_under_a_macro_gives_a_kernel_its_type(command, tmp_path):
    source = KINDS[: KINDS.index("__global__")]
    (tmp_path / "k.asc").write_text(
        source
        + """__global__ __aicore__ void fused() {
               LocalTensor<half> tile(TPosition::VECIN, 0, 16);
               Product(false);
               Show("fused");
             }
             int main() { fused<<<1, 0>>>(); }"""
    )
    assert command("cc", "-c", "k.asc").returncode == 0
    result = command("run", "k.asc", "--report", "run.json")
    assert result.stdout.split("\n") == ["fused ccc1", "fused vvv1", "fused vvv1", ""]
    (launch,) = json.loads((tmp_path / "run.json").read_text())["launches"]
    assert [core["core_kind"] for core in launch["cores"]] == ["cube", "vector", "vector"]


def test_another_chips_type_is_a_finding(command, tmp_path):
    (tmp_path / "k.asc").write_text("""#include "kernel_operator.h"
        __global__ void k() { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_VECTOR_CORE); }
        __global__ void l() { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AICORE); }
        int main() { k<<<1, 0>>>(); l<<<1, 0>>>(); }""")
    result = command("run", "k.asc")
    assert result.returncode == 1
    assert re.search("k.asc:2: warning: unsupported: .* KERNEL_TYPE_MIX_VECTOR_CORE", result.stderr)
    assert re.search("k.asc:3: error: unsupported: .* KERNEL_TYPE_MIX_AICORE", result.stderr)


def test_a_vector_source_is_left_alone():
    text = '# 1 "k.asc"\n__global__ asctwin_cores(0,1) void k() { Add(); }\n'
    source = KernelSource(text)
    assert not source.has_cube_code()
    assert not source.may_hide_cube_code(Path(__file__))
    assert source.text().split() == text.replace("asctwin_cores(0,1)", "").split()


def test_a_template_selection_gives_the_type():
    def selection(value, code):
        return Selection.parse([Macro("KERNEL_TYPE_SEL", [code]), Macro("BOOL_SEL", ["b", value])])

    flag = TemplateParameter.parse(Macro("BOOL_DECL", ["b", "0", "1"]))
    template = Template([flag], [selection("0", "0"), selection("1", "7")])
    assert template.kernel_type([0]) == "KERNEL_TYPE_AIV_ONLY"
    assert template.kernel_type([1]) == "KERNEL_TYPE_MIX_AIC_1_2"
    shared = TemplateParameter.parse(Macro("KERNEL_TYPE_DECL", ["t", "1", "6"]))
    assert Template([shared], []).kernel_type([6]) == "KERNEL_TYPE_MIX_AIC_1_1"


@pytest.mark.slow
def test_gdb_and_the_report_show_the_cubes_memories(command, tmp_path):
    (tmp_path / "k.asc").write_text("""#include "kernel_operator.h"
        #include "tikicpulib.h"
        using namespace AscendC;
        __global__ __cube__ void k(__gm__ int16_t* x) {
          GlobalTensor<int16_t> x_gm;
          x_gm.SetGlobalBuffer(x);
          LocalTensor<int16_t> l1(TPosition::A1, 0, 512);
          DataCopy(l1, x_gm, Nd2NzParams(1, 2, 17, 0, 17, 16, 1, 0));
          PipeBarrier<PIPE_ALL>();
        }
        int main() {
          auto* x = static_cast<int16_t*>(GmAlloc(68));
          for (int i = 0; i < 34; ++i) x[i] = i;
          k<<<1, 0>>>(x);
        }""")
    session = "break k.asc:9 if $sub_block() == -1\nrun\nprint l1\ncontinue\n"
    output = command("run", "k.asc", "--gdb", stdin=session).stdout
    assert "holding a 2 x 17 NZ matrix" in output
    assert "row 1 = " + " ".join(map(str, range(17, 34))) in output
    assert command("run", "k.asc", "-O0", "--report", "run.html").returncode == 0
    page = (tmp_path / "run.html").read_text()
    assert "<h3>L1: 1,024 of 524,288 bytes" in page
    assert "<td>cube 0" in page
    assert "<h3>UB" not in page
