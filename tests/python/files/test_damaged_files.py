"""Whatever a file holds, a command reads it as NumPy does or refuses it in one line."""

import io
import json
import random
import resource
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from asctwin import cli

X = np.arange(24, dtype=np.float32).reshape(4, 6)
TOKENS = [
    *b"( ) [ ] { } , : ' \" \\ - 0 1 -1 1e9 1.5 True None null 'O' '|V0' '<U1' '(2,)f4' 3L".split(),
    *(b"9" * 30, b"(" * 300, b"[" * 3000, b"-" * 3000, b"\n", b"\0", b"\xff", b'"F4"', b"[]"),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    parser = cli._make_parser()
    monkeypatch.setattr(cli, "_make_parser", lambda: parser)  # it takes most of a run's time


def mutated(data, generator):
    data = bytearray(data)
    for _ in range(generator.choice([1, 1, 2, 4])):
        start = generator.randrange(len(data) + 1)
        end = start + generator.choice([0, 1, 1, 2, 8])
        noise = generator.randbytes(end - start)
        data[start:end] = generator.choice([generator.choice(TOKENS), noise, noise, b""])
    return bytes(data)


def npy_with(header):
    return b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header + X.tobytes()


def safetensors_with(header):
    return len(header).to_bytes(8, "little") + header + X.tobytes()


def damaged_npy(generator):
    header = b"{'descr': '<f4', 'fortran_order': False, 'shape': (4, 6), }\n"
    return npy_with(mutated(header, generator))


def damaged_npz(generator):
    file = io.BytesIO()
    generator.choice([np.savez, np.savez_compressed])(file, x=X)
    return mutated(file.getvalue(), generator)


def damaged_safetensors(generator):
    header = {"x": {"dtype": "F32", "shape": [4, 6], "data_offsets": [0, 96]}}
    return safetensors_with(mutated(json.dumps(header).encode(), generator))


def damaged_format_note(generator):
    note = b'{"format": "int4", "shape": [4, 6], "nibble_order": "low_first"}'
    metadata = {"asctwin.format.x": mutated(note, generator).decode("latin-1")}
    return safetensors.numpy.save({"x": np.zeros((4, 3), np.uint8)}, metadata)


def only(arrays):
    (array,) = arrays.values()
    return array


@pytest.mark.parametrize(
    ("name", "damage", "peer"),
    [
        ("in.npy", damaged_npy, np.load),
        ("in.npz", damaged_npz, lambda name: only(np.load(io.BytesIO(Path(name).read_bytes())))),
        ("in.safetensors", damaged_safetensors, lambda n: only(safetensors.numpy.load_file(n))),
        ("in.safetensors", damaged_format_note, lambda _: np.zeros((4, 6))),
    ],
)
def test_random_damage(name, damage, peer, capsys):
    generator, statuses = random.Random(7), set()
    for _ in range(300):
        Path(name).write_bytes(data := damage(generator))
        status = cli.main(["cast", name, "-o", "out.npy", "--dtype", "float64"])
        lines = capsys.readouterr().err.splitlines()
        statuses.add(status)
        if status != 0:
            assert len(lines) == 1 and name in lines[0] and len(lines[0]) < 400, (data, lines)
        elif name != "in.npz" or data.startswith(b"PK\3\4"):  # np.load wants nothing before it
            with warnings.catch_warnings(action="ignore"):
                np.testing.assert_array_equal(np.load("out.npy"), peer(name), repr(data))
    assert statuses == {0, 2}


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ("(0, 2**70)", "not a .npy file"),
        (f"(0, {2**70})", "limit of 2^48"),
        ("(True,)", "its shape is (True,)"),
        ("(-4, -6)", "its shape is (-4, -6)"),
        (f"({'1,' * 33})", "33 axes; the limit is 32"),
        ("(" * 201 + "1," + ")" * 201, "not a .npy file"),
        ("(1,)" + " " * 10000, "not a .npy file"),
    ],
    ids=range(7),
)
def test_limits(shape, message, capsys):
    header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}}}"
    Path("in.npy").write_bytes(npy_with(header.encode()))
    assert cli.main(["compare", "in.npy", "in.npy"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


@pytest.mark.parametrize("name", ["in.npy", "in.safetensors", "in.bin"])
def test_running_out_of_memory_is_one_line(name):
    size = 1 << 34
    heads = {
        "in.npy": npy_with(b"{'descr':'<f4','fortran_order':False,'shape':(%d,)}" % (size // 4)),
        "in.safetensors": safetensors_with(
            b'{"x":{"dtype":"F32","shape":[%d],"data_offsets":[0,%d]}}' % (size // 4, size)
        ),
        "in.bin": X.tobytes(),
    }
    with Path(name).open("wb") as file:
        file.truncate(file.write(heads[name]) - X.nbytes + size)  # sparse
    result = subprocess.run(
        [sys.executable, "-m", "asctwin", "floor", name, "-o", "out.npy", "--source", "float"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (size // 2, size // 2)),
        capture_output=True,
        text=True,
    )
    (line,) = result.stderr.splitlines()
    assert (result.returncode, "memory" in line) == (2, True)
    assert [path.name for path in Path().iterdir()] == [name]


@pytest.mark.parametrize(
    "line",
    [
        "floor x.bin --input-dtype float32 --shape=-1,6",
        "floor x.bin --input-dtype=float32",
        "cast x.npy --dtype=(2,)f4",
        "quantize x.npy --scale=1,2,4,8 --axis 0",
        "quantize x.npy --scale 1 --zero-point=[3]",
        "quantize x.npy --scale 1,2,4,8 --axis=0",
        "clamp x.npy --lo=x.bin:float32",
        "clamp x.npy --hi=1,2,3,4,5,6",
        "floor x.npy --engine device --cores=4",
    ],
)
def test_random_option_values(line):
    np.save("x.npy", X)
    X.tofile("x.bin")
    generator = random.Random(11)
    for _ in range(100):
        words = [
            f"{flag}={mutated(value.encode(), generator).decode('latin-1')}" if value else flag
            for flag, _, value in (word.partition("=") for word in line.split())
        ]
        try:
            status = cli.main([*words, "-o", "out.npy"])
        except SystemExit as refusal:  # from argparse
            status = refusal.code
        assert status in (0, 2), words
