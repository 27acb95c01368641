"""Conversions through the public front, against the peers and exact fractions."""

import en_dtypes
import gfloat
import gfloat.formats
import ml_dtypes
import numpy as np
import pytest
from numpy_reference import F32, assert_same_bits, bits, hifloat8_code, pack_nibbles

import asctwin

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

ALL_BYTES = np.arange(256, dtype=np.uint8)
ALL_F16 = np.arange(1 << 16, dtype=np.uint16).view(np.float16)


@pytest.fixture(scope="module")
def f32():
    """Every boundary of the types of up to 16 bits, with its neighbours, and random bits."""
    halves = np.sort(ALL_F16[np.isfinite(ALL_F16)].astype(F32))
    centres = [
        np.arange(1 << 17, dtype=np.uint32) << 15,
        bits(halves),
        bits((halves[1:] + halves[:-1]) / 2),
    ]
    near = [centre + np.uint32(step) for centre in centres for step in (0, 1, 2**32 - 1)]
    random = np.random.default_rng(1).integers(0, 2**32, 100_000, dtype=np.uint32)
    return np.concatenate([*near, random]).view(F32)


def assert_same_values(got, want):
    """Bit for bit, except that any NaN will do."""
    got, want = got.astype(np.float64), want.astype(np.float64)
    np.testing.assert_array_equal(got, want)
    np.testing.assert_array_equal(np.signbit(got[got == 0]), np.signbit(want[want == 0]))


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float8_e4m3fn", "float8_e5m2"])
def test_narrowing_agrees_with_ml_dtypes(f32, dtype):
    assert_same_values(asctwin.cast(f32, dtype), f32.astype(dtype))
    limit = F32(ml_dtypes.finfo(dtype).max)
    clipped = np.clip(np.where(np.isnan(f32), F32(0), f32), -limit, limit)
    assert_same_bits(asctwin.cast(f32, dtype, saturate=True), clipped.astype(dtype))


@pytest.mark.parametrize(
    "dtype",
    [
        ml_dtypes.float8_e4m3fn,
        ml_dtypes.float8_e5m2,
        ml_dtypes.float8_e8m0fnu,
        ml_dtypes.float4_e2m1fn,
        ml_dtypes.int4,
        en_dtypes.hifloat8,
        en_dtypes.float4_e2m1,
        en_dtypes.float4_e1m2,
    ],
)
def test_the_peers_arrays_decode_to_their_values(dtype):
    x = (ALL_BYTES[:16] if "4_" in dtype.__name__ or "int" in dtype.__name__ else ALL_BYTES).view(
        dtype
    )
    assert_same_values(asctwin.cast(x, "float32"), x.astype(F32))


def test_hifloat8_round_agrees_with_en_dtypes(f32):
    assert_same_bits(asctwin.cast(f32, "hifloat8"), bits(f32.astype(en_dtypes.hifloat8)))


@pytest.mark.parametrize(
    ("name", "peer"),
    [("float4_e2m1fn", ml_dtypes.float4_e2m1fn), ("float4_e1m2", en_dtypes.float4_e1m2)],
)
def test_four_bit_floats_agree_with_the_peers(f32, name, peer):
    x = f32[~np.isnan(f32)][:900_000]
    codes = asctwin.cast(x, name)
    assert_same_bits(codes, pack_nibbles(bits(x.astype(peer))))
    assert_same_values(asctwin.cast(codes, "float32", source=name), x.astype(peer).astype(F32))


def test_e8m0_truncates_as_en_dtypes_and_rounds_as_ml_dtypes(f32):
    x = f32[(f32 >= 2.0**-126) & (f32 < 2.0**127)]
    assert_same_bits(bits(asctwin.cast(x, "float8_e8m0fnu")), bits(x.astype(en_dtypes.float8_e8m0)))
    nearest = asctwin.cast(x, "float8_e8m0fnu", rounding="rint")
    assert_same_bits(nearest, x.astype(ml_dtypes.float8_e8m0fnu))


@pytest.mark.parametrize(
    ("rounding", "mode"),
    [
        ("rint", gfloat.RoundMode.TiesToEven),
        ("round", gfloat.RoundMode.TiesToAway),
        ("floor", gfloat.RoundMode.TowardNegative),
        ("ceil", gfloat.RoundMode.TowardPositive),
        ("trunc", gfloat.RoundMode.TowardZero),
    ],
)
@pytest.mark.parametrize(
    ("dtype", "info"),
    [
        ("float16", gfloat.formats.format_info_binary16),
        ("bfloat16", gfloat.formats.format_info_bfloat16),
        ("float8_e4m3fn", gfloat.formats.format_info_ocp_e4m3),
        ("float8_e5m2", gfloat.formats.format_info_ocp_e5m2),
        ("float4_e2m1fn", gfloat.formats.format_info_ocp_e2m1),
    ],
)
def test_each_mode_agrees_with_gfloat(f32, dtype, info, rounding, mode):
    x = f32[np.isfinite(f32)][::3]
    x = x[: len(x) // 2 * 2]
    got = asctwin.cast(x, dtype, rounding=rounding, saturate=True)
    want = gfloat.round_ndarray(info, x.astype(np.float64), mode, sat=True)
    assert_same_values(asctwin.cast(got, "float64", source=dtype), want)


@pytest.mark.parametrize("source", ["float32", "float16", "bfloat16"])
def test_hybrid_follows_the_documented_steps(source):
    rng = np.random.default_rng(2)
    x = (
        ALL_F16.view(source)[::3]
        if source != "float32"
        else F32(rng.normal(size=20_000) * 2.0 ** rng.integers(-25, 17, 20_000))
    )
    rule = "float16" if source == "float16" else "float32"
    want = np.array([hifloat8_code(value, rule) for value in x.astype(F32).tolist()], np.uint8)
    assert_same_bits(asctwin.cast(x, "hifloat8", rounding="hybrid"), want)


def test_wide_sources_round_once():
    # Through f32 both would land on a tie, and then on 0x4B80 and 0x3F80.
    assert bits(asctwin.cast(np.int32(16842753), "bfloat16")) == 0x4B81
    assert bits(asctwin.cast(1 + 2.0**-8 + 2.0**-40, "bfloat16")) == 0x3F81
    assert asctwin.cast(np.int64(2**62 + 2**38 + 1), "float32") == F32(2**62 + 2**39)


def test_integers_saturate_unless_told_not_to():
    x = F32([200, 300, -129, 2.5, 3.5, np.inf, -np.inf, np.nan])
    assert asctwin.cast(x, "int8").tolist() == [127, 127, -128, 2, 4, 127, -128, 0]
    assert asctwin.cast(x, "int8", saturate=False).tolist() == [-56, 44, 127, 2, 4, 127, -128, 0]
    assert asctwin.cast(x, "int4").tolist() == [0x77, 0x28, 0x74, 0x08]
    assert asctwin.cast(np.int64([-1, 2**40 + 5]), "uint16").tolist() == [0, 65535]


def test_the_same_dtype_copies_nan_payloads_and_all():
    assert_same_bits(asctwin.cast(ALL_F16, "float16", saturate=True), ALL_F16)


@pytest.mark.parametrize("dtype", ["float16", "f2", "half", np.float16, np.dtype("<f2")])
def test_a_dtype_may_be_spelled_as_numpy_does(dtype):
    assert asctwin.cast(F32([1.5]), dtype).dtype == np.float16
