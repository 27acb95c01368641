"""asctwin.compile and its launches."""

import ctypes
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest

import asctwin

SOURCE = """
#include "kernel_operator.h"
struct Tiling { int32_t count; float offset; };
template <class T>
__global__ void axpb(__gm__ T* x, __gm__ T* y, bfloat16_t a, uint8_t repeats, Tiling tiling,
                     GM_ADDR workspace) {
  if (TILING_KEY_IS(2)) {
    AscendC::TPipe pipe;
    AscendC::TBuf<> buffer;
    pipe.InitBuffer(buffer, 1 << 20);
    buffer.Get<float>().SetValue(200000, 0);
  }
  for (volatile bool forever = TILING_KEY_IS(3); forever;) {}
  if (AscendC::GetBlockIdx() != 0) return;
  for (int i = 0; i < tiling.count; ++i) y[i] = a * x[i] + tiling.offset * repeats;
  if (workspace) y[0] = AscendC::GetUserWorkspace(workspace) - workspace + AscendC::GetBlockNum();
}
"""


class Tiling(ctypes.Structure):
    _fields_ = (("count", ctypes.c_int32), ("offset", ctypes.c_float))


@pytest.fixture(scope="module")
def axpb(tmp_path_factory):
    path = tmp_path_factory.mktemp("kernel") / "a \u7b97.asc"
    path.write_text(SOURCE)
    return asctwin.compile(path, "axpb<float>")


def arguments(**changes):
    x = np.arange(4, dtype=np.float32)
    values = {"x": x, "y": np.zeros_like(x), "a": 1.5, "repeats": 2, "tiling": Tiling(4, 0.25)}
    return list((values | {"workspace": None} | changes).values())


def test_arrays_scalars_and_structs_arrive(axpb):
    values = arguments(workspace=asctwin.Workspace(64), a=ml_dtypes.bfloat16(1.5))
    axpb(*values, blocks=4)
    assert values[1].tolist() == [(16 << 20) + 4, 2, 3.5, 5]


def test_strided_read_only_and_repeated_arrays_work(axpb):
    whole = np.arange(8, dtype=np.float32)
    axpb(*arguments(x=whole[::-2], y=whole[::-2], a=2, repeats=0))
    assert whole.tolist() == [0, 2, 2, 6, 4, 10, 6, 14]
    axpb(*arguments(x=np.broadcast_to(np.float32(2), 4), y=whole[:4], tiling=bytes(Tiling(4, 1))))
    assert whole[:5].tolist() == [5, 5, 5, 5, 4]


def test_a_failed_launch_raises_and_the_next_one_works(axpb):
    values = arguments()
    with pytest.raises(asctwin.KernelError, match="ub-overflow") as caught:
        axpb(*values, tiling_key=2)
    assert "a \u7b97.asc:11: error: ub-overflow" in caught.value.report
    with pytest.raises(asctwin.KernelError, match="timeout"):
        axpb(*values, tiling_key=3, timeout=0.1)
    assert not values[1].any()
    axpb(*values)
    assert values[1].tolist() == [0.5, 2, 3.5, 5]


def test_threads_launch_at_once(axpb):
    def launch(offset):
        values = arguments(a=0, tiling=Tiling(4, offset))
        axpb(*values, blocks=8)
        return values[1][3]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(launch, range(64))) == [2 * offset for offset in range(64)]


SHARED = np.zeros(5, np.float32)


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"x": np.zeros(4)}, TypeError, "argument 1 must have dtype float32, not float64"),
        ({"x": [1.0]}, TypeError, "argument 1 must be an array"),
        ({"x": np.zeros(4, ">f4")}, TypeError, "the device cannot read"),
        ({"y": np.frombuffer(bytes(16), np.float32)}, ValueError, "argument 2 is read-only"),
        ({"x": SHARED[:4], "y": SHARED[1:]}, ValueError, "argument 2 partly overlaps argument 1"),
        ({"a": "1"}, TypeError, "argument 3 must be a number"),
        ({"repeats": 256}, ValueError, "256, which does not fit uint8"),
        ({"repeats": 1.5}, TypeError, "must be an integer"),
        ({"tiling": bytes(4)}, ValueError, "a struct of 8 bytes, not 4"),
        ({"extra": 0}, TypeError, "takes 6 arguments, not 7"),
    ],
)
def test_bad_arguments_are_named(axpb, changes, error, message):
    with pytest.raises(error, match=message):
        axpb(*arguments(**changes))


@pytest.mark.parametrize("blocks", [0, 1 << 20, 2**64 + 1])
def test_bad_block_counts_are_refused(axpb, blocks):
    with pytest.raises(ValueError, match="blocks"):
        axpb(*arguments(), blocks=blocks)


def test_an_edited_source_is_loaded_anew(tmp_path):
    path, out = tmp_path / "floor.cpp", np.zeros(1, np.uint8)
    source = '#include <math.h>\nextern "C" __global__ void floor(GM_ADDR y) { *y = BASE + %s; }'
    for addend in (1, 2):
        path.write_text(source % addend)
        asctwin.compile(path, defines={"BASE": 10}, checked=False)(out)
        assert out[0] == 10 + addend
    with pytest.raises(ValueError, match=r"floor.cpp:2:\d+: error: .*BASE"):
        asctwin.compile(path)


def test_the_checker_knows_each_arrays_exact_size(axpb):
    whole = np.zeros(8, np.float32)
    with pytest.raises(asctwin.KernelError, match=":15: error: out-of-bounds"):
        axpb(*arguments(y=whole[:3]))
    assert not whole.any()


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_a_report_names_only_the_users_file(tmp_path, compiler):
    path = tmp_path / "k.cpp"
    path.write_text('#include "kernel_operator.h"\n__global__ void k(GM_ADDR x) { x[9] = 1; }\n')
    kernel = asctwin.compile(path, flags=[f"--compiler={compiler}", "-O0"])
    with pytest.raises(asctwin.KernelError, match=r"k\.cpp:2: error: out-of-bounds") as caught:
        kernel(np.zeros(4, np.uint8))
    assert "called from" not in caught.value.report
