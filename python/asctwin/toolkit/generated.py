"""npu_op_code_gen: builds a project's definitions, and writes an aclnn entry for each."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from asctwin.arch import Card, default_generation
from asctwin.driver.rewrite.tokens import ENCODING
from asctwin.files.atomic import write_if_changed
from asctwin.operator_testing.host.code import ask_host, build_host_library
from asctwin.operator_testing.host.replies import read_definition
from asctwin.operator_testing.host.request import encode_choice
from asctwin.toolkit.entries import entry_files


class Generated(NamedTuple):
    """What one call leaves in OUT_DIR. `stem` is the path of its own two files."""

    stem: Path

    @property
    def library(self) -> Path:
        return self.stem.with_suffix(".so")

    @property
    def listing(self) -> Path:
        return self.stem.with_suffix(".json")

    def files(self) -> list[Path]:
        names = json.loads(self.listing.read_bytes()) if self.listing.exists() else []
        return [self.stem.with_name(name) for name in names]


def defined_operators(libraries: Sequence[Path]) -> list[str]:
    request = encode_choice(Card(default_generation()), None)
    return list(json.loads(ask_host("list", libraries, request)))


def describe(libraries: Sequence[Path], op_type: str, card: Card) -> Any:
    """The definition as JSON, which the library reads too."""
    return json.loads(ask_host("describe", libraries, encode_choice(card, op_type)))


def generate(result: Generated, words: Sequence[str], own_package: str) -> None:
    """`words` are the compiler's options and the sources."""
    library = build_host_library([], words)
    op_types = defined_operators([library])
    if not op_types:
        raise ValueError("no file in SRC has an OP_ADD")
    files: dict[str, str] = {}
    for op_type in op_types:
        reply = describe([library], op_type, Card(default_generation()))
        try:
            files |= entry_files(read_definition(json.dumps(reply).encode()), own_package)
        except ValueError as reason:
            print(f"asctwin: warning: {op_type} gets no entry: {reason}", file=sys.stderr)
    for outdated in result.files():
        if outdated.name not in files:
            outdated.unlink(missing_ok=True)
    for name, text in files.items():
        write_if_changed(result.stem.with_name(name), text.encode(ENCODING))
    write_if_changed(result.library, library.read_bytes())
    write_if_changed(result.listing, json.dumps(list(files)).encode())
