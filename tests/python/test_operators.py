"""Every combination in the support table against the NumPy reference."""

import itertools

import numpy as np
import pytest
from numpy_reference import (
    F32,
    FLOATS,
    assert_same_bits,
    bits,
    device_div,
    dynamic,
    gelu64,
    quantized,
    sample,
)

import asctwin
from asctwin import _core

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

SHAPE = (3, 5, 70)


def combinations(op):
    inputs, results = _core.support_table()[op]
    outputs = [(dtype, rounding) for dtype in results for rounding in results[dtype]]
    return pytest.mark.parametrize(
        ("source", "dtype", "rounding"), [(i, *o) for i in inputs for o in outputs]
    )


@pytest.fixture
def rng():
    return np.random.default_rng(3)


def scalings(rng, size):
    """(axis, scale, offset, and both as they broadcast), per tensor, head and channel."""
    for axis, has_offset in itertools.product((None, 0, 1, -1), (False, True)):
        count = 1 if axis is None else SHAPE[axis]
        scale = sample(rng, count, size=size, specials=count > 10)
        offset = sample(rng, count, size=5, specials=False) if has_offset else None
        spread = [1, 1, 1]
        spread[axis or 0] = count
        wide_offset = offset.reshape(spread) if has_offset else F32(-0.0)
        yield 7 if axis is None else axis, scale, offset, scale.reshape(spread), wide_offset


@combinations("quantize")
def test_quantize(rng, source, dtype, rounding):
    x = sample(rng, SHAPE, source)
    for axis, scale, zero_point, s, z in scalings(rng, 0.2):
        got = asctwin.quantize(x, scale, zero_point, dtype=dtype, axis=axis)
        assert_same_bits(got, quantized(device_div(x.astype(F32), s) + z, dtype, rounding))


@combinations("ascend_quant")
@pytest.mark.parametrize("sqrt_mode", [False, True])
def test_ascend_quant(rng, source, dtype, rounding, sqrt_mode):
    x = sample(rng, SHAPE, source)
    for axis, scale, offset, s, o in scalings(rng, 3):
        product = x.astype(F32) * s
        if sqrt_mode:
            product = product * s if axis in (0, 1) else x.astype(F32) * (s * s)
        got = asctwin.ascend_quant(
            x, scale, offset, dtype=dtype, axis=axis, rounding=rounding, sqrt_mode=sqrt_mode
        )
        assert_same_bits(got, quantized(product + o, dtype, rounding))


def test_sqrt_mode_squares_first_unless_a_scale_covers_several_elements():
    # The square underflows, and the two products do not.
    x, scale = np.full((2, 2), 2.0**127, F32), F32([2.0**-75, 2.0**-75])
    kwargs = {"sqrt_mode": True, "rounding": "ceil"}
    assert asctwin.ascend_quant(x, scale, axis=0, **kwargs).tolist() == [[1, 1], [1, 1]]
    assert not asctwin.ascend_quant(x, scale, axis=1, **kwargs).any()
    assert not asctwin.ascend_quant(x[:, :1], scale, axis=0, **kwargs).any()


def test_quantize_adds_the_zero_point_before_rounding_and_sends_nan_to_zero():
    assert asctwin.quantize(F32([0.5, np.nan]), 1, 1).tolist() == [2, 0]
    assert asctwin.quantize(F32([1, -1, 0]), 0.0, 9).tolist() == [127, -128, 0]
    assert asctwin.quantize(F32([1e-39, 2e-38]), 1e-39).tolist() == [0, 127]
    assert bits(asctwin.quantize(F32([-1e-39]), 1, 0, dtype="float8_e5m2")).tolist() == [0]


def test_the_vendors_example_values():
    x = F32([0.3382, -0.0919, 0.7564, 0.0234, 3.1024, 1.0761, 0.4228, 1.4621]).reshape(4, 2)
    y = asctwin.quantize(x, [1, -3], np.int32([2, 10]), dtype="int32")
    assert y.ravel().tolist() == [2, 10, 3, 10, 5, 10, 2, 10]
    y = asctwin.ascend_quant(np.arange(8, dtype=F32).reshape(4, 2), [1, 2], [1, 2])
    assert y.ravel().tolist() == [1, 4, 3, 8, 5, 12, 7, 16]
    y, scale = asctwin.gelu_quant(
        np.float16([1, 2, 6, -0.25, -8, -8, -1.5, 0]), 1, 0, mode="static"
    )
    assert (y.tolist(), scale) == ([1, 2, 6, 0, 0, 0, 0, 0], None)


