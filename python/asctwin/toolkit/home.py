"""A folder with the layout that builds expect of ASCEND_HOME_PATH. It holds links and scripts."""

import fcntl
import os
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from asctwin.driver.arguments import HOME_INCLUDE_MARK, TOOLKIT_LIBRARIES
from asctwin.driver.cache_folder import digest
from asctwin.files.atomic import write_if_changed
from asctwin.installation import install_prefix

_MARK = ".asctwin-home"
# Builds read the toolkit's version from this name. It agrees with ASC_DEVKIT_MAJOR.
_NAME = "cann-9.0.0"
_SITE = "python/site-packages"
_TORCH_NPU = Path(__file__).with_name("torch_npu")


def default_home() -> Path:
    """One for each installation. It is not in the cache, since packages are installed into it."""
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    return data / "asctwin" / digest([str(install_prefix()), sys.executable])[:12] / _NAME


def prepare_home(home: Path) -> None:
    """Makes the home, or brings it up to date. It refuses a folder that holds anything else."""
    if ":" in str(home) or ";" in str(home):
        raise ValueError(f"{home} cannot be in a search path, since it has ':' or ';' in it")
    home.mkdir(parents=True, exist_ok=True)
    if any(home.iterdir()) and not (home / _MARK).exists():
        raise ValueError(f"{home} is not empty, and is no home of asctwin's; name another folder")
    with (home / _MARK).open("w") as mark:
        fcntl.flock(mark, fcntl.LOCK_EX)
        for name, text in _files(home):
            write_if_changed(home / name, os.fsencode(text))
            if text.startswith("#!"):
                (home / name).chmod(0o755)
        for name, target in _links():
            _link(home / name, target)
        for folder in ("opp/vendors", f"{_SITE}/torch_npu/lib"):
            (home / folder).mkdir(parents=True, exist_ok=True)


def settings(home: Path, soc: str | None = None) -> str:
    """Commands for a POSIX shell. Running them twice adds nothing to a search path."""
    values = {
        "ASCEND_HOME_PATH": home,
        "ASCEND_TOOLKIT_HOME": home,
        "ASCEND_OPP_PATH": home / "opp",
        **({"ASCTWIN_SOC": soc} if soc else {}),
    }
    searched = {
        "PATH": home / "bin",
        "LD_LIBRARY_PATH": home / "lib64",
        "CMAKE_PREFIX_PATH": home,
        "PYTHONPATH": home / _SITE,
    }
    lines = [f"export {name}={shlex.quote(str(value))};" for name, value in values.items()]
    for name, folder in searched.items():
        word = shlex.quote(str(folder))
        first = f'export {name}={word}"${{{name}:+:${name}}}"'
        lines.append(f'case "${{{name}-}}:" in {word}:*) ;; *) {first} ;; esac;')
    return "".join(f"{line}\n" for line in lines)


def _files(home: Path) -> Iterator[tuple[str, str]]:
    command = f"#!/bin/sh\nexec {shlex.quote(sys.executable)} -P -m asctwin"
    yield "bin/asctwin", f'{command} "$@"\n'
    yield "bin/bisheng", f'{command} cc "$@"\n'
    yield "set_env.sh", settings(home)
    yield f"include/{HOME_INCLUDE_MARK}", ""
    # Not links, since CMake resolves the `..` in a module's path without following them.
    modules = install_prefix() / "lib/cmake"
    for path in [*modules.glob("*/*Config*.cmake"), modules / "ASC/ascendc.cmake"]:
        yield f"lib/cmake/{path.relative_to(modules)}", f"include([==[{path}]==])\n"


def _links() -> Iterator[tuple[str, Path]]:
    """A relative target is in the home."""
    prefix = install_prefix()
    include = prefix / "include"
    for folder in (include / "vendor", include / "asctwin/bundled"):
        yield from ((f"include/{path.name}", path) for path in folder.iterdir())
    yield "include/asctwin", include / "asctwin"
    for library in ("asctwin", *TOOLKIT_LIBRARIES):
        yield f"lib64/lib{library}.so", prefix / "lib/libasctwin.so"
    for path in _TORCH_NPU.iterdir():
        if path.name != "__pycache__":
            yield f"{_SITE}/torch_npu/{path.name}", path
    machine = f"{os.uname().machine}-linux"
    other_names = {
        "include": (f"{machine}/include", "asc/include", "runtime/include"),
        "lib64": (f"{machine}/lib64", f"{machine}/devlib", "devlib", "runtime/lib64"),
        "lib/cmake": ("lib64/cmake", "tools/tikicpulib/lib/cmake"),
        "lib/cmake/ASC": [f"{part}/tikcpp/ascendc_kernel_cmake" for part in ("compiler", "tools")],
        "bin/bisheng": ("bin/ccec", "compiler/ccec_compiler/bin/bisheng"),
        "set_env.sh": ("bin/setenv.bash",),
    }
    for target, names in other_names.items():
        yield from ((name, Path(os.path.relpath(target, Path(name).parent))) for name in names)


def _link(path: Path, target: Path) -> None:
    if not path.is_symlink() or path.readlink() != target:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.symlink_to(target)
