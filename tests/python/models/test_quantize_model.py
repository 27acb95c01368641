"""`asctwin quantize-model` on small folders. test_loading.py gives its results to transformers."""

import errno
import json
import os
import re
import tracemalloc
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
import safetensors.numpy

from asctwin.cli import main
from asctwin.models.families import FAMILIES

Q, K, DOWN = (
    f"model.layers.0.{name}.weight"
    for name in ("self_attn.q_proj", "self_attn.k_proj", "mlp.down_proj")
)
EMBEDDING, NORM, HEAD = "model.embed_tokens.weight", "model.norm.weight", "lm_head.weight"
SHAPES = {
    Q: (48, 64),
    K: (16, 64),
    DOWN: (64, 96),
    EMBEDDING: (50, 64),
    NORM: (64,),
    HEAD: (50, 64),
}
TAGS = {"F32": "f4", "BF16": "bfloat16", "I8": "i1", "U8": "u1", "F8_E4M3": "float8_e4m3fn"}
# The largest error of an element, as a share of the peak of those that share its scale.
STEPS = {"w8a8-int8": 0.501 / 127, "w8a8-fp8": 1 / 28, "mxfp8": 1 / 8, "mxfp4": 1 / 4}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make_model(shapes=SHAPES, shards=1, dtype="bfloat16", **config):
    """Each row and each column has a size of its own, so a wrong axis shows."""
    rng = np.random.default_rng(0)
    tensors = {}
    for name, shape in shapes.items():
        sizes = 2.0 ** (rng.integers(-4, 4, (*shape[:-1], 1)) + rng.integers(-4, 4, shape[-1]))
        tensors[name] = (rng.standard_normal(shape, "f4") * sizes).astype(dtype)
    save_model(tensors, shards, **config)
    return tensors


def save_model(tensors, shards=1, **config):
    Path("in").mkdir(exist_ok=True)
    Path("in/config.json").write_text(json.dumps({"model_type": "llama"} | config))
    Path("in/tokenizer.json").write_text("words")
    files = (
        [f"model-{k}.safetensors" for k in range(shards)] if shards > 1 else ["model.safetensors"]
    )
    homes = {name: files[k % shards] for k, name in enumerate(tensors)}
    for file in files:
        safetensors.numpy.save_file(
            {n: t for n, t in tensors.items() if homes[n] == file}, f"in/{file}"
        )
    if shards > 1:
        Path("in/model.safetensors.index.json").write_text(json.dumps({"weight_map": homes}))


def read_tensors(*paths):
    return {
        name: np.frombuffer(tensor["data"], TAGS[tensor["dtype"]]).reshape(tensor["shape"])
        for path in paths or Path("out").glob("*.safetensors")
        for name, tensor in safetensors.deserialize(Path(path).read_bytes())
    }


def convert(options="", scheme="w8a8-int8"):
    return main(["quantize-model", "in", "-o", "out", "--scheme", scheme, *options.split()])


def quantization_config():
    return json.loads(Path("out/config.json").read_text())["quantization_config"]


def quantized_names():
    return {name.removesuffix("_scale") for name in read_tensors() if name.endswith("_scale")}


