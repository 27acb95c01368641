"""Which operators a run takes. Nothing is built."""

import subprocess
from pathlib import Path

import pytest

from asctwin.repository.changes import reached_by_changes
from asctwin.repository.discovery import find_targets, shard

FILES = {
    "common/inc/shared.h": '#include "inner.h"',
    "common/inc/inner.h": "",
    "common/inc/rounding.h": "",
    "common/src/rounding.cpp": "",
    "common/op_host/helper.cpp": "",
    "common/op_kernel/helper.h": "",
    "math/abs/op_host/def.cpp": 'OP_ADD(Abs);\n#include "tiling.h"',
    "math/abs/op_host/tiling.h": "",
    "math/abs/op_kernel/abs.cpp": '#include "../inc/shared.h"',
    "math/abs/README.md": "",
    "math/neg/op_host/def.cpp": 'OP_ADD(Neg);\n#include "tiling.h"\n#include "rounding.h"',
    "math/neg/op_host/tiling.h": "",
    "math/neg/op_kernel/neg.cpp": "",
    "math/neg/tests/assets/golden.py": "from tools import references",
    "math/neg/tests/st/ttk_neg.csv": "",
    "nn/pack/op_host/def.cpp": "OP_ADD(One);\nOP_ADD(Two);",
    "nn/pack/op_host/CMakeLists.txt": "add(DEPENDENCIES neg)",
    "nn/pack/op_kernel/both.cpp": '#include "../../../math/abs/op_kernel/abs.cpp"',
    "nn/flat/host.cpp": "OP_ADD(Flat);",
    "nn/flat/kernel.cpp": "__global__ void flat();",
    ".hidden/x/op_host/def.cpp": "OP_ADD(X);",
    ".hidden/x/op_kernel/x.cpp": "",
    "tools/references.py": "",
    "scripts/kernel/binary_config/ascendc_config.json": "[]",
}
PACK = ["nn/pack:One", "nn/pack:Two"]
ALL = ["math/abs", "math/neg", "nn/flat", *PACK]
HERE = [Path()]


def git(*words):
    identity = ("-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false")
    subprocess.run(["git", *identity, *words], check=True, capture_output=True)


@pytest.fixture(autouse=True)
def checkout(write, tmp_path, monkeypatch):
    for name, text in FILES.items():
        write(name, text)
    monkeypatch.chdir(tmp_path)
    for words in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "first"]):
        git(*words)


def names(targets):
    return [target.name for target in targets]


def test_every_operator_is_found_once():
    assert names(find_targets([Path(), Path("math").absolute()])) == ALL
    assert names(find_targets(HERE, ["n?g", "nn/"])) == ["math/abs"]
    with pytest.raises(ValueError, match="tools is not an operator's folder, and has none"):
        find_targets([Path("tools")])


@pytest.mark.parametrize("count", [1, 2, 3, 7])
def test_shards_share_out_the_operators(count):
    shards = [names(shard(find_targets(HERE), number + 1, count)) for number in range(count)]
    assert sorted(name for part in shards for name in part) == ALL
    assert max(map(len, shards)) - min(map(len, shards)) <= 1


@pytest.mark.parametrize(
    ("changed", "reached"),
    [
        ("math/abs/README.md", []),
        ("math/abs/op_host/tiling.h", ["math/abs"]),
        ("math/abs/op_host/new file.h", ["math/abs"]),
        ("common/inc/inner.h", ["math/abs", *PACK]),
        ("common/src/rounding.cpp", ["math/neg", *PACK]),
        ("tools/references.py", ["math/neg"]),
        ("scripts/kernel/binary_config/ascendc_config.json", ALL),
    ],
)
def test_what_a_change_reaches(write, changed, reached):
    write(changed, "// edited")
    assert names(reached_by_changes(find_targets(HERE), HERE, "HEAD")) == reached


def test_only_the_branchs_own_changes_count(write):
    git("switch", "-c", "other")
    write("nn/flat/host.cpp", "OP_ADD(Flat); // edited")
    git("commit", "-am", "theirs")
    git("switch", "main")
    git("rm", "common/inc/rounding.h")
    git("commit", "-m", "ours")
    assert names(reached_by_changes(find_targets(HERE), HERE, "other")) == ["math/neg", *PACK]


def test_bad_usage_and_nothing_to_do(command):
    for words, cause in [
        (["--changed=nowhere"], "--changed: git diff: fatal:"),
        (["--changed=--output=x"], "--changed takes a revision"),
        (["--shard=3/2"], "needs I/N with I from 1 to N"),
        (["--update-baseline"], "goes with --baseline"),
        (["--baseline=math/neg/tests/st/ttk_neg.csv"], "ttk_neg.csv:1: this is not JSON"),
        (["--junit=math/neg/tests/st/ttk_neg.csv"], "would replace the input"),
    ]:
        result = command("test", ".", *words)
        assert result.returncode == 2 and cause in result.stderr
    result = command("test", ".", "--changed=HEAD")
    assert (result.returncode, result.stdout) == (0, "Operators: none\nCases: none\n")
