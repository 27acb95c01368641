"""The documented arithmetic again, from NumPy, ml_dtypes and exact fractions alone."""

import math
from fractions import Fraction

import ml_dtypes
import numpy as np

F32 = np.float32
FLOATS = ["float32", "float16", "bfloat16"]
LIMITS = {"int8": 127, "int4": 7, "float8_e4m3fn": 448, "float8_e5m2": 57344, "hifloat8": 32768}
WHOLE = {"rint": np.rint, "floor": np.floor, "ceil": np.ceil, "trunc": np.trunc}


def bits(array):
    array = np.asarray(array)
    return array.view(f"u{array.itemsize}")


def assert_same_bits(got, want):
    assert (got.dtype, got.shape) == (want.dtype, want.shape)
    np.testing.assert_array_equal(bits(got), bits(want))


def sample(rng, shape, dtype="float32", size=3.0, specials=True):
    """Normal values, a quarter of them on ties, and now and then a special one."""
    values = rng.normal(0, size, shape)
    values = np.where(rng.random(shape) < 0.25, np.round(values * 2) / 2, values)
    if specials:
        odd = rng.choice([0.0, -0.0, np.inf, -np.inf, np.nan, 1e-40, -1e-40, 6e4], shape)
        values = np.where(rng.random(shape) < 0.03, odd, values)
    return values.astype(F32).astype(dtype)


def _hifloat8_codes():
    codes = {Fraction(2) ** (m - 23): m for m in range(1, 8)}
    # (first code, exponents, mantissa bits), with the negative exponents following the positive
    groups = [(0x08, [0], 3), (0x10, [1], 3), (0x20, [2, 3], 3), (0x40, range(4, 8), 2)]
    for code, exponents, width in [*groups, (0x60, range(8, 16), 1)]:
        for exponent in [*exponents, *(-e for e in exponents if e)]:
            for mantissa in range(2**width):
                codes[Fraction(2) ** exponent * (1 + Fraction(mantissa, 2**width))] = code
                code += 1
    return codes


_HIFLOAT8_CODES = _hifloat8_codes()


def hifloat8_code(value, hybrid_source=None):
    """Without saturation. `hybrid_source` is "float32" or "float16", or None for "round"."""
    if math.isnan(value):
        return 0x80
    sign = 0x80 if value < 0 else 0
    if abs(value) < 2.0**-23:
        return 0
    if abs(value) >= 65536:
        return sign | 0x6F
    exponent = math.frexp(value)[1] - 1
    width = 3 if abs(exponent) <= 3 else 2 if abs(exponent) <= 7 else 1 if exponent >= -15 else 0
    step = Fraction(2) ** (max(exponent, -22) - width)
    count, fraction = divmod(Fraction(abs(value)) / step, 1)
    source_bits = int(bits(F32(value)))
    if hybrid_source is None or width == 3:
        count += fraction >= Fraction(1, 2)
    elif hybrid_source == "float32":
        count += math.floor(fraction * 2**14) >= source_bits % 2**14
    else:
        count += math.floor(fraction * 4) >= 2 * (source_bits >> 13 & 1) + 1
    if count == 0:
        return 0
    return sign | (0x6F if count * step > 32768 else _HIFLOAT8_CODES[count * step])


def pack_nibbles(codes):
    codes = codes.astype(np.uint8) & 0xF
    return codes[..., ::2] | codes[..., 1::2] << 4


def quantized(values, dtype, rounding):
    """f32 to a quantized type: it saturates, and NaN gives 0."""
    values = np.where(np.isnan(values), F32(0), values)
    if "int" in dtype:
        limits = ml_dtypes.iinfo(dtype)
        whole = np.clip(WHOLE[rounding](values.astype(np.float64)), limits.min, limits.max)
        return pack_nibbles(whole.astype(np.int8)) if dtype == "int4" else whole.astype(dtype)
    if dtype != "hifloat8":
        return np.clip(values, -LIMITS[dtype], LIMITS[dtype]).astype(dtype)
    source = "float32" if rounding == "hybrid" else None
    codes = np.array([hifloat8_code(v, source) for v in values.ravel().tolist()], np.uint8)
    return np.where(codes & 0x7F == 0x6F, codes - 1, codes).reshape(values.shape)


def _flushed(values):
    return np.where(np.abs(values) < F32(2.0**-126), np.copysign(F32(0), values), values)


def device_div(a, b):
    return _flushed(_flushed(a) / _flushed(b))


def dynamic(values, dtype, rounding, fits_ub=True):
    peak, limit = np.abs(values).max(axis=-1), F32(LIMITS[dtype])
    scale = peak * (F32(1) / limit) if fits_ub else device_div(peak, limit)
    scale = np.where(np.isnan(scale), np.uint32(0x7FFFFFFF).view(F32), scale)
    return quantized(device_div(values, scale[..., None]), dtype, rounding), scale


def gelu64(x, approximate):
    x = x.astype(np.float64)
    if approximate == "tanh":
        return x / (1 + np.exp(-2 * math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))
    return x * np.vectorize(math.erfc)(-x / math.sqrt(2)) / 2
