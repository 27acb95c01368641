"""What goes to the host code and comes back, through an operator that echoes its call."""

import math
import struct

import numpy as np
import pytest

import asctwin

ECHO = r"""
#include <cmath>
#include <cstring>
#include "register/op_def_registry.h"
namespace ops {
struct Echo : OpDef {
  explicit Echo(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT});
    Output("y").Follow("x").InitValue({ScalarType::FLOAT32, -INFINITY});
    Attr("flag").AttrType(OPTIONAL).Bool(true);
    Attr("whole").AttrType(OPTIONAL).Int(INT64_MIN);
    Attr("real").AttrType(OPTIONAL).Float(NAN);
    Attr("text").AttrType(OPTIONAL).String("\"\\\n\xe4\xb8\xad");
    Attr("flags").AttrType(OPTIONAL).ListBool({false, true});
    Attr("reals").AttrType(OPTIONAL).ListFloat({INFINITY, 0.1F, -0.0F, 1e-45F});
    Attr("rows").AttrType(OPTIONAL).ListListInt({{}, {1, 2}});
    OpAICoreConfig ours, other;
    ours.Input("x").ValueDepend(REQUIRED).DataType({ge::DT_UINT8});
    other.Input("x").DataType({ge::DT_INT8});
    AICore().AddConfig("ascend950", ours).AddConfig("ascend310p", other);
  }
};
OP_ADD(Echo);
IMPL_OP_OPTILING(Echo).Tiling([](gert::TilingContext* context) {
  gert::TilingData* out = context->GetRawTilingData();
  const auto put = [&](const void* data, size_t bytes) {
    std::memcpy(static_cast<char*>(out->GetData()) + out->GetDataSize(), data, bytes);
    out->SetDataSize(out->GetDataSize() + bytes);
  };
  const gert::RuntimeAttrs* attrs = context->GetAttrs();
  const auto* flags = attrs->GetAttrPointer<gert::ContinuousVector>(4);
  put(context->GetInputTensor(0)->GetAddr(), context->GetInputTensor(0)->GetSize());
  put(attrs->GetBool(0), 1);
  put(attrs->GetInt(1), 8);
  put(attrs->GetFloat(2), 4);
  put(attrs->GetStr(3), std::strlen(attrs->GetStr(3)));
  put(flags->GetData(), flags->GetSize());
  put(attrs->GetListFloat(5)->GetData(), 4 * attrs->GetListFloat(5)->GetSize());
  for (size_t i = 0; const auto* row = attrs->GetListListInt(6)->Get(i); ++i) {
    put(row->GetData(), 8 * row->GetSize());
  }
  context->SetTilingKey(UINT64_MAX);
  return context->SetBlockDim(1);
});
}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    host = tmp_path_factory.mktemp("echo") / "op_host"
    host.mkdir()
    (host / "echo.cpp").write_text(ECHO)
    return host.parent


@pytest.fixture(scope="module")
def echo(folder):
    return asctwin.Operator(folder)


def test_defaults_arrive_exactly(echo):
    flag, whole, real, text, flags, reals, rows = (a.default for a in echo.definition.attributes)
    assert (flag, whole, text) == (True, -(2**63), '"\\\n中') and math.isnan(real)
    assert (flags, rows) == ([False, True], [[], [1, 2]])
    assert struct.pack("4d", *reals) == np.float32([np.inf, 0.1, -0.0, 1e-45]).astype("d").tobytes()
    assert echo.definition.outputs[0].initial_value == -math.inf


@pytest.mark.parametrize("seed", range(8))
def test_a_call_arrives_exactly(echo, seed):
    random = np.random.default_rng(seed)
    x = random.integers(0, 256, 3 * seed, np.uint8)
    real = [math.inf, -math.inf, math.nan, -0.0, 1e300, 1e-45, 0.1, 3][seed]
    whole, text = int(random.integers(-(2**63), 2**63)), '"\\\t𝄞'[: seed % 5]
    flags, reals = (random.random(seed) < 0.5).tolist(), random.normal(size=seed).tolist()
    rows = random.integers(-(2**63), 2**63, (seed % 3, 2))
    given = {"whole": whole, "text": text, "flags": flags, "reals": reals, "rows": rows.tolist()}
    tiling = echo.tiling(x, flag=seed % 2, real=real, **given)
    with np.errstate(over="ignore"):
        scalars = struct.pack("<?q", seed % 2, whole) + np.float32(real).tobytes() + text.encode()
    lists = bytes(flags) + np.float32(reals).tobytes() + rows.tobytes()
    assert (tiling.key, tiling.data) == (2**64 - 1, x.tobytes() + scalars + lists)
