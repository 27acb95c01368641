import os
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import save_file

import asctwin

X = np.random.default_rng(1).normal(0, 3, (130, 300)).astype(np.float16)


@pytest.mark.parametrize(
    ("operator", "arguments", "key"),
    [
        (asctwin.gelu_quant, (), 1032),
        (asctwin.dynamic_quant, (), 1032),
        (asctwin.quantize, (np.linspace(0.1, 1, 130), 3), 1 + 4 * 9),
        (asctwin.ascend_quant, (0.5,), 0),
        (asctwin.floor, (), 200000000000100),
        (asctwin.clip_by_value, (-1, 1), 2001100),
        (asctwin.clamp, (X[:, 0],), 100000001000100),
    ],
)
def test_engines_agree_and_the_plan_names_the_key(operator, arguments, key):
    host = operator(X.T, *arguments)
    device = operator(X.T, *arguments, engine="device")
    np.testing.assert_equal(device, host)
    assert asctwin.explain(operator, X.T, *arguments).key == key


def test_explain_gives_the_plan_and_writes_nothing():
    x = np.full((16, 1, 4, 4, 8), 1.5, ml_dtypes.bfloat16)
    plan = asctwin.explain(asctwin.floor, x, out=x, platform=asctwin.Platform(ub_bytes=262144))
    assert (x == 1.5).all()
    assert (plan.op, plan.cores, plan.tile, plan.ub_bytes) == ("floor", 1, (2048,), 262144)
    assert list(plan.fields.values()) == [2048, 2048, 32768, 1, 1, 2048, 2048, 32768]
    assert np.frombuffer(plan.tiling, np.int64).tolist() == list(plan.fields.values())
    assert "ubFormer = 32768" in str(plan)


def test_explain_refuses_what_has_no_plan():
    assert asctwin.explain(asctwin.floor, X[:0]).strategy == "no launch"
    with pytest.raises(TypeError, match="cast is not an operator with a kernel"):
        asctwin.explain(asctwin.cast, X, "int8")
    with pytest.raises(TypeError, match="'floor' is not an operator"):
        asctwin.explain("floor", X)
    with pytest.raises(ValueError, match="static mode needs a scale"):
        asctwin.explain(asctwin.gelu_quant, X, mode="static")
    with pytest.raises(TypeError, match="engine is None"):
        asctwin.floor(X, engine=None)


def test_the_explain_option(command, tmp_path):
    np.save(tmp_path / "x.npy", X)
    alone = command("gelu-quant", "x.npy", "--explain", "--ub-bytes", 16384)
    assert alone.returncode == 0, alone.stderr
    assert "dynamic through workspace" in alone.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["x.npy"]

    both = command("floor", "x.npy", "-o", "y.npy", "--explain", "--engine", "device")
    assert "200000000000100" in both.stdout
    np.testing.assert_array_equal(np.load(tmp_path / "y.npy"), np.floor(X))

    save_file({"a": X, "b": X[:1]}, tmp_path / "w.safetensors")
    named = command("dynamic-quant", "w.safetensors", "--tensor", "*", "--explain")
    assert "tensor     'a'" in named.stdout
    assert "cores      1 of 64" in named.stdout

    neither = command("floor", "x.npy")
    assert neither.returncode == 2
    assert "--explain" in neither.stderr


@pytest.mark.skipif(
    "ASCTWIN_REFERENCE_DIR" not in os.environ, reason="ASCTWIN_REFERENCE_DIR is not set"
)
def test_the_reference_floor_kernel_runs_on_our_tiling(tmp_path):
    fields = asctwin.explain(asctwin.floor, X).fields
    (tmp_path / "floor.asc").write_text(f"""
        #include <cstdint>
        struct FloorTilingData {{ int64_t {", ".join(fields)}; }};
        #include "002_floor_bf16.h"
        __global__ __aicore__ void run(GM_ADDR x, GM_ADDR y, FloorTilingData tiling) {{
          AscendC::TPipe pipe;
          Floor::FloorBf16 kernel;
          kernel.Init(x, y, nullptr, &tiling, &pipe);
          kernel.Process();
        }}""")
    kernel = asctwin.compile(
        tmp_path / "floor.asc",
        "run",
        include_dirs=[Path(os.environ["ASCTWIN_REFERENCE_DIR"], "seeds")],
        flags=["--cce-auto-sync=off"],
    )
    for count in (1, 2049, 65536, 4_100_003):
        x = np.arange(count).astype(np.uint16).view(ml_dtypes.bfloat16)
        y = np.zeros_like(x)
        plan = asctwin.explain(asctwin.floor, x)
        kernel(x, y, plan.tiling, blocks=plan.blocks, tiling_key=plan.key)
        np.testing.assert_array_equal(y.view(np.uint16), asctwin.floor(x).view(np.uint16))
