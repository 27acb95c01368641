"""Where asctwin's headers and its library are."""

import os
import sys
from pathlib import Path


def install_prefix() -> Path:
    """The folder with include/ and lib/. An editable install keeps it apart from the sources."""
    for folder in map(Path, sys.modules["asctwin"].__path__):
        if (folder / "lib/libasctwin.so").exists():
            return folder
    raise FileNotFoundError("asctwin's library is not built; install the package with pip")


def library_path() -> Path:
    # CMake sets the variable, to build against a tree that is not the Python package.
    return Path(os.environ.get("ASCTWIN_LIBRARY") or install_prefix() / "lib/libasctwin.so")
