import shutil
import struct
from pathlib import Path

import numpy as np
import pytest

import asctwin

EXAMPLE = Path(__file__).parents[3] / "examples/scaled_add"


@pytest.fixture(scope="module")
def example():
    return asctwin.Operator(EXAMPLE, flags=["-O0"])


def test_tiling_gives_the_struct_that_the_host_filled(example):
    tiling = example.tiling(np.zeros((300, 1001), np.float32), alpha=0.5)
    tile = 253952 // 4 // 4
    assert (tiling.key, tiling.blocks) == (1, -(-300300 // tile))
    assert tiling.data == struct.pack("f4xqI4x", 0.5, 300300, tile)


def test_a_call_takes_strided_arrays_and_out(example):
    x = np.arange(24, dtype=np.float32).reshape(4, 6).T
    np.testing.assert_array_equal(example(x, alpha=3), 3 * x)
    out = np.empty((6, 4), np.float32)
    assert example(x, out=out) is out
    np.testing.assert_array_equal(out, x)


def test_a_bad_call_names_its_cause(example):
    x = np.zeros(4, np.float32)
    with pytest.raises(asctwin.TilingError, match="offset must have the shape of x"):
        example(x, x[:2])
    with pytest.raises(TypeError, match="no attribute 'beta'; it has alpha"):
        example(x, beta=1)
    with pytest.raises(TypeError, match="alpha is 'big'; expected float"):
        example(x, alpha="big")
    with pytest.raises(ValueError, match="ScaledAdd needs x"):
        example(None)
    with pytest.raises(ValueError, match="supports no call with x int8"):
        example(x.astype(np.int8))


@pytest.mark.slow
@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_slips_that_the_vendors_build_tolerates(fold_folder, tmp_path, compiler):
    folder = shutil.copytree(fold_folder.parents[1], tmp_path / "repository") / "math/fold"
    for name, right, slip in [
        ("op_kernel/key.h", "SUM, MOST),\n" + " " * 37, "SUM, MOST)),"),
        ("op_kernel/key.h", "C_DT_INT32)));", "C_DT_INT32));"),
        ("op_kernel/arch35/fold.cpp", "  AscendC::List", "  ASSERT(gone != 0);\n  AscendC::List"),
        ("op_host/fold.cpp", 'Output("y")', 'Output("max")'),  # its macro is FORMAT_MAX
    ]:
        text = (folder / name).read_text()
        assert right in text
        (folder / name).write_text(text.replace(right, slip))
    fold = asctwin.Operator(folder, flags=["-O0", f"--compiler={compiler}"])
    with pytest.warns(asctwin.KernelWarning, match="fold.cpp:9: this assertion does not compile"):
        assert fold([np.array([1, 9], np.int32)] * 2, np.array([200])).tolist() == [202, 218]


def test_lists_values_and_template_keys(fold_folder):
    fold = asctwin.Operator(fold_folder, flags=["-O0"])
    xs = [np.array(values, np.int32) for values in ([1, 9], [5, 2], [0, 0])]
    step = np.array([200])
    assert fold.tiling(xs, step, how="max").key == 2 | 3 << 2
    assert fold(xs, step, how="max", divisors=[1, 2]).tolist() == [105, 109]
    with pytest.raises(asctwin.TilingError, match="no ASCENDC_TPL_ARGS_SEL has mode = 5"):
        fold(xs, step, how="other")
    with pytest.raises(asctwin.TilingError, match="crashed"):
        fold(xs, step, divisors=[1, 0])
