"""A quantized file remembers which elements share a scale, so dequantize needs no options."""

import json
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from numpy_reference import assert_same_bits, sample

import asctwin
from asctwin.cli import main

# Square, so that no shape gives away a wrong axis.
X = sample(np.random.default_rng(7), (70, 70), specials=False)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("x.npy", X)


def run(line):
    assert main(line.split()) == 0


def mx(dtype, **options):
    blocks = {name: options[name] for name in ("axis", "block_size") if name in options}
    return asctwin.mx_dequantize(
        *asctwin.mx_quant(X, dtype=dtype, **options), source=dtype, **blocks
    )


def dynamic(dtype, axis, size):
    y, scale = asctwin.dynamic_quant(X, dtype=dtype, axis=axis, group_size=size)
    return asctwin.dequantize(y, scale, axis=axis, group_size=size, source=dtype)


@pytest.mark.parametrize("suffix", ["npy", "bin", "safetensors"])
@pytest.mark.parametrize(
    ("line", "dtype", "want"),
    [
        ("mx-quant --scale-rule ceil", "float8_e5m2", mx("float8_e5m2", scale_rule="ceil")),
        (
            "mx-quant --axis 0 --block-size 64",
            "float4_e2m1fn",
            mx("float4_e2m1fn", axis=0, block_size=64),
        ),
        ("dynamic-quant --axis 0", "int8", dynamic("int8", 0, 70)),
        ("dynamic-quant --group-size 16", "int4", dynamic("int4", -1, 16)),
    ],
)
def test_round_trips(line, dtype, want, suffix):
    run(f"{line} x.npy -o q.{suffix} --dtype {dtype}")
    told = "" if suffix == "safetensors" else f"--input-dtype {dtype} --shape 70,70"
    commands = ["dequantize", "mx-dequantize" if "mx" in line else f"dequantize {line[14:]}"]
    for command in commands:
        run(f"{command} q.{suffix} -o back.npy {told}")
        assert_same_bits(np.load("back.npy"), want)


@pytest.mark.parametrize("suffix", ["npy", "bin"])
def test_mx_scales_from_a_file_of_their_own(suffix):
    run(f"mx-quant x.npy -o q.npy --scale-out s.{suffix}")
    run(f"mx-dequantize q.npy --input-dtype float8_e4m3fn --scales s.{suffix} -o back.npy")
    assert_same_bits(np.load("back.npy"), mx("float8_e4m3fn"))


def test_a_note_does_not_outlive_its_result():
    run("dynamic-quant x.npy -o q.npy --axis 0")
    run("dynamic-quant x.npy -o q.npy")
    run("dequantize q.npy -o back.npy")
    assert_same_bits(np.load("back.npy"), dynamic("int8", -1, 70))


def test_dequantize_finds_the_quantized_tensors():
    counts = np.arange(3, dtype=np.int8)
    tensors = {"a": X, "b": X, "counts": counts, "norm": X[0], "norm_scale": X[1]}
    safetensors.numpy.save_file(tensors, "m.safetensors", {"format": "pt"})
    run("mx-quant m.safetensors -o m.safetensors --tensor a --dtype float4_e1m2")
    run("dynamic-quant m.safetensors -o m.safetensors --tensor b --axis 0")
    run("dequantize m.safetensors -o m.safetensors")
    with safetensors.safe_open("m.safetensors", "numpy") as file:
        assert (sorted(file.keys()), file.metadata()) == (sorted(tensors), {"format": "pt"})
        for name, want in (tensors | {"a": mx("float4_e1m2"), "b": dynamic("int8", 0, 70)}).items():
            assert_same_bits(file.get_tensor(name), want)


@pytest.mark.parametrize(
    ("extra", "note", "message"),
    [
        ({}, json.dumps({"version": 3}), "has version 3 of the stored format"),
        ({}, "{", "damaged note"),
        ({}, json.dumps({"kind": "dynamic", "axis": 5, "size": None}), "axis 5 is out of range"),
        ({"w_zero_point": np.int8([3])}, None, "also has 'w_zero_point'"),
    ],
)
def test_what_would_give_wrong_values_is_refused(extra, note, message, capsys):
    tensors = {"w": X.astype(np.int8), "w_scale": X[0]} | extra
    safetensors.numpy.save_file(tensors, "m.safetensors", note and {"asctwin.blocks.w": note})
    assert main(["dequantize", "m.safetensors", "-o", "back.npy"]) == 2
    assert message in capsys.readouterr().err
    assert not Path("back.npy").exists()