@combinations("dynamic_quant")
def test_dynamic_quant(rng, source, dtype, rounding):
    for shape in [(40, 3), (2, 9, 33), (3, 4720), (3, 4721)]:
        shape = (*shape[:-1], shape[-1] + shape[-1] % 2) if dtype == "int4" else shape
        x = sample(rng, shape, source, specials=shape[-1] < 100)
        x[0] = 0
        y, scale = asctwin.dynamic_quant(x, dtype=dtype, rounding=rounding)
        want_y, want_scale = dynamic(x.astype(F32), dtype, rounding, fits_ub=shape[-1] <= 4720)
        assert_same_bits(scale, want_scale)
        assert_same_bits(y, want_y)


def test_the_scale_formula_follows_the_size_of_ub(rng):
    x = sample(rng, (50, 200), specials=False)
    small = asctwin.Platform(ub_bytes=16384)
    _, divided = asctwin.dynamic_quant(x, dtype="float8_e4m3fn", platform=small)
    assert_same_bits(divided, np.abs(x).max(axis=1) / F32(448))
    assert (divided != asctwin.dynamic_quant(x, dtype="float8_e4m3fn")[1]).any()


def test_a_row_too_long_to_keep_gives_the_same(rng):
    x = sample(rng, (2, (1 << 20) + 77), specials=False)
    y, scale = asctwin.dynamic_quant(x)
    want_y, want_scale = dynamic(x, "int8", "rint", fits_ub=False)
    assert_same_bits(y, want_y)
    assert_same_bits(scale, want_scale)


def gelu32(x, approximate):
    """The operator's own GELU. With one column, HiFloat8's scale is |gelu| / 2^15, exactly."""
    column = np.ascontiguousarray(x).reshape(-1, 1)
    _, scale = asctwin.gelu_quant(column, 32768, approximate=approximate, dtype="hifloat8")
    return np.copysign(scale.reshape(x.shape), x.astype(F32))


@pytest.mark.parametrize("approximate", ["none", "tanh"])
def test_gelu_is_within_its_stated_error(rng, approximate):
    x = F32(np.concatenate([rng.uniform(-12, 12, 300_000), rng.normal(0, 1e-3, 1000), [-1e9, 1e9]]))
    error = np.abs(gelu32(x, approximate) - gelu64(x, approximate))
    assert (error <= 2e-7 * np.abs(x)).all()


@combinations("gelu_quant")
@pytest.mark.parametrize("approximate", ["none", "tanh"])
def test_gelu_quant(rng, source, dtype, rounding, approximate):
    x = sample(rng, SHAPE, source, specials=False)
    gelu = gelu32(x, approximate)
    options = {"approximate": approximate, "dtype": dtype, "rounding": rounding}
    for count in (1, SHAPE[-1]):
        scale, offset = (sample(rng, count, source, size=20, specials=False) for _ in range(2))
        scaled = gelu * scale.astype(F32)
        y, _ = asctwin.gelu_quant(x, scale, mode="static", **options)
        assert_same_bits(y, quantized(scaled, dtype, rounding))
        y, _ = asctwin.gelu_quant(x, scale, offset, mode="static", **options)
        assert_same_bits(y, quantized(scaled + offset.astype(F32), dtype, rounding))
        for got, want in zip(
            asctwin.gelu_quant(x, scale, **options), dynamic(scaled, dtype, rounding), strict=True
        ):
            assert_same_bits(got, want)


@pytest.mark.parametrize("approximate", ["none", "tanh"])
def test_gelu_quant_special_rows(approximate):
    x = F32([[0, -0.0], [-100, -50], [1, np.nan], [1, -np.inf], [1, np.inf]])
    y, scale = asctwin.gelu_quant(x, approximate=approximate)
    assert not y.any()
    assert bits(scale).tolist() == [0, 0, 0x7FFFFFFF, 0x7FFFFFFF, 0x7F800000]
    y, _ = asctwin.gelu_quant(x, 1, mode="static", approximate=approximate, dtype="float8_e4m3fn")
    assert bits(y)[:, 1].tolist() == [0x80, 0x80, 0, 0, 0x7E]


