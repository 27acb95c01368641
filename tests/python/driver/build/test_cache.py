"""A cached build is never stale, and nothing is built again without need."""

import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from asctwin.driver.arguments import parse_command
from asctwin.driver.build.cache import build_cached
from asctwin.driver.build.stages import Stages
from asctwin.driver.cache_folder import cache_folder

MAIN = "\nint main() { return VALUE; }\n"


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ASCTWIN_CACHE_DIR", str(tmp_path / "cache"))


def write(files):
    for name, text in files.items():
        if text is None:
            Path(name).unlink()
        else:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text + "\n")
    time.sleep(0.02)  # a file that is newer than that is not trusted


@pytest.fixture
def run(capsys):
    """The program's exit code, and the steps that its build took. Host code builds quickest."""

    def build_and_run(*words):
        program = build_cached(Stages(parse_command(["--host", "--verbose", *map(str, words)])))
        calls = capsys.readouterr().err.splitlines()
        steps = ["E" if " -E " in call else "c" if " -c " in call else "l" for call in calls]
        return subprocess.run(program).returncode, "".join(sorted(steps))

    return build_and_run


def value(number):
    return f"#undef VALUE\n#define VALUE {number}"


HAS = "#if {}\n#define VALUE 2\n#else\n#define VALUE 1\n#endif"
ONCE = "#pragma once\n"

# Each: the flags, the start of k.cc, the files that make it return 1, and a change that gives 2.
CHANGES = {
    "edited header": ("", '#include "a.h"', {"a.h": value(1)}, {"a.h": value(2)}),
    "earlier -I": ("-Ix -Iy", "#include <a.h>", {"y/a.h": value(1)}, {"x/a.h": value(2)}),
    "subfolder": ("-Ix -Iy", "#include <s/a.h>", {"y/s/a.h": value(1)}, {"x/s/a.h": value(2)}),
    "removed": (
        "-Ix -Iy",
        "#include <a.h>",
        {"x/a.h": value(1), "y/a.h": value(2)},
        {"x/a.h": None},
    ),
    "beside the includer": (
        "-Iinc -Ilib",
        '#include "sub/a.h"',
        {"inc/sub/a.h": '#include "b.h"', "lib/b.h": value(1)},
        {"inc/sub/b.h": value(2)},
    ),
    "an include that was skipped": (
        "-Ilib",
        '#include "b.h"\n#include "sub/a.h"',
        {"sub/a.h": '#include "b.h"', "lib/b.h": ONCE + value(1)},
        {"sub/b.h": value(2)},
    ),
    "parent folder": (
        "-Ix/y",
        '#include "s/t/a.h"',
        {"s/t/a.h": '#include "../b.h"', "x/y/other": "", "x/b.h": value(1)},
        {"s/b.h": value(2)},
    ),
    "a system header": (
        "-Ix",
        f"{value(1)}\n#include <stdint.h>",
        {},
        {"x/features.h": f"#include_next <features.h>\n{value(2)}"},
    ),
    "include_next": (
        "-Ix -Iy -Iz",
        "#include <a.h>",
        {"x/a.h": "#include_next <a.h>", "z/a.h": value(1)},
        {"y/a.h": value(2)},
    ),
    "has_include": ("", HAS.format('__has_include("a.h")'), {}, {"a.h": ""}),
    "has_include no more": ("", HAS.format('!__has_include ( "a.h" )'), {"a.h": ""}, {"a.h": None}),
    "idirafter": ("-idirafter x", HAS.format("__has_include(<s/a.h>)"), {}, {"x/s/a.h": ""}),
    "has_include of a macro": ('-DH="a.h"', HAS.format("__has_include(H)"), {}, {"a.h": ""}),
    "include of a macro": (
        "-Ix -Iy -DH=<a.h>",
        "#include H",
        {"y/a.h": value(1)},
        {"x/a.h": value(2)},
    ),
    "forced include": ("-Ix -include a.h", "", {"x/a.h": value(1)}, {"a.h": value(2)}),
    "imacros": ("-imacros a.h", "", {"a.h": '#include "b.h"', "b.h": value(1)}, {"b.h": value(2)}),
    "assembler's input": (
        "",
        'asm(".data; byte: .include \\"b.s\\"; .text"); extern char byte;\n#define VALUE byte',
        {"b.s": ".byte 1"},
        {"b.s": ".byte 2"},
    ),
    "linker script": (
        "-Wl,-T,add.ld -no-pie",
        "extern char at[];\n#define VALUE (long)at",
        {"add.ld": "at = 1; SECTIONS { .none : {} } INSERT AFTER .text;"},
        {"add.ld": "at = 2; SECTIONS { .none : {} } INSERT AFTER .text;"},
    ),
}


