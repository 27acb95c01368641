from pathlib import Path

import pytest

from asctwin.operator_testing.layout import FolderLayout

EXAMPLE = Path(__file__).parents[3] / "examples/scaled_add"


def test_auto_sync_comes_from_the_repository(fold_folder):
    assert not FolderLayout(fold_folder).auto_sync
    assert FolderLayout(EXAMPLE).auto_sync


@pytest.mark.parametrize(
    ("file", "text"), [("sum.cpp", "KERNEL void sum(GM_ADDR x) {}"), ("sum_apt.cpp", "ENTRY(sum)")]
)
def test_an_entry_may_come_from_a_macro(tmp_path, file, text):
    kernels = tmp_path / "sum/op_kernel"
    kernels.mkdir(parents=True)
    (kernels / "helpers.cpp").write_text("void Help() {}")
    (kernels / file).write_text(text)
    assert FolderLayout(kernels.parent).kernel_source.name == file
