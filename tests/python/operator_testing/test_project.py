import numpy as np
import pytest

import asctwin
from asctwin.arch import default_generation
from asctwin.cli import main
from asctwin.operator_testing.layout import FolderLayout
from asctwin.operator_testing.project import snake_case

CHIP = default_generation()

HOST = """
#include "register/op_def_registry.h"
#include "tiling_base/amounts.h"
#include "base/alog_pub.h"
#include <nlohmann/json_fwd.hpp>
template <int kFactor> struct Unary : ops::OpDef {
  explicit Unary(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_INT32});
    Output("y").Follow("x");
    AICore().SetTiling([](gert::TilingContext* context) {
      *context->GetTilingData<int32_t>() = kFactor * Amount();
      AlogRecord(OP, DLOG_TYPE_DEBUG, DLOG_ERROR, "factor %d", kFactor);
      return context->SetBlockDim(1);
    });
  }
};
struct InPlace : Unary<3> {
  explicit InPlace(const char* name) : Unary(name) { defined_outputs.clear(); }
};
OP_ADD(InPlace);
using AddSome = Unary<1>;
using MulSome = Unary<2>;
OP_ADD(AddSome);
OP_ADD(MulSome);
// OP_ADD(Retired);
"""
KERNEL = """
#include "kernel_operator.h"
__global__ __aicore__ void NAME(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(int32_t);
  *(__gm__ int32_t*)y = *(__gm__ int32_t*)x SIGN *(__gm__ int32_t*)tiling;
}
"""
FILES = {
    "math/pack/op_kernel/k.cpp": KERNEL.replace("NAME", "in_place")
    .replace("SIGN", "-")
    .replace(" GM_ADDR y,", "")
    .replace(")y", ")x"),
    "math/pack/op_host/both/host.cpp": HOST,
    "math/pack/op_kernel/b/kernel.cpp": KERNEL.replace("NAME", "add_some").replace("SIGN", "+"),
    "math/pack/op_kernel/a/kernel.cpp": KERNEL.replace("NAME", "mul_some").replace("SIGN", "*"),
    "math/pack/tests/ttk.csv": "op_name,input_shapes,input_dtypes\n"
    + 'AddSome,"((1,),)",int8\nmul_some,"((1,),)",int32\n',
    "math/pack/tests/assets/golden.py": "__golden__ = {'kernel': {'mul_some': 'f'}}\n"
    + "def f(x, **_): return [x * 10]\n",
    "common/include/tiling_base/amounts.h": "int Amount();",
    "common/src/tiling_base/amounts.cpp": "int Amount() { return 5; }",
    "common/src/unused.cpp": "#error no operator includes my header",
}


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    write(root, FILES)
    return root / "math/pack"


@pytest.mark.parametrize(("op", "want"), [("AddSome", 7 + 5), ("mul_some", 7 * 10)])
def test_each_tiling_runs_with_its_own_kernel(pack, capsys, op, want):
    assert asctwin.Operator(pack, op=op, flags=["-O0"])(np.array([7], np.int32)) == [want]
    assert "factor " in capsys.readouterr().err


def test_an_operator_without_outputs_changes_its_input(pack):
    x = np.array([20, 1], np.int32)
    assert asctwin.Operator(pack, op="InPlace", flags=["-O0"])(x) == ()
    assert x.tolist() == [20 - 15, 1]


@pytest.mark.parametrize(("amount", "code"), [(15, 0), (14, 1)])
def test_the_golden_of_such_an_operator_judges_its_input(pack, tmp_path, amount, code):
    golden = f"__golden__ = {{'kernel': {{'in_place': 'f'}}}}\ndef f(x): return x - {amount}"
    cases = 'input_shapes,input_dtypes,output_shapes\n"((1,),)",int32,"((1,),)"'
    write(tmp_path, {"golden.py": golden, "cases.csv": cases})
    files = [f"--golden={tmp_path}/golden.py", f"--cases={tmp_path}/cases.csv"]
    assert main(["test", str(pack), "--op", "InPlace", "--flags=-O0", *files]) == code


def test_the_command_runs_only_the_chosen_operators_cases(pack, capsys):
    assert main(["test", str(pack), "--op", "MulSome", "--flags=-O0"]) == 0
    assert "1 passed" in capsys.readouterr().out


def test_a_choice_is_required_and_checked(pack):
    with pytest.raises(
        ValueError, match=r"several operators: AddSome, InPlace, MulSome\. Choose .* --op"
    ):
        asctwin.Operator(pack)
    with pytest.raises(ValueError, match="no operator Retired, only AddSome, InPlace, MulSome"):
        asctwin.Operator(pack, op="Retired")


def test_an_operator_never_gets_anothers_kernel(tmp_path):
    write(
        tmp_path,
        {"op_host/h.cpp": "OP_ADD(A);\nOP_ADD(B);", "op_kernel/k.cpp": "__global__ void a("},
    )
    assert FolderLayout(tmp_path, CHIP, op="A").kernel_source.name == "k.cpp"
    with pytest.raises(ValueError, match=r"no \.cpp file with a __global__ function named b"):
        _ = FolderLayout(tmp_path, CHIP, op="B").kernel_source


def test_both_sides_may_share_one_folder(tmp_path):
    write(tmp_path, {"h.cpp": "OP_ADD(A);", "k.cpp": "__global__ void a(", "build/x.cpp": ""})
    layout = FolderLayout(tmp_path, CHIP)
    assert [path.name for path in (*layout.tiling_sources(), layout.kernel_source)] == [
        "h.cpp",
        "k.cpp",
    ]


def test_options_are_the_chosen_operators_and_the_chips(tmp_path):
    calls = """
    add_ops_compile_options(OP_NAME A OPTIONS --cce-auto-sync=off -Werror)
    add_ops_compile_options(B COMPUTE_UNIT Ascend310P3 OPTIONS --cce-auto-sync=off)
    """
    write(tmp_path, {"op_host/h.cpp": "OP_ADD(A);\nOP_ADD(B);", "op_host/CMakeLists.txt": calls})
    assert [FolderLayout(tmp_path, CHIP, op=op).build_settings.auto_sync for op in "AB"] == [
        False,
        True,
    ]


def test_snake_case():
    types = ["AddCustom", "TopKV2", "Conv2D", "RMSNorm"]
    assert list(map(snake_case, types)) == ["add_custom", "top_kv2", "conv2_d", "rms_norm"]
