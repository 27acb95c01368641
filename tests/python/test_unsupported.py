"""What asctwin or the device lacks is a compile error that names it, at the author's line."""

import pytest

SOURCE = """#include "kernel_operator.h"
using namespace AscendC;
void Lacking(LocalTensor<int8_t> x) {
"""
REFUSALS = {
    "Exp(x, x, 32);": "Exp does not take this element type",
    "NoSuchApi(x);": "NoSuchApi",
}


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_each_refusal_names_its_cause_and_line(command, tmp_path, compiler):
    (tmp_path / "k.asc").write_text(SOURCE + "\n".join(REFUSALS) + "}\n")
    result = command("cc", "-c", "k.asc", f"--compiler={compiler}")
    errors = [line for line in result.stderr.splitlines() if "error:" in line]
    assert result.returncode == 1
    for line, message in enumerate(REFUSALS.values(), SOURCE.count("\n") + 1):
        assert f"k.asc:{line}:" in result.stderr
        assert any(message in error for error in errors), message
    assert not (tmp_path / "k.o").exists()
