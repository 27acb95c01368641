"""What a project's npu_op_* commands say of one package, as OperatorProjects.cmake records it."""

import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from asctwin.arch import Card, card_named
from asctwin.operator_testing.project import snake_case


class KernelChoice(NamedTuple):
    source: Path
    base: Path  # its library's SRC_BASE
    options: list[str]


@dataclass(frozen=True)
class Declarations:
    records: list[list[str]]

    @classmethod
    def read(cls, path: Path) -> "Declarations":
        return cls([line.split("\t") for line in os.fsdecode(path.read_bytes()).splitlines()])

    def each(self, kind: str) -> list[list[str]]:
        """The fields of each record of that kind."""
        return [fields for first, *fields in self.records if first == kind]

    def paths(self, kind: str) -> list[Path]:
        return list(dict.fromkeys(Path(fields[0]) for fields in self.each(kind)))

    @property
    def units(self) -> list[str]:
        """ASCEND_COMPUTE_UNIT."""
        return list(dict.fromkeys(unit for fields in self.each("units") for unit in fields))

    def kernel(self, op_type: str, card: Card) -> KernelChoice:
        tried = []
        for library, base in self.each("kernels"):
            places = [
                (folder, file)
                for op, folder, file in self._about("source", library, card)
                if op in (op_type, "")
            ]
            named = [(folder, file) for folder, file in places if file][-1:]
            for folder, file in named or [*places, ("", "")]:
                source = Path(
                    os.path.normpath(Path(base, folder, file or f"{snake_case(op_type)}.cpp"))
                )
                if source.is_file():
                    return KernelChoice(source, Path(base), self._options(library, op_type, card))
                tried.append(str(source))
        if not tried:
            raise ValueError("no npu_op_kernel_library is added to the package")
        raise ValueError(
            f"{op_type} has no kernel at {' or '.join(tried)}; name it with npu_op_kernel_sources"
        )

    def _options(self, library: str, op_type: str, card: Card) -> list[str]:
        return [
            word
            for op, *options in self._about("options", library, card)
            if op in (op_type, "ALL")
            for option in options
            for word in (shlex.split(option) if re.search(r"\s-", option) else [option])
        ]

    def _about(self, kind: str, library: str, card: Card) -> list[list[str]]:
        """The operator and the later fields of each record that holds for this library and card."""
        return [
            [op, *rest]
            for name, op, units, *rest in self.each(kind)
            if name == library and (not units or names_card(units.split(","), card))
        ]


def names_card(units: list[str], card: Card) -> bool:
    return any(other.part.family == card.part.family for other in map(card_named, units) if other)
