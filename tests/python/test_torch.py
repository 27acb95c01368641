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
        ("dynamic_quant", (X, "int4", None, 0, 3)),
        ("dequantize", (X.to(torch.int8), X[:, :2].abs(), None, -1, "float32", None, 8)),
        (
            "mx_dequantize",
            (
                X.to(torch.uint8),
                torch.arange(112, 144).byte()[None],
                0,
                32,
                "bfloat16",
                "float4_e1m2",
            ),
        ),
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


def test_mx_quant_is_traced_and_its_results_are_torchs_own_types():
    x = X.repeat(1, 5).bfloat16()
    for arguments in ((x,), (x, "float4_e2m1fn", 0, 64, "round")):
        torch.library.opcheck(torch.ops.asctwin.mx_quant.default, arguments)
    y, scales = asctwin.mx_quant(x)
    assert (y.dtype, scales.dtype) == (torch.float8_e4m3fn, torch.float8_e8m0fnu)
    want = y.float() * scales.float().repeat_interleave(32, 1)[:, :80]
    assert_identical(asctwin.mx_dequantize(y, scales), want)
    pairs, scales = asctwin.mx_quant(x, dtype=torch.float4_e2m1fn_x2)
    assert_identical(
        asctwin.mx_dequantize(pairs.view(torch.float4_e2m1fn_x2), scales, source="float4_e2m1fn"),
        asctwin.mx_dequantize(pairs, scales, source="float4_e2m1fn"),
    )


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float8_e4m3fn, torch.float8_e5m2])
def test_narrow_floats_come_through_dlpack(dtype):
    class Foreign:
        __dlpack__ = X.to(dtype).T.__dlpack__

    assert asctwin.cast(Foreign(), "float32").tolist() == X.to(dtype).T.float().tolist()


def test_npu_dynamic_mx_quant_pads_and_pairs_its_scales():
    # Block b of column c has the peak 2^(b + c), which in e4m3 needs the scale 2^(b + c - 8).
    x = 2.0 ** (torch.arange(70)[:, None] // 32 + torch.arange(2))
    y, scales = npu.npu_dynamic_mx_quant(x.half(), axis=0, dst_type=npu.float8_e4m3fn)
    assert (y.float() == 256).all()
    assert scales.tolist() == [[[119, 120], [120, 121]], [[121, 0], [122, 0]]]
    y, scales = npu.npu_dynamic_mx_quant(x.T.bfloat16())
    assert_identical(y, torch.full((2, 35), 0x66, dtype=torch.uint8))
    assert_identical(scales, torch.tensor([[[125, 126], [127, 0]], [[126, 127], [128, 0]]]).byte())
    _, scales = npu.npu_dynamic_mx_quant(x.T * 1.9, dst_type=torch.float8_e4m3fn, scale_alg=1)
    assert scales[0].tolist() == [[120, 121], [122, 0]]


def test_npu_dynamic_quant():
    def assert_quantizes(results, values, peaks):
        y, scale = results
        torch.testing.assert_close(scale, peaks.flatten() / 127)
        assert ((y - values * 127 / peaks).abs() <= 0.501).all()

    assert_quantizes(npu.npu_dynamic_quant(X), X, X.abs().amax(1, True))
    assert_quantizes(npu.npu_dynamic_quant(X, quant_mode="pertensor"), X, X.abs().max())
    smoothed = X * SCALE[:4, None]
    results = npu.npu_dynamic_quant(X, smooth_scales=SCALE[:4], quant_mode="perchannel")
    assert_quantizes(results, smoothed, smoothed.abs().amax(0))
    experts = torch.stack([SCALE, SCALE * 9, SCALE.flip(0)])
    ends = torch.tensor([1, 1, 4], dtype=torch.int32)
    smoothed = X * experts[[0, 2, 2, 2]]
    results = npu.npu_dynamic_quant(X, smooth_scales=experts, group_index=ends)
    assert_quantizes(results, smoothed, smoothed.abs().amax(1, True))
    packed, _ = npu.npu_dynamic_quant(torch.arange(8.0)[None], dst_type=torch.quint4x2)
    assert_identical(packed, torch.tensor([[0x76543210]], dtype=torch.int32))
    with pytest.raises(ValueError, match="group_index needs smooth_scales"):
        npu.npu_dynamic_quant(X, group_index=ends)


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
