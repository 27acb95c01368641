from dataclasses import replace
from pathlib import Path

import pytest

from asctwin.arch import default_generation
from asctwin.operator_testing.layout import FolderLayout

CHIP = default_generation()
EXAMPLE = Path(__file__).parents[3] / "examples/scaled_add"


def test_auto_sync_comes_from_the_repository(fold_folder):
    assert FolderLayout(fold_folder, CHIP).build_settings.flags == ["--cce-auto-sync=off"]
    assert FolderLayout(EXAMPLE, CHIP).build_settings.flags == ["--cce-auto-sync=on"]


@pytest.mark.parametrize(
    ("file", "text"), [("sum.cpp", "KERNEL void sum(GM_ADDR x) {}"), ("sum_apt.cpp", "ENTRY(sum)")]
)
def test_an_entry_may_come_from_a_macro(tmp_path, file, text):
    kernels = tmp_path / "sum/op_kernel"
    kernels.mkdir(parents=True)
    (kernels / "helpers.cpp").write_text("void Help() {}")
    (kernels / file).write_text(text)
    assert FolderLayout(kernels.parent, CHIP).kernel_source.name == file


def test_another_chips_source_is_built_if_a_shared_one_needs_its_class(tmp_path):
    sources = {
        "shared.cpp": "int Tile() { return other ? Wide().Run() : 0; }",
        "wide_arch22.cpp": "int Wide::Run() const\n{ return 2; }",
        "wide.h": "class Wide : public Base {};",
        "arch22/base.cpp": "int Base::Run() const { return 1; }",
        "arch22/unused.cpp": "int Unused::Run() { return Wide::Run(); }",
    }
    (tmp_path / "op_host/arch22").mkdir(parents=True)
    for name, text in sources.items():
        (tmp_path / "op_host" / name).write_text(text)
    chosen = FolderLayout(tmp_path, CHIP).tiling_sources()
    assert [path.stem for path in chosen] == ["base", "wide_arch22", "shared"]


def test_the_chips_description_chooses_the_files(tmp_path):
    hosts = ["arch35/a.cpp", "arch77/b.cpp", "c.cpp", "d_ascend777x.cpp", "e_ascend950.cpp"]
    for name in [
        *(f"op_host/{host}" for host in hosts),
        "op_kernel/k_apt.cpp",
        "op_kernel/k_x.cpp",
    ]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("__global__")
    imaginary = replace(CHIP, folders=["arch77"], configs=["ascend777x"], entry_suffix="_x")
    for chip, host_letters, kernel in [(CHIP, "cea", "k_apt"), (imaginary, "cdb", "k_x")]:
        layout = FolderLayout(tmp_path, chip)
        assert "".join(path.name[0] for path in layout.tiling_sources()) == host_letters
        assert layout.kernel_source.stem == kernel


def test_the_entries_shared_headers_are_searched_last(write, tmp_path):
    write("scripts/kernel/binary_config/ascendc_config.json", "[]")
    header = write("common/inc/op_api/helpers.h", "")
    write("image/resize/op_host/resize.cpp", "")
    layout = FolderLayout(tmp_path / "image/resize", default_generation())
    assert layout.host_include_dirs[-1] == header.parent
