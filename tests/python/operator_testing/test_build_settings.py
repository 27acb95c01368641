import json

import pytest

from asctwin.arch import default_generation
from asctwin.operator_testing.build_settings import read_build_settings

NO_CLEAN = "--cce-no-dcache-flush"


@pytest.mark.parametrize(
    ("cmake", "options", "skips_clean"),
    [
        (f'add_kernel_sources(COMPUTE_UNITS ascend950 OPTIONS "{NO_CLEAN}")', {}, True),
        (f'add_kernel_sources(COMPUTE_UNITS ascend910b OPTIONS "{NO_CLEAN}")', {}, False),
        ("", {"ascend950": [NO_CLEAN]}, True),
        ("", {"mc62": [NO_CLEAN]}, False),
        ("", {"ascend950": ["-mllvm -cce-aicore-dcci-before-kernel-end=false"]}, True),
        ("", {"ascend950": ["-mllvm -cce-aicore-dcci-before-kernel-end=true"]}, False),
    ],
)
def test_the_final_clean_follows_this_chips_options(tmp_path, cmake, options, skips_clean):
    config = tmp_path / "config.json"
    config.write_text(json.dumps([{"name": "PadV3", "compile_options": options}]))
    settings = read_build_settings(cmake, config, "pad_v3", default_generation())
    assert (NO_CLEAN in settings.flags) == skips_clean
