"""Choosing a card reaches the kernel, its host code and its operator folder alike."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import asctwin
from asctwin.operator_testing.choice import choose_card

EXAMPLE = Path(__file__).parents[2] / "examples/scaled_add"
CHOICE = r"""
#include <cstdio>
#include "acl/acl.h"
#include "kernel_operator.h"
#include "tiling/platform/platform_ascendc.h"
__global__ __vector__ void figures(__gm__ int32_t* out) {
  out[0] = __NPU_ARCH__;
  out[1] = __CCE_AICORE__;
#if defined(__DAV_C220_VEC__) && !defined(__DAV_C310__)
  out[2] = AscendC::TOTAL_UB_SIZE;
#endif
}
int main() {
  const auto* platform = platform_ascendc::PlatformAscendCManager::GetInstance();
  uint64_t ub = 0;
  platform->GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub);
  std::printf("%s %u %u %lu %d", aclrtGetSocName(), platform->GetCoreNumAiv(),
              platform->GetCoreNumAic(), ub,
              platform->GetSocVersion() == platform_ascendc::SocVersion::ASCEND910B);
}
"""


@pytest.mark.slow
def test_the_host_and_the_kernel_learn_of_the_card(command, tmp_path):
    (tmp_path / "figures.asc").write_text(CHOICE)
    result = command("run", "figures.asc", "--npu-soc=Ascend910_9372")
    assert result.stdout == f"Ascend910_9372 40 20 {192 * 1024 - 256} 1"
    figures = np.zeros(3, np.int32)
    asctwin.compile(tmp_path / "figures.asc", soc="Ascend910_9372")(figures)
    assert figures.tolist() == [2201, 220, 192 * 1024]


def test_a_name_that_is_no_chips_is_refused():
    with pytest.raises(ValueError, match=r"takes a chip such as .* not 'fast'"):
        asctwin.Operator(EXAMPLE, soc="fast")


@pytest.mark.parametrize(
    ("declared", "asked", "chosen", "warning"),
    [
        ("ascend910b ascend950", None, "Ascend950", ""),
        ("ascend310p ascend910b", None, "Ascend910B1", ""),
        ("ascend910_93", None, "Ascend910_9391", ""),
        ("ascend310p", None, "Ascend950", "ascend310p is not modelled"),
        ("ascend950", "910B4", "Ascend910B4", "declares ascend950, but not the Ascend 910B"),
    ],
)
def test_an_operator_runs_on_a_chip_that_it_declares(tmp_path, declared, asked, chosen, warning):
    (tmp_path / "op_host").mkdir()
    lines = [f'AICore().AddConfig("{name}");' for name in declared.split()]
    (tmp_path / "op_host/def.cpp").write_text("\n".join([*lines, '// AddConfig("ascend950")']))
    choice = choose_card(tmp_path, asked)
    assert choice.card.part.soc == chosen
    assert warning in choice.warning if warning else choice.warning is None


def test_an_operator_for_the_910b_alone_is_tiled_for_it(tmp_path):
    definition = shutil.copytree(EXAMPLE, tmp_path / "scaled_add") / "op_host/scaled_add_def.cpp"
    definition.write_text(definition.read_text().replace("ascend950", "ascend910b"))
    tiling = asctwin.Operator(tmp_path / "scaled_add").tiling(np.zeros(10**6, np.float32))
    assert tiling.blocks == 48
