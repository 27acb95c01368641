"""Times every operator beside its fastest peers, and prints the figures for docs/performance.md."""

import argparse
import os
import re
import sys
from pathlib import Path

SHAPES = {
    "8192x4096": (8192, 4096),
    "128x4096": (128, 4096),
    "1x4096": (1, 4096),
    "1Mx3": (1 << 20, 3),
    "16x1M": (16, 1 << 20),
}
_HEAP_BYTES = 3 << 30


def _restart_with_environment(limit_to_avx2: bool) -> None:
    """The libraries read these settings as they load."""
    # An idle OpenMP thread would otherwise spin for 200 ms, through the next contender's turn.
    wanted = {"KMP_BLOCKTIME": "2"}
    # Every side then reuses freed memory, as ONNX Runtime and asctwin do anyway, in huge pages.
    malloc = ("mmap_max=0", f"trim_threshold={1 << 40}", "hugetlb=1")
    wanted["GLIBC_TUNABLES"] = ":".join(f"glibc.malloc.{setting}" for setting in malloc)
    # conda-forge's torch.compile finds no vector maths, and goes scalar, unless this is loaded.
    if (sleef := Path(sys.prefix, "lib", "libsleef.so")).exists():
        wanted["LD_PRELOAD"] = str(sleef)
    if limit_to_avx2:
        wanted |= {"ASCTWIN_SIMD_TARGET": "avx2", "ATEN_CPU_CAPABILITY": "avx2"}
        wanted["NPY_DISABLE_CPU_FEATURES"] = "X86_V4 AVX512_ICL AVX512_SPR"
        # It would reuse loops that it wrote for wider vectors, and get them wrong.
        wanted["TORCHINDUCTOR_CACHE_DIR"] = str(Path(sys.prefix, "inductor-avx2"))
    if not wanted.items() <= os.environ.items():
        os.execve(sys.executable, sys.orig_argv, os.environ | wanted)


def main() -> None:
    cpus = len(os.sched_getaffinity(0))
    parser = argparse.ArgumentParser(prog="bench/peers", description=__doc__)
    parser.add_argument("--only", default="", metavar="REGEX", help="of the operators' names")
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--threads", nargs="+", type=int, default=sorted({1, cpus}))
    parser.add_argument("--avx2", action="store_true", help="limit all sides but ONNX Runtime")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg")
    arguments = parser.parse_args()
    _restart_with_environment(arguments.avx2)

    from contenders import contenders, require_vectorized_torch_compile
    from report import Row, describe_row, draw_chart, tables
    from timing import race
    from workloads import WORKLOADS, make_inputs

    require_vectorized_torch_compile()
    bytearray(b"1") * _HEAP_BYTES  # Or the first rows would time the heap's growth.
    rows = []
    for shape in arguments.shapes:
        inputs = make_inputs(SHAPES[shape])
        for workload in (w for w in WORKLOADS if re.search(arguments.only, w.name)):
            for threads in arguments.threads:
                seconds = race(contenders(workload, inputs, threads))
                rows.append(Row(workload.name, shape, threads, seconds))
                print(describe_row(rows[-1]), file=sys.stderr)
    print(tables(rows))
    if arguments.chart:
        draw_chart(rows, arguments.chart)


if __name__ == "__main__":
    main()
