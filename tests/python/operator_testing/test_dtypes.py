import ml_dtypes
import numpy as np
import pytest

from asctwin.operator_testing.dtypes import DTYPES, find_dtype


def test_four_bit_elements_pack_low_nibble_first():
    int4, values = find_dtype("int4"), np.array([1, -2, 3], ml_dtypes.int4)
    assert int4.pack(values).tolist() == [0xE1, 0x03]
    assert int4.unpack(int4.pack(values), (3,)).tolist() == [1, -2, 3]


def test_the_codes_are_the_documented_ones():
    documented = {"float32": 0, "float16": 1, "int32": 3, "bool": 12, "bfloat16": 27, "int4": 29}
    documented |= {"hifloat8": 34, "float8_e4m3fn": 36, "float8_e8m0": 37, "float4_e1m2": 41}
    assert {name: find_dtype(name).code for name in documented} == documented
    assert [find_dtype(name).listed_name for name in documented] == list(documented)
    assert len({dtype.code for dtype in DTYPES}) == len(DTYPES)


@pytest.mark.parametrize("dtype", DTYPES, ids=lambda dtype: dtype.name)
def test_a_size_agrees_with_numpy(dtype):
    array = np.zeros(dtype.numpy_shape((16,)), dtype.numpy_dtype)
    assert dtype.pack(array).nbytes == dtype.nbytes((16,))