@combinations("dequantize")
def test_dequantize(rng, source, dtype, rounding):
    y = asctwin.cast(sample(rng, SHAPE, size=30, specials=False), source)
    values = asctwin.cast(y, "float32", source=source)
    cases = [
        (a, s, z, wide_s, 0 if z is None else wide_z)
        for a, s, z, wide_s, wide_z in scalings(rng, 2)
    ]
    rows = sample(rng, SHAPE[:-1], specials=False)
    for axis, scale, zero_point, s, z in [*cases, (None, rows, None, rows[..., None], 0)]:
        got = asctwin.dequantize(y, scale, zero_point, axis=axis, dtype=dtype, source=source)
        want = ((values - z) * s).astype(dtype)
        np.testing.assert_array_equal(np.isnan(got), np.isnan(want))
        assert_same_bits(got[~np.isnan(got)], want[~np.isnan(want)])


@pytest.mark.parametrize("dtype", FLOATS)
def test_floor(rng, dtype):
    width = np.dtype(dtype).itemsize * 8
    codes = np.arange(1 << 16) if width == 16 else rng.integers(0, 2**32, 200_000)
    x = codes.astype(f"uint{width}").view(dtype)
    want = bits(np.floor(x.astype(np.float64)).astype(dtype))
    signed_nan = bits(x) | (2 ** (width - 1) - 1)
    assert_same_bits(bits(asctwin.floor(x)), np.where(np.isnan(x.astype(F32)), signed_nan, want))


@pytest.mark.parametrize("dtype", _core.support_table()["clamp"][0])
def test_clips_broadcast_as_numpy(rng, dtype):
    for _ in range(60):
        full = rng.integers(1, 5, rng.integers(0, 9))
        shapes = [
            tuple(np.where(rng.random(len(full)) < 0.3, 1, full)[rng.integers(0, 3) :])
            for _ in range(3)
        ]
        x, lo, hi = (np.asarray(sample(rng, s, dtype, specials="int" not in dtype)) for s in shapes)
        for got, want in [
            (asctwin.clip_by_value(x, lo, hi), np.maximum(np.minimum(x, hi), lo)),
            (asctwin.clamp(x, lo, hi), np.minimum(np.maximum(x, lo), hi)),
            (asctwin.clamp(x, lo), np.maximum(x, lo)),
            (asctwin.clamp(x, hi=hi), np.minimum(x, hi)),
        ]:
            assert (got.dtype, got.shape) == (x.dtype, want.shape)
            np.testing.assert_array_equal(got.astype(np.float64), want.astype(np.float64))


@pytest.mark.parametrize("dtype", FLOATS)
def test_clips_order_zeros_and_make_nan_canonical(dtype):
    x = F32([-0.0, 0.0, -np.nan]).astype(dtype)
    sign = 1 << (8 * x.itemsize - 1)
    assert bits(asctwin.clip_by_value(x, 0.0, 1)).tolist() == [0, 0, sign - 1]
    assert bits(asctwin.clamp(x, hi=-0.0)).tolist() == [sign, sign, sign - 1]
    assert bits(asctwin.clamp(x, np.nan)).tolist() == [sign - 1] * 3


@pytest.mark.parametrize("columns", [513, 1024, 1536, 4096])
def test_a_long_bound_repeats_wherever_the_tiles_fall(rng, columns):
    # An output this large is cut at cache lines, so its tiles straddle rows.
    x = rng.standard_normal((3_200_000 // columns, columns), np.float32)
    lo = -rng.random(columns, np.float32)
    out = np.empty(x.size + 3, np.float32)[3:].reshape(x.shape)
    assert np.array_equal(asctwin.clip_by_value(x, lo, -lo, out=out), np.clip(x, lo, -lo))


def test_number_bounds_become_xs_dtype_exactly_once():
    assert bits(asctwin.clamp(np.zeros(1, "bfloat16"), 1 + 2.0**-8 + 2.0**-40)) == 0x3F81
    assert asctwin.clamp(np.int64([0]), 2**62 + 1) == 2**62 + 1
    assert asctwin.clamp(np.int32([0, 9]), 2.0, np.float16(5)).tolist() == [2, 5]
