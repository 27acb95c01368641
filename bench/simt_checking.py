"""Checked against fast mode on the SIMT examples: a launch's CPU time and the peak memory.

Each figure comes from a process of its own, on one host thread, with 1024 threads to a block.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).with_name("simt_launch.asc")


def build(mode: str, folder: str) -> Path:
    program = Path(folder) / mode
    command = [sys.executable, "-m", "asctwin", "cc", f"--{mode}", str(SOURCE), "-o", str(program)]
    subprocess.run(command, check=True)
    return program


def measure(program: Path, name: str, count: int) -> list[float]:
    environment = os.environ | {"ASCTWIN_NUM_THREADS": "1"}
    output = subprocess.check_output([program, name, str(count)], env=environment)
    return [float(word) for word in output.split()]


def main() -> None:
    print("kernel      elements  fast ms  checked ms  ratio  fast MB  checked MB  ratio")
    with tempfile.TemporaryDirectory() as folder:
        programs = [build(mode, folder) for mode in ("fast", "checked")]
        for name in ("gather", "histogram", "row_sums", "transpose"):
            for count in (1 << 20, 10 << 20):
                (fast, fast_mb), (slow, slow_mb) = (measure(p, name, count) for p in programs)
                print(
                    f"{name:10}{count:10}{1e3 * fast:9.1f}{1e3 * slow:12.1f}{slow / fast:7.1f}"
                    f"{fast_mb:9.0f}{slow_mb:12.0f}{slow_mb / fast_mb:7.2f}"
                )


if __name__ == "__main__":
    main()
