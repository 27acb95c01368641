"""The compiler flags of flags.ini, by name."""

from configparser import ConfigParser
from pathlib import Path

# Defined as themselves, so that they reach the rewriter.
KEPT_QUALIFIERS = ("__ubuf__", "__global__", "__simd_vf__", "__simt_vf__", "__launch_bounds__")
# Likewise in a checked build, for the rules on device code.
CHECKED_QUALIFIERS = ("__aicore__", "__gm__")

_FILE = Path(__file__).with_name("flags.ini")


def _read_flags() -> dict[str, list[str]]:
    parser = ConfigParser()
    parser.read_string(_FILE.read_text(encoding="utf-8"))
    return {name: flags.split() for name, flags in parser["flags"].items()}


FLAGS = _read_flags()
SIMD_FLAGS = {name.removeprefix("simd."): FLAGS[name] for name in FLAGS if name.startswith("simd.")}
