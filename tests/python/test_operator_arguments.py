"""Array layouts, `out=`, bad arguments, and use from threads and forked children."""

import multiprocessing
import re
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy_reference import F32, assert_same_bits, sample

import asctwin

X = sample(np.random.default_rng(4), (6, 8))
X.flags.writeable = False

OPERATORS = {
    "cast": lambda x, **k: asctwin.cast(x, "bfloat16", **k),
    "quantize": lambda x, **k: asctwin.quantize(x, 0.1, 3, **k),
    "ascend_quant": lambda x, **k: asctwin.ascend_quant(x, 7, dtype="hifloat8", **k),
    "gelu_quant": lambda x, **k: asctwin.gelu_quant(x, 9, mode="static", **k)[0],
    "floor": asctwin.floor,
    "clip_by_value": lambda x, **k: asctwin.clip_by_value(x, -1, 2, **k),
    "clamp": lambda x, **k: asctwin.clamp(x, hi=2, **k),
}
each_operator = pytest.mark.parametrize("op", OPERATORS.values(), ids=OPERATORS)


def unaligned(x):
    memory = np.zeros(x.nbytes + 1, np.uint8)[1:].view(x.dtype).reshape(x.shape)
    memory[...] = x
    return memory


@each_operator
def test_any_layout_gives_the_same(op):
    for x in [
        X[::2, 1::3],
        X[::-1, ::-1],
        X.T,
        unaligned(X),
        X.astype(">f4"),
        np.broadcast_to(X[0], (3, 8)),
    ]:
        assert_same_bits(op(x), op(np.array(x, F32, order="C")))


@each_operator
def test_no_axes_and_no_elements(op):
    assert_same_bits(op(np.array(X[1, 2])), op(X)[1, 2, ...])
    assert op(np.empty((3, 0, 2), F32)).shape == (3, 0, 2)


def test_dynamic_operators_on_a_vector_and_on_nothing():
    y, scale = asctwin.dynamic_quant(F32([1, -2]))
    assert (y.tolist(), scale.shape) == ([64, -127], ())
    assert asctwin.gelu_quant(np.empty((0, 5), F32))[1].shape == (0,)
    assert asctwin.gelu_quant(np.empty((2, 0), F32))[1].tolist() == [0, 0]


@each_operator
def test_out_is_filled_and_returned(op):
    want = op(X)
    wide = np.zeros((8, 12), want.dtype)
    out = wide[:, ::-2].T
    assert op(X, out=out) is out
    assert_same_bits(out, want)
    assert not wide[:, ::2].view(f"u{want.itemsize}").any()


def test_out_may_be_an_input_or_lie_between_its_elements():
    x = X.copy()
    assert_same_bits(
        asctwin.quantize(x, 0.1, dtype="int32", out=x.view(np.int32)),
        asctwin.quantize(X, 0.1, dtype="int32"),
    )
    x = X.copy()
    asctwin.floor(x[:, :4], out=x[:, 4:])
    assert_same_bits(x[:, 4:], asctwin.floor(X[:, :4]))
    lo = np.zeros_like(X)
    assert_same_bits(asctwin.clamp(X, lo, out=lo), asctwin.clamp(X, 0))


def test_a_pair_of_outs():
    y, scale = np.empty(X.shape, np.int8), np.empty(12, F32)[::2]
    results = asctwin.gelu_quant(X, out=(y, scale))
    assert results[0] is y and results[1] is scale
    for got, want in zip(results, asctwin.gelu_quant(X), strict=True):
        assert_same_bits(got, want)


def test_a_dropped_result_lends_its_memory_and_a_live_one_never_does():
    x = np.full((600, 1000), 1.5, F32)
    kept, address = asctwin.floor(x), asctwin.floor(x).ctypes.data
    again = asctwin.floor(-x)
    assert again.ctypes.data == address != kept.ctypes.data
    again.resize((700, 1000), refcheck=False)
    assert (kept == 1).all() and (again[:600] == -2).all() and not again[600:].any()
    with pytest.raises(MemoryError):
        asctwin.floor(np.broadcast_to(F32(1), (2**30, 2**30)))


