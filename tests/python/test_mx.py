"""mx_quant, and dynamic_quant's axis and groups, against gfloat and NumPy."""

import gfloat
import gfloat.formats
import numpy as np
import pytest
from numpy_reference import F32, FLOATS, assert_same_bits, sample

import asctwin

E1M2 = gfloat.FormatInfo(
    "e1m2",
    4,
    3,
    bias=1,
    is_signed=True,
    domain=gfloat.Domain.Finite,
    has_nz=True,
    num_high_nans=0,
    has_subnormals=True,
    is_twos_complement=False,
)
FORMATS = {
    "float8_e4m3fn": gfloat.formats.format_info_ocp_e4m3,
    "float8_e5m2": gfloat.formats.format_info_ocp_e5m2,
    "float4_e2m1fn": gfloat.formats.format_info_ocp_e2m1,
    "float4_e1m2": E1M2,
}
MODES = {
    "rint": gfloat.RoundMode.TiesToEven,
    "round": gfloat.RoundMode.TiesToAway,
    "floor": gfloat.RoundMode.TowardNegative,
}
VARIANTS = [
    *((dtype, "rint", rule) for dtype in list(FORMATS)[:2] for rule in ("floor", "ceil")),
    *((dtype, rounding, "floor") for dtype in list(FORMATS)[2:] for rounding in MODES),
]
ENGINES = ["host", "device"]


def block_peaks(x, axis, size):
    return np.maximum.reduceat(np.abs(x), np.arange(0, x.shape[axis], size), axis)


def spread(per_block, shape, axis, size):
    return np.take(per_block, np.arange(shape[axis]) // size, axis)


def exact_mx(x, dtype, axis, size, rounding, rule):
    """The formulas of the vendor's page, in float64: y's values and the scales' exponents."""
    x, info = x.astype(np.float64), FORMATS[dtype]
    peaks = block_peaks(x, axis, size)
    if rule == "floor":
        exponents = np.floor(np.log2(peaks)) - np.floor(np.log2(info.max))
    else:
        exponents = np.ceil(np.log2(peaks / info.max))
    scaled = x / 2 ** spread(exponents, x.shape, axis, size)
    return gfloat.round_ndarray(info, scaled, MODES[rounding], sat=True), exponents


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("dtype", "rounding", "rule"), VARIANTS)
def test_values_scales_and_their_product(dtype, rounding, rule, engine):
    rng = np.random.default_rng(1)
    cases = [((3, 1024), -1, 32), ((5, 70), 1, 32), ((2, 131, 6), 1, 64), ((1100, 2), -2, 1024)]
    for source in FLOATS:
        for shape, axis, size in cases:
            x = (sample(rng, shape, specials=False) * 2.0 ** rng.integers(-12, 9, shape)).astype(
                source
            )
            options = {"axis": axis, "block_size": size, "engine": engine}
            y, scales = asctwin.mx_quant(
                x, dtype=dtype, rounding=rounding, scale_rule=rule, **options
            )
            values, exponents = exact_mx(x, dtype, axis, size, rounding, rule)
            assert_same_bits(asctwin.cast(y, "float64", source=dtype), values)
            assert_same_bits(scales, (2**exponents).astype("float8_e8m0fnu"))
            restored = asctwin.mx_dequantize(y, scales, dtype=source, source=dtype, **options)
            product = values * 2 ** spread(exponents, shape, axis, size)
            assert_same_bits(restored, product.astype(F32).astype(source))


@pytest.mark.parametrize("dtype", FORMATS)
@pytest.mark.parametrize("peak", [1.0, 1.99, 2.0**-100, 2.0**100])
def test_every_bfloat16_below_a_peak(dtype, peak):
    every = np.arange(1 << 16, dtype=np.uint16).view("bfloat16")
    with np.errstate(invalid="ignore"):
        x = np.resize(every[np.abs(every.astype(F32)) <= peak], (2112, 32))
    x = np.concatenate([x[:, :16], x[:, 16:]]).repeat(2, axis=1)
    x[:, 0] = peak
    values, _ = exact_mx(x, dtype, 1, 32, "rint", "floor")
    y, _ = asctwin.mx_quant(x, dtype=dtype)
    assert_same_bits(asctwin.cast(y, "float64", source=dtype), values)


def test_it_agrees_with_gfloats_own_mx_blocks():
    x = sample(np.random.default_rng(2), 32, specials=False)
    block = gfloat.formats.format_info_mxfp8_e4m3
    want = gfloat.quantize_block(block, x.astype(float), gfloat.compute_scale_amax)
    np.testing.assert_array_equal(asctwin.mx_dequantize(*asctwin.mx_quant(x)), want)


# Each is what the vendor's kernel gives.
@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("length", [2, 1024])
@pytest.mark.parametrize(
    ("values", "rule", "codes", "scale"),
    [
        ([0.0, -0.0], "floor", [0x00, 0x80], 0),
        ([0.0, -0.0], "ceil", [0x00, 0x80], 0),
        ([-1, np.nan], "floor", [0, 0], 255),
        ([-1, -np.inf], "floor", [0, 0], 255),
        ([-1, np.inf], "ceil", [0, 0], 255),
        ([2.0**-120, -(2.0**-127)], "floor", [0x00, 0x80], 0),
        ([2.0**-120, -(2.0**-127)], "ceil", [0x70, 0xB8], 0),
        ([2.0**-118, -(2.0**-127)], "floor", [0x78, 0xB0], 1),
        ([500, -450], "floor", [0x7E, 0xFE], 127),
        ([500, -450], "ceil", [0x78, 0xF6], 128),
        ([448, 1], "ceil", [0x7E, 0x38], 127),
        ([3e38, -1], "floor", [0x7E, 0x80], 246),
    ],
)
def test_special_blocks(values, rule, codes, scale, length, engine):
    x = np.zeros(length, "bfloat16")
    x[:2] = values
    y, scales = asctwin.mx_quant(x, scale_rule=rule, engine=engine)
    assert (y.view(np.uint8)[:2].tolist(), scales.view(np.uint8)[0]) == (codes, scale)
    restored = asctwin.mx_dequantize(y, scales.view(np.uint8), engine=engine)
    assert np.isnan(restored[:32]).all() == (scale == 255)
    assert not restored[32:].any()


