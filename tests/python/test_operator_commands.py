"""The operator commands on each file format."""

import errno
import json
import os
import re
import tracemalloc
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
import safetensors
import safetensors.numpy
from numpy_reference import F32, assert_same_bits, sample

import asctwin
from asctwin.cli import main

X = sample(np.random.default_rng(5), (4, 6), specials=False)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("x.npy", X)


def run(line):
    assert main(line.split()) == 0


def read_safetensors(path):
    """{name: (tag, shape, bytes)} and the metadata, as the library reads them."""
    tensors = safetensors.deserialize(Path(path).read_bytes())
    with safetensors.safe_open(path, "numpy") as file:
        return {n: (t["dtype"], t["shape"], bytes(t["data"])) for n, t in tensors}, file.metadata()


@pytest.mark.parametrize(
    ("line", "want"),
    [
        ("floor", np.floor(X)),
        ("clip --lo 1 --hi -1e-3", np.ones_like(X)),
        ("clamp --lo -inf --hi -1,0,1,2,3,4", np.minimum(X, F32([-1, 0, 1, 2, 3, 4]))),
        ("cast --dtype int16 --rounding ceil", np.ceil(X).astype(np.int16)),
        ("quantize --scale 0.5 --zero-point -3 --threads 1", np.rint(X * 2 - 3).astype(np.int8)),
        (
            "quantize --scale 1,2,4,8 --axis 0 --dtype int32",
            np.rint(X / F32([[1], [2], [4], [8]])).astype(np.int32),
        ),
        ("ascend-quant --scale 2 --sqrt-mode --rounding floor", np.floor(X * 4).astype(np.int8)),
        (
            "gelu-quant --mode static --scale 9 --approximate tanh",
            asctwin.gelu_quant(X, 9, mode="static", approximate="tanh")[0],
        ),
    ],
)
def test_each_command(line, want):
    run(f"{line} x.npy -o y.npy")
    assert_same_bits(np.load("y.npy"), want)


@pytest.mark.parametrize("suffix", ["npy", "bin", "safetensors"])
@pytest.mark.parametrize("dtype", ["int8", "float8_e4m3fn", "hifloat8"])
def test_dynamic_quantization_and_back(suffix, dtype):
    run(f"gelu-quant x.npy -o q.{suffix} --dtype {dtype}")
    told = "" if suffix == "safetensors" else f"--input-dtype {dtype} --shape -1,6"
    run(f"dequantize q.{suffix} -o back.npy {told}")
    y, scale = asctwin.gelu_quant(X, dtype=dtype)
    assert_same_bits(np.load("back.npy"), asctwin.dequantize(y, scale, axis=None, source=dtype))


def test_values_come_from_files_too():
    scale = F32([1, 2, 4, 8, 16, 32])
    np.save("s.npy", scale)
    scale.astype("bfloat16").tofile("s.bin")
    safetensors.numpy.save_file({"a:b": scale, "other": X}, "s.safetensors")
    for value in ["s.npy", "s.bin:bfloat16", "s.safetensors:a:b"]:
        run(f"ascend-quant x.npy -o y.npy --scale {value}")
        assert_same_bits(np.load("y.npy"), asctwin.ascend_quant(X, scale))


@pytest.mark.parametrize("saved", [X.astype(">f4"), np.asfortranarray(X), X[:0], X[0, 0, ...]])
@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_npy_files_as_numpy_saves_them(saved, version):
    with Path("in.NPY").open("wb") as file:
        np.lib.format.write_array(file, saved, version)
    run("floor in.NPY -o y.npy")
    assert_same_bits(np.load("y.npy"), np.floor(saved.astype(F32))[...])


@pytest.mark.parametrize(
    "dtype", ["bfloat16", "float8_e4m3fn", "float8_e5m2", "float4_e2m1fn", "int4"]
)
def test_npy_files_of_ml_dtypes(dtype):
    narrow = X.astype(dtype)
    np.save("in.npy", narrow)
    run(f"cast in.npy -o y.npy --dtype float32 --input-dtype {dtype}")
    assert_same_bits(np.load("y.npy"), narrow.astype(F32))


def test_a_bfloat16_result_loads_as_np_save_would_have_it():
    run("cast x.npy -o y.npy --dtype bfloat16")
    assert_same_bits(np.load("y.npy").view(ml_dtypes.bfloat16), X.astype("bfloat16"))


