"""What the card's compiler would refuse is reported at its line, even if it never runs."""

import numpy as np
import pytest

import asctwin

SOURCE = """\
#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
template <class T> __aicore__ inline LocalTensor<T> Ub() { return {TPosition::VECCALC, 0, 256}; }
__simd_vf__ inline void Square() {
  Reg::RegTensor<int32_t> x;
  Reg::FusedMulDstAdd(x, x, x, Reg::CreateMask<int32_t>());  // under an older name
}
__global__ __vector__ void refused(int never) {
  auto wide = Ub<uint32_t>();
  if (never) { Adds(wide, wide, 1u, 64); Muls(wide, wide, 2u, 64); }  // two on a line
  if (never) asc_vf_call<Square>();
  if (sizeof(wide) == 0) Relu(Ub<int16_t>(), Ub<int16_t>(), 64);
  if constexpr (false) Cast(Ub<bfloat16_t>(), Ub<float>(), RoundMode::CAST_NONE, 64);
  if (never) Cast(Ub<bfloat16_t>(), Ub<float>(), RoundMode::CAST_NONE, 64);
  Reg::RegTensor<float> stray;
  Reg::LoadAlign(stray, (__ubuf__ float*)wide.GetPhyAddr());  // outside
}
int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  refused<<<1, nullptr, nullptr>>>(0);  // launch
  aclrtSynchronizeDevice();
}
"""

OVERFLOWING = """\
#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __vector__ void grow(__gm__ float* x) {
  LocalTensor<float> ub(TPosition::VECCALC, 0, 8);
  ub.SetValue(0, x[0]);
  Exp(ub, ub, 1);
}
"""


def line_of(comment):
    return next(i for i, line in enumerate(SOURCE.splitlines(), 1) if line.endswith(comment))


def test_refused_calls_are_findings_that_can_be_switched_off(command, tmp_path):
    (tmp_path / "k.asc").write_text(SOURCE)
    result = command("run", "k.asc")
    errors = [line.split(": error: unsupported: ") for line in result.stderr.splitlines()]
    assert {(error[0], error[1].split()[0]) for error in errors if len(error) == 2} == {
        (f"k.asc:{line_of('under an older name')}", "Reg::MulDstAdd"),
        (f"k.asc:{line_of('two on a line')}", "Adds"),
        (f"k.asc:{line_of('two on a line')}", "Muls"),
        (f"k.asc:{line_of('launch')}", "Relu"),
        (f"k.asc:{line_of('outside')}", "LoadAlign"),
    }, result.stderr
    assert result.returncode == 1
    assert command("run", "k.asc", "--disable", "unsupported").returncode == 0


def test_check_finite_is_opt_in(tmp_path):
    (tmp_path / "k.asc").write_text(OVERFLOWING)
    kernel = asctwin.compile(tmp_path / "k.asc", entry="grow")
    large = np.full(8, 100, np.float32)
    kernel(large)
    kernel(large / 100, check_finite=True)
    with pytest.raises(asctwin.KernelError, match=r"k.asc:6: error: non-finite: Exp makes an inf"):
        kernel(large, check_finite=True)
