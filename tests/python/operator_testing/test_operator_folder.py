"""`asctwin test` and asctwin.Operator, on the example and on a templated operator."""

import shutil
import struct
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import asctwin
from asctwin.operator_testing.layout import FolderLayout

EXAMPLE = Path(__file__).parents[3] / "examples/scaled_add"
HEADER = "testcase_name,input_dtypes,input_shapes,attributes\n"
GOOD_ROW = """good,"('float32',)","((7,),)",\n"""

# Sums a list of int32 tensors, or takes their maximum, and adds step[0].
FOLD = {
    "op_kernel/key.h": """
#include "ascendc/host_api/tiling/template_argument.h"
#define SUM 10
#define MOST 20
ASCENDC_TPL_ARGS_DECL(Fold, ASCENDC_TPL_UINT_DECL(mode, 2, ASCENDC_TPL_UI_LIST, 5, SUM, MOST),
                      ASCENDC_TPL_DATATYPE_DECL(T, C_DT_INT32));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(mode, ASCENDC_TPL_UI_LIST, SUM, MOST),
                                     ASCENDC_TPL_DATATYPE_SEL(T, C_DT_INT32)));
struct FoldTiling { int64_t size, step; };
""",
    "op_kernel/arch35/fold.cpp": """
#include "kernel_operator.h"
#include "../key.h"
#include "../inc/shared.h"
template <int kMode, class T>
__global__ __aicore__ void fold(GM_ADDR xs, GM_ADDR step, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(FoldTiling);
  GET_TILING_DATA(data, tiling);
  AscendC::ListTensorDesc list(xs);
  for (int64_t i = 0; i < data.size; ++i) {
    T value = list.GetDataPtr<T>(0)[i];
    for (uint32_t k = 1; k < list.GetSize(); ++k) {
      value = Combine(kMode == SUM, value, list.GetDataPtr<T>(k)[i]);
    }
    reinterpret_cast<T*>(y)[i] = value + data.step;
  }
}
""",
    "op_host/fold.cpp": """
#include "register/op_def_registry.h"
#include "../op_kernel/key.h"
namespace ops {
ge::graphStatus ForGraphs(const ge::Operator& op, ge::AscendString&) {
  return op.GetInputDescByName("step").GetShape().GetDimNum();
}
struct Fold : OpDef {
  explicit Fold(const char* name) : OpDef(name) {
    Input("xs").ParamType(DYNAMIC).DataType({ge::DT_INT32});
    Input("step").ValueDepend(REQUIRED).DataType({ge::DT_INT64});
    Output("y").DataType({ge::DT_INT32});
    Attr("how").AttrType(OPTIONAL).String("sum");
    Attr("divisors").AttrType(OPTIONAL).ListInt({1, 1});
    AICore().SetCheckSupport(ForGraphs);
  }
};
OP_ADD(Fold);
optiling::OpCheckFuncHelper offered(FUNC_CHECK_SUPPORTED, "Fold",
                                    Fold("Fold").AICore().GetCheckSupport());
IMPL_OP_OPTILING(Fold).Tiling([](gert::TilingContext* context) {
  FoldTiling* data = context->GetTilingData<FoldTiling>();
  const int64_t divisor = context->GetAttrs()->GetListInt(1)->GetData()[1];
  if (divisor == 0) abort();
  data->size = context->GetOutputShape(0)->GetStorageShape().GetShapeSize();
  data->step = *context->GetRequiredInputTensor(1)->GetData<int64_t>() / divisor;
  const std::string how = context->GetAttrs()->GetStr(0);
  ASCENDC_TPL_SEL_PARAM(context, how == "sum" ? SUM : how == "max" ? MOST : 5, ge::DT_INT32);
  return context->SetBlockDim(1);
}).InferShape([](gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetDynamicInputShape(0, 0);
  return ge::GRAPH_SUCCESS;
});
}
""",
    "op_host/arch22/other_device.cpp": "#error not for this device",
    "tests/assets/golden.py": """
__spec__ = {"fold": "Spec"}
class Spec:
    def golden(xs, step, **kwargs):
        assert kwargs["input_dtypes"] == (["int32", "int32"], "int64") and (xs[0] == 3).all()
        return [sum(xs) + step[0]]
    def customize_inputs(xs, step, **kwargs):
        return [xs[0] * 0 + 3, xs[1]], step
""",
    "tests/st/ttk_fold.csv": HEADER
    + """pair,"('int32', 'int64')","(((4,), (4,)), (1,))",{'step': [100]}\n""",
    "../../common/inc/op_kernel/shared.h": """
template <class T> T Combine(bool sum, T a, T b) { return sum ? a + b : max(a, b); }
""",
    "../../scripts/kernel/binary_config/ascendc_config.json": """
[{"name": "Fold", "compute_units": ["ascend950"], "auto_sync": {"ascend950": false}}]
""",
}


