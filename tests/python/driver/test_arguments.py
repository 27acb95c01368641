from pathlib import Path

import pytest

from asctwin.driver.arguments import Goal, Source, parse_command
from asctwin.driver.toolchain import simd_target_for


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("k.asc", "host.c", "k.h", "old.o"):
        Path(name).touch()


def test_each_flag_reaches_its_stage():
    words = "-DA=1 -I inc -O3 -std=c++17 -MD -MF k.d k.asc -lm -L lib old.o host.c -oout"
    command = parse_command(words.split())
    assert command.preprocessor_flags == ["-D", "A=1", "-I", "inc"]
    assert command.common_flags == ["-O3"]
    assert command.dependency_flags == ["-MD", "-MF", "k.d"]
    kernel, host = Source(Path("k.asc")), Source(Path("host.c"), is_c=True)
    assert command.link_items == [kernel, "-lm", "-Llib", "old.o", host]
    assert (command.goal, command.output) == (Goal.PROGRAM, Path("out"))


def test_flags_for_the_vendors_two_compilers():
    flags = "-Xhost-start -fstack-protector -Xhost-end -mllvm -cce-aicore-jump-expand=true -s"
    assert parse_command(flags.split()).common_flags == ["-fstack-protector"]
    assert parse_command(["--fast", "-s", "-mllvm", "-x"]).common_flags == ["-s", "-mllvm", "-x"]
    unclean = parse_command(["-mllvm", "-cce-aicore-dcci-before-kernel-end=false"])
    assert unclean.preprocessor_flags == parse_command(["--cce-no-dcache-flush"]).preprocessor_flags


def test_the_vendors_flags_do_not_reach_the_compiler(capsys):
    flags = "--npu-arch=dav-3510 --enable-simt --cce-auto-sync=off --cce-res-usage -lascendcl -dc"
    command = parse_command([*flags.split(), "-x", "asc", "k.h"])
    assert (command.goal, command.simt, command.auto_sync) == (Goal.OBJECT, True, False)
    assert (command.common_flags, command.link_items) == ([], [Source(Path("k.h"))])
    assert capsys.readouterr().err == ""


def test_a_chip_that_is_not_modelled_gets_a_warning(capsys):
    assert parse_command(["--npu-soc=Ascend310P3"]).card is None
    warning = "warning: Ascend310P3 is not modelled, so the run proves nothing for it"
    assert warning in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "npu_arch", "cores"),
    [
        ("--npu-arch=dav-2201", 2201, 48),
        ("--cce-aicore-arch=dav-c220-vec", 2201, 48),
        ("--npu-soc=ascend910b4 --npu-arch=dav-2201", 2201, 40),
        ("--npu-soc=Ascend910_9372", 2201, 40),
        ("--npu-soc=Ascend910B4 --npu-arch=dav-3510", 3510, 64),
        ("--npu-soc=Ascend950PR_9599", 3510, 64),
    ],
)
def test_each_spelling_chooses_its_card(flags, npu_arch, cores):
    card = parse_command(flags.split()).card
    assert (card.generation.npu_arch, card.part.vector_cores) == (npu_arch, cores)


def test_a_response_file_is_read():
    Path("flags").write_text('-I"a b"\n--fast')
    command = parse_command(["@flags"])
    assert (command.preprocessor_flags, command.checked) == (["-I", "a b"], False)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("missing.asc", "no such file: missing.asc"),
        (".", "is a folder"),
        ("k.h", "is a header"),
        ("k.asc -I", "-I needs a value"),
        ("--cce-auto-sync=maybe", "on or off, not 'maybe'"),
        ("--simd sse2", "not 'sse2'"),
        ("-ffast-math", "would change the kernel's results"),
        ("-x fortran k.asc", "not 'fortran'"),
    ],
)
def test_bad_arguments_are_named(words, message):
    with pytest.raises((ValueError, OSError), match=message):
        parse_command(words.split())


HASWELL = {"avx2", "bmi1", "bmi2", "fma", "f16c", "aes", "pclmulqdq"}


@pytest.mark.parametrize(
    ("machine", "features", "target"),
    [
        ("x86_64", HASWELL | {"avx512f", "avx512vl", "avx512dq", "avx512bw"}, "avx512"),
        ("x86_64", HASWELL | {"avx512f"}, "avx2"),
        ("x86_64", HASWELL - {"aes"}, "ssse3"),
        ("aarch64", {"asimd", "aes"}, "neon"),
    ],
)
def test_a_simd_target_needs_all_of_its_extensions(machine, features, target):
    assert simd_target_for(machine, features) == target