@pytest.mark.parametrize("dtype", ["hifloat8", "int4", "float4_e2m1fn"])
def test_formats_that_safetensors_lacks_open_in_other_readers(dtype):
    run(f"cast x.npy -o y.safetensors --dtype {dtype}")
    codes = asctwin.cast(X, dtype)
    assert_same_bits(safetensors.numpy.load_file("y.safetensors")["x"], codes)
    note = json.loads(read_safetensors("y.safetensors")[1]["asctwin.format.x"])
    assert (note["format"], note["shape"]) == (dtype, [4, 6])
    assert note.get("nibble_order") == (None if dtype == "hifloat8" else "low_first")

    run("cast y.safetensors -o y.safetensors --dtype float32")
    values = asctwin.cast(codes, "float32", source=dtype)
    assert read_safetensors("y.safetensors") == ({"x": ("F32", [4, 6], values.tobytes())}, None)


def save_model():
    tensors = {
        "l0.w": X.astype("bfloat16"),
        "l1.w": X[:3, :3].copy(),
        "flags": np.array([True] * 3),
        "n": np.int64([7]),
    }
    safetensors.numpy.save_file(tensors, "m.safetensors", {"format": "pt", "注": "é"})
    return tensors


def test_a_pattern_chooses_tensors_and_the_rest_carries_over():
    tensors = save_model()
    run("dynamic-quant m.safetensors -o q.safetensors --tensor *.w --dtype float8_e4m3fn")
    want, metadata = read_safetensors("m.safetensors")
    for name in ("l0.w", "l1.w"):
        y, scale = asctwin.dynamic_quant(tensors[name], dtype="float8_e4m3fn")
        want[name] = ("F8_E4M3", list(y.shape), y.tobytes())
        want[name + "_scale"] = ("F32", [len(y)], scale.tobytes())
    assert read_safetensors("q.safetensors") == (want, metadata)
    data = Path("q.safetensors").read_bytes()
    assert data.index(want["l1.w_scale"][2]) % 4 == 0

    run("dequantize q.safetensors -o d.safetensors --tensor l* --dtype bfloat16")
    tags = {name: entry[0] for name, entry in read_safetensors("d.safetensors")[0].items()}
    assert tags == {"l0.w": "BF16", "l1.w": "BF16", "flags": "BOOL", "n": "I64"}


def test_memory_is_bounded_by_the_largest_tensor():
    one = np.ones((512, 1024), F32)
    safetensors.numpy.save_file({f"t{i}": one for i in range(20)}, "big.safetensors")
    run("floor x.npy -o warm.safetensors")
    tracemalloc.start()
    run("floor big.safetensors -o y.safetensors --tensor t1*")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2.5 * one.nbytes


