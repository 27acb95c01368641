"""Strided inputs and deterministic mode, as a tiling and a kernel see them."""

import numpy as np
import pytest

from asctwin.operator_testing.definition import Tensor
from asctwin.operator_testing.dtypes import find_dtype
from asctwin.operator_testing.views import as_viewed, scatter

HOST = """
#include "register/op_def_registry.h"
#include "../op_kernel/data.h"
namespace ops {
struct Twice : OpDef {
  explicit Twice(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_INT32});
    Output("x").Follow("x");
  }
};
OP_ADD(Twice);
IMPL_OP_OPTILING(Twice).Tiling([](gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetShape();
  const gert::Stride* strides = context->GetInputStride(0);
  *context->GetTilingData<Data>() = {shape[0], context->InputIsView(0) ? (*strides)[0] : 1};
  return context->SetBlockDim(1 + context->GetDeterministic() + 2 * context->InputIsView(0));
});
}
"""
KERNEL = """
#include "kernel_operator.h"
#include "data.h"
__global__ __aicore__ void twice(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Data);
  GET_TILING_DATA(data, tiling);
  if (AscendC::GetBlockIdx() != 0) return;
  for (int64_t i = 0; i < data.size; ++i) reinterpret_cast<int32_t*>(y)[i * data.step] *= 2;
}
"""


def test_a_views_storage_is_numpys():
    storage = np.arange(60, dtype=np.int16)
    view = storage.reshape(5, 12)[::2, 0:9:4].T
    tensor = Tensor(find_dtype("int16"), view.shape, strides=(4, 24))
    ours = scatter(tensor, view.copy()).view(np.int16)
    assert ours.tolist() == [n if n in view else -1 for n in range(view.max() + 1)]
    broadcast = Tensor(find_dtype("int16"), (2, 3), strides=(0, 1))
    rows = as_viewed(broadcast, storage[:6].reshape(2, 3))
    assert (rows[0] == rows[1]).all()


def test_a_tiling_that_reads_no_strides_gets_dense_inputs(run, example):
    code, output = run(example, "--input=float32:3x4", "--set=input_strides=((1, 3),)")
    assert code == 0 and "its inputs are made dense" in output
    code, output = run(example, "--input=float32:3x4", "--set=input_strides=((1,),)")
    assert code == 2 and "input_strides: (1,) does not have the rank of the shape (3, 4)" in output


@pytest.mark.slow
def test_views_and_deterministic_mode_reach_the_tiling(run, write, tmp_path):
    write("twice/op_host/twice.cpp", HOST)
    write("twice/op_kernel/twice.cpp", KERNEL)
    write("twice/op_kernel/data.h", "#include <cstdint>\nstruct Data { int64_t size, step; };")
    write("twice/tests/assets/golden.py", "class TwiceTestSpec:\n    def golden(x): return 2 * x")
    rows = "dense,int32,((9)),,\nview,int32,((9)),((5)),\nordered,int32,((9)),,True\n"
    header = "testcase_name,input_dtypes,input_shapes,input_strides,deterministic\n"
    write("twice/tests/ttk_twice.csv", header + rows)
    code, output = run(tmp_path / "twice")
    assert code == 0, output
    assert [line[-1] for line in output.splitlines()[:3]] == ["1", "3", "2"]
    _, output = run(tmp_path / "twice", "--case=dense", "--deterministic")
    assert "PASS  dense  key=0 blocks=2" in output
