"""The generations of chip, as the library describes them in include/asctwin/arch."""

import json
import os
import re
from dataclasses import dataclass
from functools import cache

from asctwin.installation import library_path

_CHIP_NAME = re.compile(r"(dav-|kirin|mc\d|(ascend)?\d{3})[\w-]*", re.I)


@dataclass(frozen=True)
class Part:
    soc: str
    family: str
    """Its short SoC version. In lower case, an operator's AddConfig names it."""
    vector_cores: int


@dataclass(frozen=True)
class Generation:
    product: str
    npu_arch: int
    soc: str
    configs: list[str]
    """Its names in an operator's AddConfig."""
    folders: list[str]
    """The folders that hold an operator's sources for it alone."""
    entry_suffix: str
    """Follows the operator's name in its kernel's file name."""
    absent_api: list[str]
    """The API that it lacks: names, classes, and paths such as "reg/"."""
    parts: list[Part]
    ub_bytes: int
    system_workspace_bytes: int
    max_blocks: int


@dataclass(frozen=True)
class Card:
    """One part of one generation."""

    generation: Generation
    part_index: int = 0

    @property
    def part(self) -> Part:
        return self.generation.parts[self.part_index]


@cache
def generations() -> list[Generation]:
    import ctypes  # most builds name no chip, and need not pay for this import

    # Not through _core, which the driver does without.
    describe = ctypes.CDLL(str(library_path())).asctwin_describe_generations
    describe.restype = ctypes.c_char_p
    return [
        Generation(**fields | {"parts": [Part(**part) for part in fields["parts"]]})
        for fields in json.loads(describe())
    ]


def default_generation() -> Generation:
    return generations()[0]


def card_named(name: str) -> Card | None:
    """`name` is as in dav-2201, Ascend910B4 or 950. None for a chip that is not modelled."""
    import ctypes

    npu_arch, part = ctypes.c_int(), ctypes.c_int()
    find = ctypes.CDLL(str(library_path())).asctwin_find_card
    find.restype = ctypes.c_bool
    if not find(os.fsencode(name), ctypes.byref(npu_arch), ctypes.byref(part)):
        return None
    return Card(next(chip for chip in generations() if chip.npu_arch == npu_arch.value), part.value)


def require_chip_name(option: str, name: str) -> None:
    """Refuses what is no chip's name at all."""
    if not _CHIP_NAME.fullmatch(name):
        raise ValueError(
            f"{option} takes a chip such as Ascend950, Ascend910B or Ascend910B4, not {name!r}"
        )


def unmodelled_warning(name: str) -> str:
    chip = default_generation()
    return (
        f"{name} is not modelled, so the run proves nothing for it; "
        f"the kernel runs as on an {chip.product} (dav-{chip.npu_arch})"
    )


def check_platform(cores: int | None, ub_bytes: int | None) -> None:
    """Refuses a device that no launch could have, before anything is built for it."""
    for option, value in (("cores", cores), ("ub-bytes", ub_bytes)):
        if value is not None:
            import ctypes

            symbol = f"asctwin_{option.replace('-', '_')}_range"
            least, most = (ctypes.c_int64 * 2).in_dll(ctypes.CDLL(str(library_path())), symbol)
            if not least <= value <= most:
                raise ValueError(f"--{option} takes {least} to {most}, not {value}")
