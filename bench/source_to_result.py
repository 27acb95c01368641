"""Times `asctwin run` on a one-page kernel: with an empty cache, and cached."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

EXAMPLES = Path(__file__).parents[1] / "examples"
BUILDS, CACHED_RUNS = 3, 10


def seconds_to_run(source: Path, flags: list[str], cache: Path) -> float:
    started = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "asctwin", "run", source, *flags],
        env=os.environ | {"ASCTWIN_CACHE_DIR": str(cache)},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    return time.perf_counter() - started


def main() -> None:
    print(f"{'kernel':24}{'mode':9}{'empty cache':>12}{'cached':>10}   (median, seconds)")
    for name in ("add.asc", "quantize_registers.asc"):
        for mode in ("checked", "fast"):
            with TemporaryDirectory() as scratch:
                caches = [Path(scratch, str(index)) for index in range(BUILDS)]
                first = [seconds_to_run(EXAMPLES / name, [f"--{mode}"], cache) for cache in caches]
                cached = [
                    seconds_to_run(EXAMPLES / name, [f"--{mode}"], caches[0])
                    for _ in range(CACHED_RUNS)
                ]
            print(
                f"{name:24}{mode:9}{statistics.median(first):12.2f}{statistics.median(cached):10.2f}"
            )


if __name__ == "__main__":
    main()
