"""What version 0.1.0 offered keeps working. That version made everything in released/."""

import json
import subprocess
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from released import listing

from asctwin.cli import main

RELEASED = Path(__file__).with_name("released")
INTERFACE = json.loads((RELEASED / "interface.json").read_text())
X = np.load(RELEASED / "files/x.npy")
PREFIX = listing.prefix()


def accepts_the_same_calls(old, new):
    def positional(parameters):
        return [name for name, kind, _ in parameters if kind.startswith("POSITIONAL")]

    old_names = [name for name, _, _ in old]
    now = {name: (kind, default) for name, kind, default in new}
    return (
        positional(new)[: len(positional(old))] == positional(old)
        and all(
            name in now
            and now[name][0] in (kind, "POSITIONAL_OR_KEYWORD")
            and default in (None, now[name][1])
            for name, kind, default in old
        )
        and all(
            name in old_names or default is not None or kind.startswith("VAR")
            for name, kind, default in new
        )
    )


@pytest.mark.parametrize(
    ("changed", "is_compatible"),
    [
        (lambda x, y=1, *, z=2, more=3: None, True),
        (lambda x=0, y=1, z=2: None, True),
        (lambda x, y=1: None, False),
        (lambda x, y=5, *, z=2: None, False),
        (lambda x, *, y=1, z=2: None, False),
        (lambda x, more=3, y=1, *, z=2: None, False),
        (lambda x, y=1, *, z=2, more: None, False),
    ],
)
def test_only_additions_count_as_compatible(changed, is_compatible):
    old = listing.parameters(lambda x, y=1, *, z=2: None)
    assert accepts_the_same_calls(old, listing.parameters(changed)) == is_compatible


def test_python_signatures():
    now = listing.signatures()
    broken = {
        name: (old, now.get(name))
        for name, old in INTERFACE["signatures"].items()
        if name not in now or not accepts_the_same_calls(old, now[name])
    }
    assert not broken


def test_commands_and_flags():
    commands = listing.commands()
    for command, old in INTERFACE["commands"].items():
        now = commands[command]
        assert set(old["flags"]) <= set(now["flags"]), command
        for flag, (_, default, choices) in old["arguments"].items():
            _, default_now, choices_now = now["arguments"][flag]
            assert default_now == default, (command, flag)
            assert not choices_now or (choices and {*choices} <= {*choices_now}), (command, flag)
        for flag, (is_required, _, _) in now["arguments"].items():
            assert not is_required or old["arguments"].get(flag, [False])[0], (command, flag)


def test_every_header_and_all_that_it_includes_is_installed(command, tmp_path):
    headers = [PREFIX / "include" / header for header in INTERFACE["headers"]]
    lines = [
        f'#include "{path}"\n' for path in headers if not path.read_text().startswith("#error")
    ]
    (tmp_path / "all.cc").write_text("".join(lines))
    result = command("cc", "-M", "all.cc")
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("compiler", "source", "output"),
    [
        (["cc"], "floor.c", "1 -2\n"),
        (["c++", "-std=c++20", "-g1"], "library.cc", "0 32 127 0 0.252\n1 trap stop 18\n"),
    ],
)
def test_programs_written_from_the_docs(compiler, source, output, tmp_path):
    paths = [f"-I{PREFIX}/include", f"-I{PREFIX}/include/ascendc", f"-L{PREFIX}/lib"]
    link = [f"-Wl,-rpath,{PREFIX}/lib", "-lasctwin", "-o", tmp_path / "program"]
    subprocess.run([*compiler, RELEASED / source, *paths, *link], check=True)
    assert subprocess.check_output(tmp_path / "program", text=True) == output


def read(command, name, tmp_path, *options):
    path, dtype = RELEASED / "files" / name, name.partition(".")[0]
    if path.suffix != ".safetensors":
        options += ("--input-dtype", dtype, "--shape", "2,8")
    assert main([command, str(path), "-o", str(tmp_path / "out.npy"), *options]) == 0
    return np.load(tmp_path / "out.npy")


@pytest.mark.parametrize("suffix", ["npy", "bin", "safetensors"])
@pytest.mark.parametrize(
    ("dtype", "rtol", "atol"),
    [
        ("int8", 0, 40 / 254),
        ("float8_e4m3fn", 1 / 16, 0),
        ("float8_e5m2", 1 / 8, 0),
        ("hifloat8", 1 / 4, 0),
    ],
)
def test_quantized_files_find_their_scales(dtype, rtol, atol, suffix, tmp_path):
    restored = read("dequantize", f"{dtype}.{suffix}", tmp_path)
    np.testing.assert_allclose(restored, X, rtol, atol)


@pytest.mark.parametrize(
    "path",
    [*RELEASED.glob("files/bfloat16.*"), *RELEASED.glob("files/*4.*"), *RELEASED.glob("*/*e2m1*")],
    ids=lambda path: path.name,
)
def test_narrow_files_hold_their_values(path, tmp_path):
    values = read("cast", path.name, tmp_path, "--dtype", "float32")
    if path.stem == "int4":
        np.testing.assert_array_equal(values, np.clip(np.rint(X), -8, 7))
    else:
        np.testing.assert_array_equal(values, X.astype(getattr(ml_dtypes, path.stem)).astype("f4"))


def assert_only_gained_fields(old, new, where):
    assert type(new) is type(old), where
    if isinstance(old, dict):
        for key in old:
            assert_only_gained_fields(old[key], new[key], f"{where}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), where
        for index, item in enumerate(old):
            assert_only_gained_fields(item, new[index], f"{where}[{index}]")
    elif where.endswith(".file"):
        assert Path(new).name == old, where
    elif not where.endswith((".message", ".function")):  # wording may improve
        assert new == old, where


def test_json_report(command, tmp_path):
    assert command("run", RELEASED / "overrun.asc", "--report", "now.json").returncode == 1
    old = json.loads((RELEASED / "files/overrun.json").read_text())
    assert_only_gained_fields(old, json.loads((tmp_path / "now.json").read_text()), "report")