def test_nothing_is_copied():
    x, out = np.zeros((1000, 2000), "bfloat16")[:, ::2], np.empty((1000, 1000), np.int8)
    tracemalloc.start()
    asctwin.quantize(x, 1, out=out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000


INT8 = np.zeros((6, 8), np.int8)
SHARED = np.zeros(60, F32)
BAD_CALLS = [
    (
        TypeError,
        "floor: the input is float64; expected float32, float16 or bfloat16",
        lambda: asctwin.floor(np.ones(2)),
    ),
    (
        TypeError,
        "cast: x: unknown dtype 'complex64'",
        lambda: asctwin.cast(np.ones(2, "c8"), "int8"),
    ),
    (TypeError, "cast: x is NoneType", lambda: asctwin.cast(None, "int8")),
    (TypeError, "cast: unknown dtype 'fp8'; expected float64", lambda: asctwin.cast(X, "fp8")),
    (TypeError, "cast: unknown dtype 'None'", lambda: asctwin.cast(X, None)),
    (
        TypeError,
        "x is float32; expected uint8 codes of hifloat8",
        lambda: asctwin.cast(X, "int8", source="hifloat8"),
    ),
    (TypeError, "saturate is 'no'", lambda: asctwin.cast(X, "int8", saturate="no")),
    (ValueError, "'odd' needs a float result", lambda: asctwin.cast(X, "int8", rounding="odd")),
    (
        ValueError,
        "'hybrid' needs a hifloat8 result",
        lambda: asctwin.cast(np.ones(2), "hifloat8", rounding="hybrid"),
    ),
    (
        ValueError,
        "unknown rounding 'up'; expected rint",
        lambda: asctwin.cast(X, "int8", rounding="up"),
    ),
    (
        ValueError,
        "last axis must be even; the shape is (6, 3)",
        lambda: asctwin.cast(X[:, :3], "int4"),
    ),
    (ValueError, "x has 9 axes; expected at most 8", lambda: asctwin.floor(np.ones((1,) * 9, F32))),
    (
        TypeError,
        "quantize: the result is int4; expected",
        lambda: asctwin.quantize(X, 1, dtype="int4"),
    ),
    (TypeError, "quantize: scale is int8", lambda: asctwin.quantize(X, INT8[0])),
    (TypeError, "quantize: scale is NoneType", lambda: asctwin.quantize(X, None)),
    (TypeError, "axis is 1.5; expected an integer", lambda: asctwin.quantize(X, 1, axis=1.5)),
    (
        ValueError,
        "axis 2 is out of range for shape (6, 8)",
        lambda: asctwin.quantize(X, X[0], axis=2),
    ),
    (
        ValueError,
        "scale has shape (8,); expected one element, or 6",
        lambda: asctwin.quantize(X, X[0], axis=0),
    ),
    (ValueError, "zero_point has shape (8,)", lambda: asctwin.quantize(X, 1, INT8[0])),
    (
        ValueError,
        "int8 does not take rounding 'round'; expected rint, floor",
        lambda: asctwin.ascend_quant(X, 1, rounding="round"),
    ),
    (ValueError, "or (6,) for the rows", lambda: asctwin.dequantize(INT8, X[0], axis=None)),
    (ValueError, "static mode needs a scale", lambda: asctwin.gelu_quant(X, mode="static")),
    (ValueError, "an offset needs static mode", lambda: asctwin.gelu_quant(X, 1, 1)),
    (
        ValueError,
        "unknown mode 'auto'; expected static or dynamic",
        lambda: asctwin.gelu_quant(X, mode="auto"),
    ),
    (ValueError, "unknown approximate 'erf'", lambda: asctwin.gelu_quant(X, approximate="erf")),
    (
        ValueError,
        "hifloat8 does not take rounding 'rint'",
        lambda: asctwin.gelu_quant(X, dtype="hifloat8", rounding="rint"),
    ),
    (ValueError, "dynamic_quant: the input has no axes", lambda: asctwin.dynamic_quant(F32(1))),
    (TypeError, "out must be a tuple of two", lambda: asctwin.dynamic_quant(X, out=INT8)),
    (
        ValueError,
        "scale result overlaps",
        lambda: asctwin.dynamic_quant(SHARED.reshape(6, 10), out=(None, SHARED[:6])),
    ),
    (ValueError, "unknown engine 'npu'", lambda: asctwin.floor(X, engine="npu")),
    (ValueError, "the platform has 0 cores", lambda: asctwin.floor(X, platform=(0, 253952))),
    (
        ValueError,
        "lo (3,) and hi () do not broadcast",
        lambda: asctwin.clip_by_value(X, X[0, :3], 1),
    ),
    (TypeError, "hi is float16; expected float32", lambda: asctwin.clamp(X, hi=np.ones(8, "f2"))),
    (TypeError, "clip_by_value: lo is NoneType", lambda: asctwin.clip_by_value(X, None, 1)),
    (ValueError, "neither lo nor hi", lambda: asctwin.clamp(X)),
    (ValueError, "lo is 0.5, which int32 cannot hold", lambda: asctwin.clamp(np.int32([1]), 0.5)),
    (ValueError, "lo is 2147483648, which int32", lambda: asctwin.clamp(np.int32([1]), 2**31)),
    (ValueError, "hi is inf, which int64", lambda: asctwin.clamp(np.int64([1]), hi=np.inf)),
    (ValueError, "which int64", lambda: asctwin.clamp(np.int64([1]), -(2**63) - 1)),
    (ValueError, "floor: out is read-only", lambda: asctwin.floor(X, out=X)),
    (TypeError, "floor: out is list", lambda: asctwin.floor(X, out=[])),
    (TypeError, "out is not in native byte order", lambda: asctwin.floor(X, out=X.astype(">f4"))),
    (TypeError, "out is int8; expected float32", lambda: asctwin.floor(X, out=INT8)),
    (
        ValueError,
        "out has shape (6, 8); expected (8, 6)",
        lambda: asctwin.quantize(X.T, 1, out=INT8),
    ),
    (ValueError, "out partly overlaps x", lambda: asctwin.floor(SHARED[1:], out=SHARED[:-1])),
    (ValueError, "out partly overlaps x", lambda: asctwin.floor(SHARED, out=SHARED[::-1])),
    (ValueError, "out partly overlaps lo", lambda: asctwin.clamp(SHARED, SHARED[:1], out=SHARED)),
    (
        ValueError,
        "overlap one another",
        lambda: asctwin.floor(X[0], out=np.lib.stride_tricks.as_strided(SHARED, (8,), (0,))),
    ),
    (ValueError, "set_num_threads: got 0", lambda: asctwin.set_num_threads(0)),
    (ValueError, "unknown SIMD target 'mmx'", lambda: asctwin.set_simd_target("mmx")),
]


@pytest.mark.parametrize(("error", "message", "call"), BAD_CALLS, ids=[c[1] for c in BAD_CALLS])
def test_a_bad_call_names_the_cause_and_writes_nothing(error, message, call):
    SHARED[:], INT8[:] = 0.5, 7
    with pytest.raises(error, match=re.escape(message)):
        call()
    assert (SHARED == 0.5).all() and (INT8 == 7).all()


def checksum(seed):
    x = sample(np.random.default_rng(seed), (300, 1000), "bfloat16", specials=False)
    y, scale = asctwin.gelu_quant(x)
    return y.tobytes() + scale.tobytes()


def test_eight_threads_at_once():
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(checksum, range(24))) == [checksum(seed) for seed in range(24)]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_gets_threads_of_its_own():
    want = [checksum(seed) for seed in range(2)]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(checksum, range(2)).get(timeout=60) == want