def test_empty_tensors_and_given_outputs():
    y, scales = asctwin.mx_quant(np.zeros((3, 0), F32))
    assert scales.shape == asctwin.mx_dequantize(y, scales).shape == (3, 0)
    assert asctwin.dynamic_quant(np.zeros((0, 2), F32), axis=0)[1].tolist() == [0, 0]
    out = (np.zeros(2, np.uint8), np.zeros(1, "float8_e8m0fnu"))
    asctwin.mx_quant(F32([12, 1, -2, 0]), dtype="float4_e2m1fn", out=out)
    assert (out[0].tolist(), float(out[1][0])) == ([0x17, 0x0A], 2)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("dtype", "limit"), [("int8", 127), ("int4", 7)])
@pytest.mark.parametrize(
    ("shape", "axis", "size"),
    [((9, 70), 0, None), ((9, 70), -1, None), ((9, 70), 1, 16), ((2, 9, 4), 1, 4), ((3, 4), 0, 99)],
)
def test_dynamic_quant_along_any_axis_and_in_groups(shape, axis, size, dtype, limit, engine):
    x = sample(np.random.default_rng(3), shape, specials=False)
    y, scale = asctwin.dynamic_quant(x, dtype=dtype, axis=axis, group_size=size, engine=engine)
    group = size or shape[axis]
    want = block_peaks(x, axis, group) * F32(1 / limit)
    assert_same_bits(scale, want if size else want.squeeze(axis))
    divisors = spread(want, shape, axis, group)
    codes = np.rint(x / divisors).astype(np.int8)
    assert_same_bits(asctwin.cast(y, "int8", source=dtype), codes)
    restored = asctwin.dequantize(y, scale, 1, axis=axis, group_size=group, source=dtype)
    assert_same_bits(restored, (codes - F32(1)) * divisors)


@pytest.mark.parametrize("length", [50, 5000])
def test_a_column_or_a_group_is_quantized_as_a_row_would_be(length):
    x = sample(np.random.default_rng(4), (40, length), specials=False)
    x[1], x[2, 3], x[3, 3] = 0, np.nan, np.inf
    y, scale = asctwin.dynamic_quant(x, dtype="float8_e4m3fn")
    columns = asctwin.dynamic_quant(x.T, dtype="float8_e4m3fn", axis=0)
    groups = asctwin.dynamic_quant(x.ravel(), dtype="float8_e4m3fn", group_size=length)
    for got, want in zip((*columns, *groups), (y.T, scale, y.ravel(), scale), strict=True):
        assert_same_bits(got, want)


X = np.ones((2, 6), F32)
Y, SCALES = asctwin.mx_quant(X)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: asctwin.mx_quant(X, block_size=48), "block_size is 48; expected a multiple of 32"),
        (lambda: asctwin.mx_quant(X, block_size=0), "block_size is 0"),
        (lambda: asctwin.mx_quant(X, axis=2), "axis 2 is out of range"),
        (lambda: asctwin.mx_quant(F32(1)), "has no axes"),
        (lambda: asctwin.mx_quant(X, dtype="int8"), "the result is int8; expected float8_e4m3fn"),
        (lambda: asctwin.mx_quant(X, rounding="floor"), "does not take rounding 'floor'"),
        (lambda: asctwin.mx_quant(X, scale_rule="up"), "expected floor or ceil"),
        (lambda: asctwin.mx_quant(X, dtype="float4_e1m2", scale_rule="ceil"), "scale_rule 'ceil'"),
        (lambda: asctwin.mx_quant(X[:, :5], dtype="float4_e1m2"), "last axis must be even"),
        (lambda: asctwin.mx_dequantize(Y, SCALES, axis=0), r"expected \(1, 6\) for blocks of 32"),
        (lambda: asctwin.mx_dequantize(Y, X[:, :1]), "scales is float32"),
        (lambda: asctwin.mx_dequantize(Y.view(np.uint8), SCALES), "as source"),
        (lambda: asctwin.dynamic_quant(X, group_size=0), "group_size is 0"),
        (lambda: asctwin.dynamic_quant(X, dtype="int4", group_size=3), "must be even"),
        (lambda: asctwin.dequantize(Y, X, group_size=4), r"expected \(2, 2\) for groups of 4"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


class Exporter:
    """Has nothing but DLPack's two methods."""

    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


def test_dlpack_objects_are_read_and_written_in_place():
    x = np.arange(12, dtype=np.float16).reshape(3, 4) / 2
    assert_same_bits(asctwin.floor(Exporter(x.T[::2])), np.floor(x.T[::2]))
    assert asctwin.quantize(x, Exporter(F32([0.5]))).ravel().tolist() == list(range(12))
    assert asctwin.floor(Exporter(x[:0])).shape == (0, 4)
    out = Exporter(x[1])
    assert asctwin.floor(out, out=out) is out
    assert x[1].tolist() == [2, 2, 3, 3]
    with pytest.raises(TypeError, match="x has the unsupported DLPack type 5"):
        asctwin.floor(Exporter(np.zeros(2, complex)))
    x.flags.writeable = False
    with pytest.raises(TypeError, match="out did not export writable memory"):
        asctwin.floor(x, out=Exporter(x))