def write_bad_files():
    save_model()
    for name in ("x.npy", "m.safetensors"):
        Path("cut_" + name).write_bytes(Path(name).read_bytes()[:-1])
    with Path("huge.npy").open("wb") as file:
        header = {"descr": "<f4", "fortran_order": False, "shape": (2**40, 2**20)}
        np.lib.format.write_array_header_1_0(file, header)
    Path("huge.safetensors").write_bytes((2**60).to_bytes(8, "little") + b"{}")
    Path("empty.npy").touch()
    np.save("objects.npy", np.array([{}]), allow_pickle=True)
    np.save("void.npy", X.astype("bfloat16"))
    X.tofile("x.bin")
    note = {"asctwin.format.x": '{"format": "int4", "shape": [9]}'}
    safetensors.numpy.save_file({"x": np.zeros(4, np.uint8)}, "note.safetensors", note)
    Path("folder.npy").mkdir()
    Path("saved.bin").write_bytes(Path("x.npy").read_bytes())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("floor missing.npy", "No such file"),
        ("floor x.txt", "unknown file type"),
        ("floor cut_x.npy", "claims 96 bytes for shape (4, 6), and it holds 95"),
        ("floor huge.npy", "truncated or damaged"),
        ("floor empty.npy", "empty.npy is truncated or not a .npy file"),
        ("floor objects.npy", "holds object"),
        ("floor void.npy", "give --input-dtype"),
        ("floor x.npy --input-dtype float16", "holds float32, which cannot be read as float16"),
        ("floor x.npy --shape 6,4", "has shape (4, 6), but --shape says (6, 4)"),
        ("floor x.bin", "needs --input-dtype"),
        ("floor saved.bin --input-dtype float", "written by np.save"),
        ("floor x.npy -o y.npz", ".npz files are only read"),
        (
            "floor x.bin --input-dtype float32 --shape 5,5",
            "holds 96 bytes, but float32 (5, 5) needs 100",
        ),
        ("floor x.bin --input-dtype float32 --shape -1,5", "holds 96 bytes"),
        ("floor x.bin --input-dtype hifloat8", "floor does not take hifloat8"),
        ("floor cut_m.safetensors", "truncated or not a safetensors file"),
        ("floor huge.safetensors", "truncated or not a safetensors file"),
        ("floor note.safetensors", "does not fit its format note"),
        ("floor m.safetensors", "choose with --tensor; it has"),
        ("floor m.safetensors --tensor w", "no tensor matches 'w'"),
        ("floor m.safetensors --tensor flags", "unsupported dtype BOOL"),
        ("floor m.safetensors --tensor *.w", "2 tensors match"),
        (
            "floor m.safetensors --tensor [ln]* -o keep.safetensors",
            "tensor 'n': floor: the input is int64",
        ),
        ("floor x.npy -o folder.npy", "not a regular file"),
        ("floor x.npy -o nowhere/y.npy", "cannot write nowhere/y.npy"),
        ("quantize x.npy --scale big", "--scale 'big' is not a number"),
        ("quantize x.npy --scale 1,2", "scale has shape (2,)"),
        ("cast x.npy --dtype fp8", "unknown dtype 'fp8'"),
        ("dequantize x.npy", "needs --scale, since there is no x_scale.npy"),
        ("gelu-quant x.npy --scale-out keep.npy", "both be written"),
        ("gelu-quant x.npy --scale-out nowhere/s.npy", "cannot write nowhere/s.npy"),
    ],
)
def test_bad_input_names_the_cause_and_leaves_outputs_alone(capsys, line, message):
    write_bad_files()
    for name in ("keep.npy", "keep.safetensors"):
        Path(name).write_text("precious")
    before = sorted(Path().iterdir())
    assert main([*line.split(), *([] if " -o " in line else ["-o", "keep.npy"])]) == 2
    assert message in capsys.readouterr().err
    assert Path("keep.npy").read_text() == Path("keep.safetensors").read_text() == "precious"
    assert sorted(Path().iterdir()) == before


@pytest.mark.parametrize(
    ("trouble", "status"),
    [(KeyboardInterrupt(), 130), (OSError(errno.ENOSPC, "No space left on device"), 2)],
)
def test_an_interrupt_or_a_full_disk_leaves_no_partial_output(monkeypatch, trouble, status):
    def fail(_):
        raise trouble

    monkeypatch.setattr(os, "fsync", fail)
    assert main(["gelu-quant", "x.npy", "-o", "y.npy"]) == status
    assert [path.name for path in Path().iterdir()] == ["x.npy"]


@pytest.mark.parametrize(
    "line",
    [
        "gelu-quant x.npy --scale act_scale.npy -o act.npy",
        "gelu-quant x.npy --scale 1 --offset act_scale.npy -o y.npy --scale-out ./act_scale.npy",
        "gelu-quant x.npy -o y.npy --scale-out x.npy",
        "dynamic-quant act_scale.npy -o act.npy",
        "dynamic-quant link.npy -o link.npy --scale-out act_scale.npy",
        "quantize x.npy --scale act_scale.npy -o link.npy",
        "clamp x.npy --hi s.safetensors:s -o s.safetensors",
        "dequantize q.npy -o q_scale.npy",
    ],
)
def test_no_output_replaces_an_input_unasked(line, capsys):
    np.save("act_scale.npy", np.ones(6, F32))
    Path("link.npy").symlink_to("act_scale.npy")
    safetensors.numpy.save_file({"s": np.ones(6, F32)}, "s.safetensors")
    run("dynamic-quant x.npy -o q.npy")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(line.split()) == 2
    assert re.search("would replace the input|both be written", capsys.readouterr().err)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("suffix", ["npy", "bin"])