@pytest.mark.parametrize("compiler", ["g++", pytest.param("clang++", marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", CHANGES)
def test_a_change_is_seen(run, name, compiler):
    flags, start, files, change = CHANGES[name]
    words = ["k.cc", f"--compiler={compiler}", *flags.split()]
    write({"k.cc": start + MAIN, **files})
    assert run(*words)[0] == 1
    write(change)
    assert run(*words)[0] == 2


def test_only_what_changed_is_built_again(run):
    write({"k.cc": '#include "a.h"\n#include <stdio.h>' + MAIN, "a.h": value(3), "b.cc": "int b;"})
    assert run("k.cc", "b.cc") == (3, "EEccl")
    assert run("k.cc", "b.cc") == (3, "")
    write({"output.bin": "", "unused.h": ""})
    assert run("k.cc", "b.cc") == (3, "")
    write({"a.h": value(3) + "  // only a comment"})
    assert run("k.cc", "b.cc") == (3, "E")
    write({"a.h": value(4)})
    assert run("k.cc", "b.cc") == (4, "Ecl")
    assert run("k.cc", "b.cc", "-Iunused", "-DUNUSED") == (4, "EE")


def test_another_working_directory_compiles_nothing(run, tmp_path):
    write({"k.cc": '#include "a.h"' + MAIN, "a.h": value(3), "other/a.h": value(9)})
    assert run(tmp_path / "k.cc") == (3, "Ecl")
    os.chdir("other")
    assert run(tmp_path / "k.cc") == (3, "")
    assert run("../k.cc") == (3, "E")


def test_a_relative_folder_follows_the_working_directory(run, tmp_path):
    write({"k.cc": "#include <a.h>" + MAIN, "x/a.h": value(1), "other/x/a.h": value(2)})
    assert run(tmp_path / "k.cc", "-Ix")[0] == 1
    os.chdir("other")
    assert run(tmp_path / "k.cc", "-Ix")[0] == 2


def test_the_time_of_day_is_never_kept(run, monkeypatch):
    write({"k.cc": "#define VALUE __TIME__[7] - '0'" + MAIN})
    for second in (1, 2):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(second))
        assert run("k.cc", "--compiler=g++")[0] == second


def test_a_folder_from_the_environment_is_watched(run, monkeypatch, tmp_path):
    monkeypatch.setenv("CPATH", f"{tmp_path}/x:{tmp_path}/y")
    write({"k.cc": "#include <a.h>" + MAIN, "y/a.h": value(1)})
    assert run("k.cc")[0] == 1
    write({"x/a.h": value(2)})
    assert run("k.cc")[0] == 2


def test_a_change_of_the_compiler_behind_a_wrapper_is_seen(run, tmp_path):
    write({"k.cc": HAS.format("__clang__") + MAIN, "cxx": f'#!/bin/sh\nexec {tmp_path}/real "$@"'})
    Path("cxx").chmod(0o755)
    for number, compiler in enumerate(["g++", "clang++"], start=1):
        Path("real").unlink(missing_ok=True)
        Path("real").symlink_to(shutil.which(compiler))
        assert run("k.cc", "--compiler=./cxx")[0] == number


def test_a_new_library_ahead_of_the_linked_one_is_seen(run):
    write({"k.cc": "extern int number;\n#define VALUE number" + MAIN, "x/other": "", "y/other": ""})
    for number, folder in enumerate("yx", start=1):
        write({"n.c": f"int number = {number};"})
        subprocess.run(f"cc -c n.c && ar rc {folder}/libn.a n.o", shell=True, check=True)
        assert run("k.cc", "-Lx", "-Ly", "-ln")[0] == number


@pytest.mark.parametrize(
    "files", ["objects/*/*.o", "programs/*/program", "notes/*/data", "*/*/.seal"]
)
@pytest.mark.parametrize("damage", [lambda data: data[:9], lambda data: data.replace(b"1", b"2")])
def test_a_damaged_entry_is_built_again(run, files, damage):
    write({"k.cc": value(5) + MAIN})
    run("k.cc")
    for path in cache_folder().glob(files):
        path.write_bytes(damage(path.read_bytes()))
    status, steps = run("k.cc")
    assert (status, steps != "") == (5, True)
    assert run("k.cc") == (5, "")
