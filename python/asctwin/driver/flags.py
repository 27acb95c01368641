"""The compiler flags of flags.ini, by name."""

from configparser import ConfigParser
from pathlib import Path

# Each local memory's qualifier, and its name in arch::Space.
MEMORY_QUALIFIERS = {
    "__ubuf__": "kUb",
    "__cbuf__": "kL1",
    "__ca__": "kL0a",
    "__cb__": "kL0b",
    "__cc__": "kL0c",
    "__biasbuf__": "kBias",
    "__fbuf__": "kFixpipe",
}
# Defined as themselves, so that they reach the rewriter.
KEPT_QUALIFIERS = (
    *MEMORY_QUALIFIERS,
    "__global__",
    "__simd_vf__",
    "__simt_vf__",
    "__launch_bounds__",
    "__BLOCK_LOCAL__",
)
# Each leaves a mark in the text for core_kinds.py: the cores that it starts, or the workspace.
CORE_QUALIFIERS = (
    "__kfc_workspace__=asctwin_workspace_mark",
    "__vector__=asctwin_cores(0,1)",
    "__cube__=asctwin_cores(1,0)",
    "__mix__(cube,vector)=asctwin_cores(cube,vector)",
)
# It tells a device function from a host function of the same signature.
DEVICE_QUALIFIER = "__aicore__"
# Kept in a checked build, for the rules on device code.
CHECKED_QUALIFIERS = (DEVICE_QUALIFIER, "__gm__")

_FILE = Path(__file__).with_name("flags.ini")


def _read_flags() -> dict[str, list[str]]:
    parser = ConfigParser()
    parser.read_string(_FILE.read_text(encoding="utf-8"))
    return {name: flags.split() for name, flags in parser["flags"].items()}


FLAGS = _read_flags()
SIMD_FLAGS = {name.removeprefix("simd."): FLAGS[name] for name in FLAGS if name.startswith("simd.")}
