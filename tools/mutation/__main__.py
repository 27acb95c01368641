"""Plants one bug at a time in our own kernels, and counts how many the checker reports.

    .venv/bin/python tools/mutation [PART OF A FILE NAME]

Only a finding of the right kind catches a mutant; a wrong result or a crash does not. A
survivor is missed unless docs/mutation.md has a row for it that says why it is harmless.
"""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from plant import Mutant, plant_mutants

CHECKOUT = Path(__file__).resolve().parents[2]
REQUIRED_SHARE = 0.95
FINDING = re.compile(r"(?:error:|note: related) (?!timeout|crash|trap)([a-z-]+): ")
WARNING = re.compile(r"warning: ([a-z-]+): ")

RUN = "-m asctwin run --cce-auto-sync=off --timeout=300 -O0"
GTEST = "-lgtest_main -lgtest -- --gtest_fail_fast"
# The files to mutate, and the arguments for Python that exercise them.
SUBJECTS = {
    "examples/add.asc examples/host.h": f"{RUN} examples/add.asc",
    "examples/quantize_registers.asc": f"{RUN} examples/quantize_registers.asc",
    "examples/row_totals.asc": f"{RUN} examples/row_totals.asc",
    "examples/matmul_gelu_quant.asc": f"{RUN} --npu-arch=dav-2201 examples/matmul_gelu_quant.asc",
    "examples/matmul_by_hand.asc": f"{RUN} examples/matmul_by_hand.asc",
    "examples/rms_norm.asc": f"{RUN} --npu-arch=dav-2201 examples/rms_norm.asc",
    "examples/cmake_project/relu.asc": (
        f"{RUN} examples/cmake_project/relu.asc examples/cmake_project/relu_test.cpp {GTEST}"
    ),
    "examples/scaled_add/op_kernel/*.cpp": "-m asctwin test examples/scaled_add",
    "examples/simt/*.asc": "examples/simt/check.py 33 1024",
    # The kernels in ops/blocks are linked, and get no mutants.
    "src/ops/[!b]*/kernel*.cc src/ops/[!b]*/kernel*.h": (
        f"{RUN} -O1 -Isrc -Itests src/ops/offload/module.cc src/ops/floor/kernel.cc "
        "src/ops/clip/kernel.cc src/ops/quantize/kernel.cc src/ops/gelu_quant/kernel.cc "
        "src/ops/blocks/kernel.cc "
        f"tests/ops/checked_kernels_test.cc tests/ops/keyed_calls.cc tests/ops/random_call.cc "
        f"{GTEST} --gtest_filter=*NoFinding*"
    ),
}


def run(root: Path, arguments: str, mutant: int) -> subprocess.CompletedProcess[str]:
    settings = {"ASCTWIN_MUTANT": str(mutant), "ASCTWIN_CACHE_DIR": str(root / "cache")}
    return subprocess.run(
        [sys.executable, *arguments.split()],
        cwd=root,
        env=os.environ | settings,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )


def is_explained(mutant: Mutant) -> bool:
    row = f"| `{mutant.file}` | {mutant.function} | {mutant.change.name} |"
    return row in (CHECKOUT / "docs/mutation.md").read_text()


def judge(root: Path, arguments: str, number: int, mutant: Mutant) -> str:
    change = mutant.change
    flag = f" -DCOMPILED_MUTANT={number}" if change.is_compiled else ""
    result = run(root, arguments + flag, number)
    found = list(dict.fromkeys(FINDING.findall(result.stdout)))
    if change.is_warning:
        found += WARNING.findall(result.stdout)
    if any(kind in change.kinds.split() or not change.kinds for kind in found):
        verdict = "caught"
    else:
        verdict = "harmless" if result.returncode == 0 and is_explained(mutant) else "missed"
    place = f"{mutant.file}:{mutant.line} ({mutant.function})"
    print(f"{verdict:9}{place}: {change.name}: {', '.join(found) or '-'}\n", end="", flush=True)
    return verdict


def try_subject(root: Path, patterns: str, arguments: str) -> Counter[tuple[str, str]]:
    for folder in ("examples", "src", "tests"):
        shutil.copytree(CHECKOUT / folder, root / folder, dirs_exist_ok=True)
    mutants: list[Mutant] = []
    for path in sorted(path for pattern in patterns.split() for path in root.glob(pattern)):
        plant_mutants(root, str(path.relative_to(root)), mutants)
    if (clean := run(root, arguments, 0)).returncode != 0:
        sys.exit(f"{patterns} fails with no mutant:\n{clean.stdout}")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = pool.map(lambda each: judge(root, arguments, *each), enumerate(mutants, 1))
        return Counter(zip((mutant.change.name for mutant in mutants), verdicts, strict=True))


def main() -> int:
    wanted = sys.argv[1] if len(sys.argv) > 1 else ""
    tally: Counter[tuple[str, str]] = Counter()
    with TemporaryDirectory() as scratch:
        for patterns, arguments in SUBJECTS.items():
            if wanted in patterns:
                tally += try_subject(Path(scratch), patterns, arguments)
    if not tally:
        sys.exit(f"no mutant in a file named like '{wanted}'")
    verdicts = ("caught", "harmless", "missed")
    print(f"\n{'':24}", *(f"{verdict:>9}" for verdict in verdicts))
    for change in sorted({change for change, _ in tally}):
        print(f"{change:24}", *(f"{tally[change, verdict]:9}" for verdict in verdicts))
    caught, _, missed = (sum(n for (_, v), n in tally.items() if v == each) for each in verdicts)
    print(f"caught {caught} of {caught + missed} harmful mutants")
    return 0 if caught >= REQUIRED_SHARE * (caught + missed) else 1


sys.exit(main())
