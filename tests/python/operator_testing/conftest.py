import shutil
from pathlib import Path

import pytest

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
    "tests/st/ttk_fold.csv": "testcase_name,input_dtypes,input_shapes,attributes\n"
    + """pair,"('int32', 'int64')","(((4,), (4,)), (1,))",{'step': [100]}\n""",
    "../../common/inc/op_kernel/shared.h": """
template <class T> __aicore__ T Combine(bool sum, T a, T b) { return sum ? a + b : max(a, b); }
""",
    "../../scripts/kernel/binary_config/ascendc_config.json": """
[{"name": "Fold", "compute_units": ["ascend950"], "auto_sync": {"ascend950": false}}]
""",
}


@pytest.fixture(scope="session")
def fold_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository") / "math/fold"
    for name, text in FOLD.items():
        path = (folder / name).resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return folder


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """`asctwin test` in one working directory, so that the tests share their builds."""
    from asctwin.cli import main

    def test(*words, flags=""):
        monkeypatch.chdir(tmp_path.parent)
        code = main(["test", *map(str, words), f"--flags=-O0 {flags}"])
        return code, "".join(capsys.readouterr())

    return test


@pytest.fixture(scope="session")
def example():
    return Path(__file__).parents[3] / "examples/scaled_add"


@pytest.fixture
def copy(example, tmp_path):
    return shutil.copytree(example, tmp_path / "scaled_add")


@pytest.fixture
def write(tmp_path):
    """Writes a file under the test's folder, and returns its path."""

    def write_file(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write_file
