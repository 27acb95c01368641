"""Whether two results of one call differ by more than another order of operations could explain."""

import numpy as np

from asctwin._arrays import Array
from asctwin.operator_testing.definition import Call, Tensor
from asctwin.operator_testing.results.judging import Judgement, Limits, judge, paired

# A sum in another order moves by some ulps of its terms, so a share of the typical element counts.
_SHARES = {"float16": 2**-6, "complex32": 2**-6, "bfloat16": 2**-4}
_WIDE_SHARE, _NARROW_SHARE = 2**-10, 2**-2
_FEW_ELEMENTS = 16  # which may all have cancelled, and then say nothing of the terms' size


def judge_up_to_rounding(got: Tensor, want: Array, call: Call) -> Judgement:
    floats = [tensor.dtype for tensor in call.tensors() if not tensor.dtype.is_integer]
    if got.dtype.is_integer:
        is_quantized = bool(floats) and got.dtype.name in ("int8", "int4", "uint8")
        return judge(got, want, Limits(0, 1, 0), from_floats=is_quantized)
    share = max(_SHARES.get(dtype.name, _WIDE_SHARE) for dtype in floats)
    share = _NARROW_SHARE if got.dtype.bits <= 8 else share
    sizes = paired(got, want)[1]
    sizes = np.abs(sizes if sizes.dtype.kind == "c" else sizes.astype(np.float64))
    sizes = sizes[np.isfinite(sizes)]
    typical = float(sizes.mean(dtype=np.float64)) if sizes.size else 0.0
    typical = max(typical, 1.0) if sizes.size < _FEW_ELEMENTS else typical
    return judge(got, want, Limits(share, 0, float(f"{share * typical:.2g}")), from_floats=False)