def restored(tensors, name, scheme, axis):
    """As a loader would, with NumPy alone."""
    codes, scales = tensors.get(name + "_packed", tensors.get(name)), tensors[name + "_scale"]
    if scheme == "mxfp4":
        codes = np.stack([codes & 15, codes >> 4], -1).reshape(len(codes), -1)
        codes = codes.view(ml_dtypes.float4_e2m1fn)
    if scheme.startswith("mx"):
        scales = 2.0 ** (scales.take(np.arange(codes.shape[axis]) // 32, axis) - 127.0)
    return codes.astype("f8") * scales


def assert_close(tensors, name, weight, scheme, axis=1):
    weight, size = weight.astype("f8"), 32 if scheme.startswith("mx") else weight.shape[axis]
    peaks = np.maximum.reduceat(np.abs(weight), np.arange(0, weight.shape[axis], size), axis)
    bound = STEPS[scheme] * peaks.take(np.arange(weight.shape[axis]) // size, axis)
    assert (np.abs(restored(tensors, name, scheme, axis) - weight) <= bound).all()


@pytest.mark.parametrize("layout", ["compressed-tensors", "modelslim"])
@pytest.mark.parametrize("scheme", STEPS)
def test_linear_layers_are_quantized_and_the_rest_is_copied(scheme, layout, capsys):
    before = make_model(shards=3)
    Path("in/pytorch_model.bin").write_text("the same weights")
    Path("in/1_Pooling").mkdir()
    Path("in/1_Pooling/config.json").write_text("{}")
    assert convert(f"--layout {layout}", scheme) == 0
    after = read_tensors()
    assert quantized_names() == {Q, K, DOWN}
    for name in (Q, K, DOWN):
        assert_close(after, name, before[name], scheme)
    for name in (EMBEDDING, NORM, HEAD):
        assert after[name].tobytes() == before[name].tobytes()

    index = json.loads(Path("out/model.safetensors.index.json").read_text())
    assert index["metadata"]["total_size"] == sum(tensor.nbytes for tensor in after.values())
    assert index["weight_map"] == {
        name: path.name for path in Path("out").glob("*.safetensors") for name in read_tensors(path)
    }
    assert Path("out/tokenizer.json").read_text() == "words"
    assert Path("out/1_Pooling/config.json").exists()
    assert not Path("out/pytorch_model.bin").exists()

    errors = {
        name: np.linalg.norm(
            restored(after, name, scheme, 1) - (weight := before[name].astype("f8"))
        )
        / np.linalg.norm(weight)
        for name in (Q, K, DOWN)
    }
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith("Quantized 3 of 6 tensors: 33.4 kB became")
    assert [line.split()[:2] for line in lines[-3:]] == [
        [name, f"{100 * errors[name]:.3g}%"] for name in sorted(errors, key=errors.get)[::-1]
    ]


@pytest.mark.parametrize("scheme", STEPS)
def test_conv1d_layers_take_the_other_axis_and_dequantize_undoes_it(scheme):
    name = "h.0.attn.c_proj.weight"
    shapes = {name: (64, 64), "h.0.attn.bias": (1, 1, 8, 8), "wte.weight": (9, 64)}
    before = make_model(shapes, dtype="f4", model_type="gpt2")
    assert convert(scheme=scheme) == 0
    assert_close(read_tensors(), name, before[name], scheme, axis=0)
    assert main(["dequantize", "out/model.safetensors", "-o", "back.safetensors"]) == 0
    back = read_tensors("back.safetensors")
    assert back.keys() == before.keys()
    np.testing.assert_array_equal(
        back[name], restored(read_tensors(), name, scheme, 0).astype("f4")
    )


def test_modelslims_description_names_every_tensor_and_the_tied_head():
    make_model({Q: (4, 70), NORM: (4,)})
    assert convert("--layout modelslim", "mxfp4") == 0
    assert json.loads(Path("out/quant_model_description.json").read_text()) == {
        "model_quant_type": "W4A4_MXFP4",
        "group_size": 32,
        Q: "W4A4_MXFP4",
        Q + "_scale": "W4A4_MXFP4",
        NORM: "FLOAT",
        HEAD: "FLOAT",
    }
    assert {n: (t.dtype, t.shape) for n, t in read_tensors().items() if n != NORM} == {
        Q: (np.uint8, (4, 35)),
        Q + "_scale": (np.uint8, (4, 3)),
    }
    assert "quantization_config" not in Path("out/config.json").read_text()


@pytest.mark.parametrize(
    ("options", "config", "want"),
    [
        ("--exclude *.mlp.* --exclude lm_head --exclude norm", {}, {Q, K}),
        ("--include lm_head --exclude q_proj", {}, {K, DOWN, HEAD}),
        ("--include *", {}, {Q, K, DOWN, HEAD, EMBEDDING}),
        ("--include [qk]_proj", {"model_type": "novel"}, {Q, K}),
    ],
)
def test_include_and_exclude(options, config, want):
    make_model(**config)
    assert convert(options) == 0
    assert quantized_names() == want
    ignored = {name + ".weight" for name in quantization_config()["ignore"]}
    assert ignored & SHAPES.keys() == {Q, K, DOWN, HEAD} - want


def test_what_cannot_be_quantized_is_left_and_named(capsys):
    odd, stacked = "model.layers.0.mixer.weight", "model.layers.0.mlp.experts.gate_up_proj"
    make_model({Q: (8, 64), K: (8, 40), odd: (32, 32), stacked: (2, 32, 32)})
    assert convert(scheme="mxfp8") == 0
    assert quantized_names() == {Q}
    text = capsys.readouterr().out
    assert f"Left (inputs not a multiple of 32): {K}\n" in text
    assert f"Left (unknown layout): {odd}, {stacked}\n" in text
    assert {K.removesuffix(".weight"), "lm_head"} <= set(quantization_config()["ignore"])


def test_a_row_of_zeros_gets_a_scale_that_a_loader_can_divide_by():
    save_model({Q: np.float32([[0, 0], [254, 2]])})
    assert convert() == 0
    assert read_tensors()[Q + "_scale"].tolist() == [[1], [2]]


def write(path, text):
    return lambda: Path(path).write_text(text)


INDEX = "in/model.safetensors.index.json"
ONES = np.ones((4, 32), "f4")


@pytest.mark.parametrize(
    ("damage", "options", "message"),
    [
        (write("in/config.json", '{"model_type": "novel"}'), "", "model_type 'novel' is unknown"),
        (write("in/config.json", "{"), "", "config.json is not valid JSON"),
        (write("in/config.json", '{"quantization_config": {"bits": 4}}'), "", "already quantized"),
        (write("in/quant_model_description.json", "{}"), "", "already quantized"),
        (lambda: save_model({Q: ONES.astype("i1")}), "", "is int8; expected float32"),
        (lambda: save_model({Q: ONES, Q + "_scale": ONES[0]}), "", "already quantized"),
        (lambda: save_model({K: ONES, Q: ONES * np.inf}), "", f"{Q}: it holds NaN or infinity"),
        (lambda: save_model({NORM: ONES[0]}), "", "nothing to quantize"),
        (lambda: make_model(tie_word_embeddings=True), "--include lm_head", "is tied"),
        (lambda: make_model({Q: (4, 4), EMBEDDING: (4, 4)}), "--include *", "is tied"),
        (lambda: Path("in/config.json").unlink(), "", "has no config.json"),
        (
            lambda: Path("in/model-1.safetensors").unlink(),
            "",
            "'model-1.safetensors', which is not",
        ),
        (lambda: os.truncate("in/model-1.safetensors", 999), "", "is truncated"),
        (lambda: Path(INDEX).unlink(), "", "has neither model.safetensors nor"),
        (write(INDEX, '{"weight_map": {"w": "../in/model-0.safetensors"}}'), "", "not a file in"),
        (write(INDEX, '{"weight_map": {"w": "model-0.safetensors"}}'), "", "which lacks it"),
        (write(INDEX, "{}"), "", "needs a weight_map"),
        (lambda: None, "--exclude typo", "--exclude 'typo' matches none of"),
        (lambda: None, "--include norm", "--include 'norm' matches none of"),
        (lambda: None, "--layout modelslim --exclude k_proj", "both or neither"),
        (lambda: None, "--scale-rule ceil", "does not take --scale-rule"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_nothing(damage, options, message, capsys):
    make_model(shards=2)
    damage()
    assert convert(options) == 2
    assert message in capsys.readouterr().err
    assert list(Path().iterdir()) == [Path("in")]


def test_out_must_be_new_or_empty(capsys):
    make_model()
    Path("out").mkdir()
    assert convert() == 0
    first = Path("out/model.safetensors").read_bytes()
    assert convert(scheme="mxfp4") == 2
    assert "out exists" in capsys.readouterr().err
    assert Path("out/model.safetensors").read_bytes() == first


@pytest.mark.parametrize(
    ("error", "status"), [(OSError(errno.ENOSPC, "No space"), 2), (KeyboardInterrupt(), 130)]
)
def test_a_failure_half_way_leaves_nothing(error, status, monkeypatch):
    make_model(shards=2)

    def fail(*_):
        raise error

    monkeypatch.setattr(os, "pwrite", fail)
    assert convert() == status
    assert list(Path().iterdir()) == [Path("in")]


def test_a_large_tensor_goes_through_in_pieces():
    before = make_model({Q: (3001, 1024), EMBEDDING: (2100, 1024)}, dtype="f4")
    tracemalloc.start()
    assert convert("--threads 2", "mxfp4") == 0
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < before[Q].nbytes / 2
    after = read_tensors()
    assert_close(after, Q, before[Q], "mxfp4")
    assert after[EMBEDDING].tobytes() == before[EMBEDDING].tobytes()


def test_it_loads_neither_torch_nor_ml_dtypes_and_shows_progress(command):
    """To load ml_dtypes takes as long as to convert 2 GB."""
    make_model()
    result = command(
        "quantize-model", "in", "-o", "out", "--scheme", "mxfp8", PYTHONPROFILEIMPORTTIME="1"
    )
    assert result.returncode == 0
    assert "asctwin.models.shard" in result.stderr
    assert "ml_dtypes" not in result.stderr and "torch" not in result.stderr
    assert "mxfp8: 100%" in result.stderr


def test_the_page_lists_the_known_model_types():
    page = (Path(__file__).parents[3] / "docs/models.md").read_text()
    rows = re.search(r"^\| Kind \|.*\n.*\n((?:\|.*\n)+)", page, re.M)[1].splitlines()
    assert {name for row in rows for name in row.split("|")[2].strip().split(", ")} == set(FAMILIES)
