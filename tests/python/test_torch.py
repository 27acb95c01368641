import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy_reference import sample

import asctwin

torch = pytest.importorskip("torch")
npu = pytest.importorskip("asctwin.torch")

X = torch.from_numpy(sample(np.random.default_rng(6), (4, 16), specials=False))
SCALE = torch.linspace(0.1, 2, 16)


def assert_identical(got, want):
    assert (got.dtype, got.shape) == (want.dtype, want.shape)
    assert torch.equal(got.contiguous().view(torch.uint8), want.contiguous().view(torch.uint8))


@pytest.mark.parametrize(
    "dtype", [torch.bfloat16, torch.float16, torch.float8_e4m3fn, torch.float8_e5m2]
)
def test_tensors_go_in_and_out(dtype):
    assert_identical(asctwin.cast(X.T, dtype), X.T.to(dtype))
    assert_identical(asctwin.cast(X.to(dtype)[:, ::2], torch.float32), X.to(dtype)[:, ::2].float())
    assert asctwin.cast(torch.tensor(1.5), dtype).float().item() == 1.5
    assert asctwin.cast(X[:0], dtype).shape == (0, 16)


def test_a_tensor_is_written_in_place():
    x = X.bfloat16()
    view = x[:, 1::2]
    assert asctwin.floor(view, out=view) is view
    assert_identical(x[:, 1::2], X.bfloat16()[:, 1::2].floor())
    assert_identical(x[:, ::2], X.bfloat16()[:, ::2])


def test_tensors_that_cannot_be_used_say_why():
    tracked = X.clone().requires_grad_()
    assert_identical(asctwin.floor(tracked), X.floor())
    with pytest.raises(ValueError, match="out requires grad"):
        asctwin.floor(X, out=tracked)
    with pytest.raises(TypeError, match="x is on meta"):
        asctwin.floor(X.to("meta"))


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("cast", (X.T, "bfloat16")),
        ("cast", (X, "int4", "floor")),
        ("quantize", (X, SCALE)),
        ("ascend_quant", (X.half(), SCALE, SCALE, "hifloat8", -1, "hybrid", True)),
        ("gelu_quant", (X.bfloat16(),)),
        ("gelu_quant", (X, SCALE, None, "static", "tanh", "hifloat8")),
        ("dynamic_quant", (X,)),
        ("dequantize", (X.to(torch.uint8), SCALE[:4], None, None, "float16", "int4")),
        ("floor", (X,)),
        ("clip_by_value", (X[:, :1], -SCALE, SCALE)),
        ("clamp", (X, None, SCALE)),
    ],
)
def test_custom_ops_pass_opcheck(name, arguments):
    results = torch.library.opcheck(getattr(torch.ops.asctwin, name).default, arguments)
    assert set(results.values()) == {"SUCCESS"}


def test_model_code_compiles_as_one_graph():
    def block(x):
        y, scale = npu.npu_gelu_quant(x * 2, dst_type=torch.float8_e4m3fn)
        return npu.npu_quantize(y.float() * scale[:, None], SCALE, None, torch.qint8)

    assert_identical(torch.compile(block, fullgraph=True)(X), block(X))


def test_npu_gelu_quant():
    y, scale = npu.npu_gelu_quant(X, input_scale=SCALE, input_offset=SCALE)
    want = torch.nn.functional.gelu(X) * SCALE
    torch.testing.assert_close(scale, want.abs().amax(1) / 127)
    assert ((y * scale[:, None] - want).abs() <= 0.501 * scale[:, None]).all()
    y, scale = npu.npu_gelu_quant(
        X, input_scale=SCALE, quant_mode="static", dst_type=npu.hifloat8, round_mode="hybrid"
    )
    assert (y.dtype, scale) == (torch.uint8, None)
    with pytest.raises(ValueError, match="hifloat8 does not take rounding 'rint'"):
        npu.npu_gelu_quant(X, dst_type=npu.hifloat8)


def test_npu_quantize():
    divided = npu.npu_quantize(X, SCALE, torch.full((16,), 100, dtype=torch.int32), torch.quint8)
    assert_identical(divided, (X / SCALE + 100).round().clamp(0, 255).to(torch.uint8))
    # Any axis from -1 up means the last.
    assert_identical(
        npu.npu_quantize(X, SCALE, None, torch.int8, 0, False), (X * SCALE).round().char()
    )
    by_row = npu.npu_quantize(X, SCALE[:4], None, torch.int8, -2, False)
    assert_identical(by_row, (X * SCALE[:4, None]).round().char())
    packed = npu.npu_quantize(torch.arange(8.0), torch.ones(1), None, torch.quint4x2, -1, False)
    assert_identical(packed, torch.tensor([0x76543210], dtype=torch.int32))
    with pytest.raises(ValueError, match="multiple of 8"):
        npu.npu_quantize(X[:, :6], torch.ones(1), None, torch.int32, -1, False)


class Rows(torch.utils.data.Dataset):
    def __len__(self):
        return 4

    def __getitem__(self, index):
        return asctwin.gelu_quant(X[index].repeat(300, 64))[1][0]


def test_dataloader_workers():
    want = asctwin.gelu_quant(X.repeat(100, 64))[1][:4]
    loader = torch.utils.data.DataLoader(Rows(), batch_size=2, num_workers=2, timeout=60)
    assert_identical(torch.cat(list(loader)), want)


@pytest.mark.parametrize("imports", ["torch, asctwin.operators", "asctwin.operators, torch"])
def test_either_import_order(imports):
    program = (
        f"import {imports}; x = torch.randn(999, 999); assert asctwin.floor(x).equal(x.floor())"
    )
    assert subprocess.run([sys.executable, "-c", program], timeout=120).returncode == 0


@pytest.mark.slow
def test_the_perplexity_study():
    pytest.importorskip("transformers")
    study = Path(__file__).parents[2] / "examples" / "perplexity_study.py"
    lines = subprocess.check_output([sys.executable, study], text=True).splitlines()
    baseline = float(lines[-6].split()[1])
    values = [float(line.split()[2]) for line in lines[-5:]]
    assert 10 < baseline < 100
    assert all(value != baseline and abs(value / baseline - 1) < 0.1 for value in values)
