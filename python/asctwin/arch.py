"""The generations of chip, as the library describes them in include/asctwin/arch."""

import json
from dataclasses import dataclass
from functools import cache

from asctwin.installation import library_path


@dataclass(frozen=True)
class Generation:
    product: str
    npu_arch: int
    soc: str
    """How every part's SoC version starts."""
    configs: list[str]
    """Its names in an operator's AddConfig."""
    folders: list[str]
    """The folders that hold an operator's sources for it alone."""
    entry_suffix: str
    """Follows the operator's name in its kernel's file name."""
    absent_api: list[str]
    """The API that it lacks: names, classes, and paths such as "reg/"."""
    vector_cores: int
    ub_bytes: int
    system_workspace_bytes: int
    max_blocks: int


@cache
def generations() -> list[Generation]:
    import ctypes  # most builds name no chip, and need not pay for this import

    # Not through _core, which the driver does without.
    describe = ctypes.CDLL(str(library_path())).asctwin_describe_generations
    describe.restype = ctypes.c_char_p
    return [Generation(**fields) for fields in json.loads(describe())]


def default_generation() -> Generation:
    return generations()[0]


def generation_named(name: str) -> Generation | None:
    """`name` is as in --npu-arch=dav-3510 or --npu-soc=Ascend950PR_9599."""
    for chip in generations():
        if name.startswith((f"dav-{chip.npu_arch}", chip.soc)):
            return chip
    return None


def check_platform(cores: int | None, ub_bytes: int | None) -> None:
    """Refuses a device that no launch could have, before anything is built for it."""
    for option, value in (("cores", cores), ("ub-bytes", ub_bytes)):
        if value is not None:
            import ctypes

            symbol = f"asctwin_{option.replace('-', '_')}_range"
            least, most = (ctypes.c_int64 * 2).in_dll(ctypes.CDLL(str(library_path())), symbol)
            if not least <= value <= most:
                raise ValueError(f"--{option} takes {least} to {most}, not {value}")