@pytest.mark.parametrize(
    "newer",
    ["quantize --scale 2", "gelu-quant --mode static --scale 2", "gelu-quant --scale-out s.npy"],
)
def test_the_scales_of_an_older_result_are_not_used(newer, suffix, capsys):
    dequantize = f"dequantize q.{suffix} -o back.npy --input-dtype int8 --shape 4,6"
    run(f"dynamic-quant x.npy -o q.{suffix}")
    scales = Path(f"q_scale.{suffix}").read_bytes()
    run(f"{newer} x.npy -o q.{suffix}")
    assert main(dequantize.split()) == 2
    assert "is left over" in capsys.readouterr().err
    assert Path(f"q_scale.{suffix}").read_bytes() == scales

    run(f"dynamic-quant x.npy -o q.{suffix}")
    run(dequantize)
    np.testing.assert_allclose(np.load("back.npy"), X, atol=np.abs(X).max() / 250)
    assert not list(Path().glob("*.noscale"))


def test_older_scales_in_a_safetensors_file_are_not_used(capsys):
    run("dynamic-quant x.npy -o m.safetensors")
    run("dequantize m.safetensors -o m.safetensors --tensor x --scale 1")
    run("quantize m.safetensors -o other.safetensors --tensor x --scale 2")
    assert main(["dequantize", "other.safetensors", "-o", "back.npy"]) == 2
    assert "'x_scale' is older than 'x'" in capsys.readouterr().err

    run("quantize m.safetensors -o m.safetensors --tensor x --scale m.safetensors:x_scale --axis 0")
    run("dequantize m.safetensors -o back.npy")


def test_scales_stay_valid_for_a_result_that_was_made_with_them(capsys):
    np.save("q_scale.npy", F32([1, 2, 4, 8]))
    os.utime("q_scale.npy", (0, 0))
    run("quantize x.npy --scale q_scale.npy --axis 0 -o q.npy")
    run("cast q.npy --dtype int32 -o q.npy")
    run("dequantize q.npy -o back.npy")
    np.testing.assert_allclose(np.load("back.npy"), X, atol=4)
    assert "warning: q_scale.npy is older than q.npy" in capsys.readouterr().err


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_npz_files(save, capsys):
    big = np.asfortranarray(np.tile(X, (300, 100)).astype(">f4"))
    save("one.npz", big)
    run("floor one.npz -o y.npy")
    assert_same_bits(np.load("y.npy"), np.floor(big).astype(F32))

    save("m.npz", x=X, 窄=X.astype("bfloat16"), s=np.full(6, 2.0), label="text", notes={})
    run("ascend-quant m.npz --tensor x --scale m.npz:s -o y.npy")
    assert_same_bits(np.load("y.npy"), np.rint(X * 2).astype(np.int8))
    run("cast m.npz --tensor 窄 --input-dtype bfloat16 --dtype float -o y.npy")
    assert_same_bits(np.load("y.npy"), X.astype("bfloat16").astype(F32))
    run("compare m.npz x.npy --tensor x")
    assert main(["floor", "m.npz", "--tensor", "x", "-o", "y.safetensors"]) == 2
    assert "m.npz: '窄' holds void16" in capsys.readouterr().err

    save("m.npz", x=X, mask=X > 0)
    run("floor m.npz --tensor x -o y.safetensors")
    result = safetensors.numpy.load_file("y.safetensors")
    assert_same_bits(result["x"], np.floor(X))
    assert_same_bits(result["mask"], (X > 0).astype(np.uint8))
    assert main(["compare", "y.safetensors", "m.npz"]) == 1
    assert "mask: all 24 elements match" in capsys.readouterr().out


@pytest.mark.parametrize(
    "line", ["floor", "gelu-quant", "quantize --scale 1", "clamp --lo 0", "dynamic-quant --explain"]
)
def test_a_float64_file_gets_the_command_that_converts_it(line, capsys):
    np.save("wide.npy", X.astype(float))
    assert main([*line.split(), "wide.npy", "-o", "y.npy"]) == 2
    run(re.search("`asctwin (cast .*) OUT`", capsys.readouterr().err)[1] + " narrow.npy")
    run(f"{line} narrow.npy -o y.npy")


def test_c_names_of_dtypes_mean_what_they_do_in_c():
    X.tofile("x.bin")
    np.ones(6, F32).tofile("s.bin")
    run("quantize x.bin --input-dtype float --shape 4,6 --scale s.bin:float --dtype int -o y.npy")
    assert_same_bits(np.load("y.npy"), np.rint(X).astype(np.int32))
    run("cast x.npy --dtype int8_t -o y.npy")
    assert np.load("y.npy").dtype == np.int8