@pytest.fixture(scope="module")
def fold_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository") / "math/fold"
    for name, text in FOLD.items():
        path = (folder / name).resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return folder


@pytest.fixture(scope="module")
def example():
    return asctwin.Operator(EXAMPLE, flags=["-O0"])


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """`asctwin test` in one working directory, so that the tests share their builds."""
    from asctwin.cli import main

    def test(*words, flags=""):
        monkeypatch.chdir(tmp_path.parent)
        code = main(["test", *map(str, words), f"--flags=-O0 {flags}"])
        return code, "".join(capsys.readouterr())

    return test


def test_tiling_gives_the_struct_that_the_host_filled(example):
    tiling = example.tiling(np.zeros((300, 1001), np.float32), alpha=0.5)
    tile = 253952 // 4 // 4
    assert (tiling.key, tiling.blocks) == (1, -(-300300 // tile))
    assert tiling.data == struct.pack("f4xqI4x", 0.5, 300300, tile)


def test_a_call_takes_strided_arrays_and_out(example):
    x = np.arange(24, dtype=np.float32).reshape(4, 6).T
    np.testing.assert_array_equal(example(x, alpha=3), 3 * x)
    out = np.empty((6, 4), np.float32)
    assert example(x, out=out) is out
    np.testing.assert_array_equal(out, x)


def test_a_bad_call_names_its_cause(example):
    x = np.zeros(4, np.float32)
    with pytest.raises(asctwin.TilingError, match="offset must have the shape of x"):
        example(x, x[:2])
    with pytest.raises(TypeError, match="no attribute 'beta'; it has alpha"):
        example(x, beta=1)
    with pytest.raises(TypeError, match="alpha is 'big'; expected float"):
        example(x, alpha="big")
    with pytest.raises(ValueError, match="ScaledAdd needs x"):
        example(None)
    with pytest.raises(ValueError, match="supports no call with x int8"):
        example(x.astype(np.int8))


def test_lists_values_and_template_keys(fold_folder):
    fold = asctwin.Operator(fold_folder, flags=["-O0"])
    xs = [np.array(values, np.int32) for values in ([1, 9], [5, 2], [0, 0])]
    step = np.array([200])
    assert fold.tiling(xs, step, how="max").key == 2 | 3 << 2
    assert fold(xs, step, how="max", divisors=[1, 2]).tolist() == [105, 109]
    with pytest.raises(asctwin.TilingError, match="no ASCENDC_TPL_ARGS_SEL has mode = 5"):
        fold(xs, step, how="other")
    with pytest.raises(asctwin.TilingError, match="crashed"):
        fold(xs, step, divisors=[1, 0])


def test_auto_sync_comes_from_the_repository(fold_folder):
    assert not FolderLayout(fold_folder).auto_sync
    assert FolderLayout(EXAMPLE).auto_sync


@pytest.mark.parametrize(
    ("file", "text"), [("sum.cpp", "KERNEL void sum(GM_ADDR x) {}"), ("sum_apt.cpp", "ENTRY(sum)")]
)
def test_an_entry_may_come_from_a_macro(tmp_path, file, text):
    kernels = tmp_path / "sum/op_kernel"
    kernels.mkdir(parents=True)
    (kernels / "helpers.cpp").write_text("void Help() {}")
    (kernels / file).write_text(text)
    assert FolderLayout(kernels.parent).kernel_source.name == file


def test_unreached_keys_are_listed(run, fold_folder):
    code, output = run(fold_folder)
    assert output.splitlines() == [
        "[1/1] PASS  pair  key=13 blocks=1",
        "Keys that no case reached:",
        "    14  mode=20, T=int32_t",
        "1 passed",
    ]
    assert code == 0


def test_disable_reaches_the_checker_and_the_repeat_command(run, monkeypatch):
    monkeypatch.setenv("ASCTWIN_DISABLE", "")  # so that it is restored
    code, output = run(EXAMPLE, "--input=float32:7", "--disable=leak", "--disable=typo")
    assert code == 2 and "holds 'typo'; expected KIND" in output
    assert "--disable=leak --disable=typo" in output


def test_a_bad_row_names_itself_and_the_others_run(run, tmp_path):
    cases, witness = tmp_path / "cases.csv", tmp_path / "witness"
    rows = [
        f"""code,"('float32',)","open('{witness}', 'w')",""",
        """dtype,"('float33',)","((7,),)",""",
        """negative,"('float32',)","((-1,),)",""",
        """unquoted,('float32',),((7,),),{},""",
        """<huge>\x01,"('float32',)","((1000000, 1000000),)",""",
    ]
    cases.write_text(HEADER + "\n".join(rows) + "\n" + GOOD_ROW)
    code, output = run(EXAMPLE, "--cases", cases, "--junit", tmp_path / "out.xml")
    assert code == 2 and not witness.exists()
    for row, cause in enumerate(["input_shapes: ", "unknown dtype", "input_shapes: (-1", "8 c"], 2):
        assert f"{cases}:{row}: {cause}" in output
    assert "--max-memory is 1024 MiB" in output
    assert "1 passed, 4 could not run, 1 skipped" in output
    suite = ElementTree.parse(tmp_path / "out.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "errors", "skipped")] == ["6", "4", "1"]
    assert suite[4].get("name") == "<huge>\ufffd"


def test_a_wrong_or_failing_golden(run, tmp_path):
    cases, golden = tmp_path / "cases.csv", tmp_path / "golden.py"
    cases.write_text(HEADER + GOOD_ROW + GOOD_ROW.replace("good", "it's raising"))
    golden.write_text(
        "def f(x, offset, testcase_name):\n"
        "    x[-2:] += {'good': 1}[testcase_name]\n"
        "    return x\n"
        "__golden__ = {'kernel': {'scaled_add': 'f'}}\n"
    )
    code, output = run(EXAMPLE, "--cases", cases, "--golden", golden)
    assert code == 1
    assert "y: 2 of 7 elements differ (rtol 0.0001, atol 1e-08), all in the last 2" in output
    assert f"{cases}:3: {golden}:2: KeyError" in output
    assert f"""'--case=it'"'"'s raising' --cases={cases} --golden={golden}""" in output


def test_a_broken_kernel_is_compiled_once(run, tmp_path):
    cases = tmp_path / "cases.csv"
    cases.write_text(HEADER + GOOD_ROW + GOOD_ROW.replace("good", "again"))
    code, output = run(EXAMPLE, "--cases", cases, flags="-fno-such-option")
    assert code == 2 and output.count("failed:") == 1
    assert f"{cases}:3: the kernel does not build; see good" in output


def test_bad_usage(run, tmp_path):
    bare = shutil.copytree(EXAMPLE, tmp_path / "bare", ignore=shutil.ignore_patterns("tests"))
    for words, cause in [
        ([tmp_path / "missing"], "no such folder"),
        ([tmp_path], "not an operator's folder"),
        ([bare], "no cases in"),
        ([EXAMPLE, "--case", "nope"], "no case is named 'nope'"),
        ([EXAMPLE, "--input", "float32"], "expected DTYPE:SHAPE"),
        ([EXAMPLE, "--input", "float32:4", "--attr", "beta=1"], "for one of x, offset, alpha"),
    ]:
        code, output = run(*words)
        assert code == 2 and cause in output
