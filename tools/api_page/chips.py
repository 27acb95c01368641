"""Which generations have each name."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from asctwin.arch import Generation

from .names import Name, host_names, kernel_names
from .syntax import INCLUDE

Chips = tuple[str, ...]


def lacks(chip: Generation, name: Name) -> bool:
    path = str(name.header).removeprefix(f"{INCLUDE}/asctwin/ascendc/")
    return any(
        path.startswith(entry) if "/" in entry else entry == (name.owner or name.spelling)
        for entry in chip.absent_api
    )


def assign(declared: Iterable[tuple[Generation, Iterable[Name]]]) -> dict[Name, Chips]:
    """`declared` is what the headers give each generation, which is more than it has."""
    chips: dict[Name, Chips] = defaultdict(tuple)
    for chip, names in declared:
        for name in names:
            chips[name] += () if lacks(chip, name) else (chip.product.removeprefix("Ascend "),)
    return dict(chips)


def whole_api(generations: Sequence[Generation]) -> dict[Name, Chips]:
    on_host = host_names()
    return assign(
        (chip, kernel_names([f"-D__NPU_ARCH__={chip.npu_arch}"]) | on_host) for chip in generations
    )
