"""Where the compiler, asctwin's headers and its library are, and what this CPU can run."""

import os
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from asctwin.driver.flags import SIMD_FLAGS
from asctwin.installation import install_prefix, library_path

_CPUINFO_NAMES = {"bmi": "bmi1", "pclmul": "pclmulqdq"}


def best_simd_target() -> str:
    """The first key of SIMD_FLAGS that this CPU supports."""
    return simd_target_for(os.uname().machine, cpu_features())


def cpu_features() -> set[str]:
    with Path("/proc/cpuinfo").open() as lines:
        listing = next((line for line in lines if line.startswith(("flags", "Features"))), "")
    return set(listing.split())


def simd_target_for(machine: str, features: set[str]) -> str:
    if machine == "aarch64":
        return "neon"
    for target in ("avx512", "avx2"):
        extensions = (flag.removeprefix("-m") for flag in SIMD_FLAGS[target])
        if all(_CPUINFO_NAMES.get(name, name) in features for name in extensions):
            return target
    return "ssse3"


@dataclass(frozen=True)
class Toolchain:
    compiler: tuple[str, ...]
    include_dirs: tuple[Path, ...]
    library: Path


def find_toolchain(compiler: str | None) -> Toolchain:
    # CMake sets the two variables, to build against a tree that is not the Python package.
    if "ASCTWIN_LIBRARY" in os.environ:
        include_dirs = tuple(map(Path, os.environ["ASCTWIN_INCLUDE_PATH"].split(os.pathsep)))
    else:
        include = install_prefix() / "include"
        include_dirs = (include, include / "vendor", include / "asctwin/bundled")
    return Toolchain(_find_compiler(compiler), include_dirs, library_path())


def driver_files() -> list[Path]:
    """The driver's own files. A change to one outdates what it has built."""
    folder = Path(__file__).parent
    return sorted([*folder.rglob("*.py"), *folder.glob("*.ini")])


def _find_compiler(chosen: str | None) -> tuple[str, ...]:
    # Not CXX: in someone's build, that is `asctwin cc` itself.
    default = shlex.split(os.environ.get("ASCTWIN_CXX", "")) or ["c++"]
    command = [chosen] if chosen else default
    path = shutil.which(command[0])
    if path is None:
        raise FileNotFoundError(
            f"no C++ compiler named '{command[0]}'. Install g++ 12 or clang 14, or later, "
            "or name one with --compiler or ASCTWIN_CXX"
        )
    return (path, *command[1:])
