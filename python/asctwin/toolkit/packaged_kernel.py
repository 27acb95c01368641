"""A kernel in a package: a copy of its sources, which is built when a call first needs it."""

import codecs
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from asctwin.arch import Card, card_named
from asctwin.driver.arguments import parse_command
from asctwin.driver.build.preprocessed import inclusion_tree, string_literal
from asctwin.driver.build.stages import Stages
from asctwin.driver.rewrite.tokens import ENCODING
from asctwin.operator_testing.definition import Definition
from asctwin.operator_testing.dtypes import BY_CODE
from asctwin.operator_testing.host.replies import read_definition
from asctwin.operator_testing.kernel.builder import build_variant, type_macros
from asctwin.operator_testing.kernel.outline import read_outline
from asctwin.toolkit.declarations import KernelChoice

# Beside an operator's record. Each copy has its original's whole path below it.
_COPIES = "sources"
_SUFFIXES = (".h", ".hpp", ".inc", ".cpp", ".cc", ".asc")
_KEY_OPTION = "--tiling_key="


def copy_kernel(
    choice: KernelChoice, definition: Definition, card: Card, folder: Path, build_folder: Path
) -> dict[str, Any]:
    """Copies its sources into `folder`, and returns its part of the record."""
    options = [option for option in choice.options if not option.startswith(_KEY_OPTION)]
    keys = [
        int(key)
        for option in choice.options
        if option.startswith(_KEY_OPTION)
        for key in option.removeprefix(_KEY_OPTION).replace(";", ",").split(",")
    ]
    flags = [f"-I{choice.source.parent}", f"-I{choice.base}", *options]
    words = [*_flags(card, flags, type_macros(definition.complete_dtypes({}), {}))]
    words += ["-include", "asctwin/launch/outline_prefix.h", str(choice.source)]
    stages = Stages(parse_command(words), keep_messages=True)
    read = inclusion_tree(stages.preprocess(stages.command.sources[0])).walk()
    included = [Path(file.path).absolute() for file in read if not file.is_system]
    # Other dtypes may include other files.
    for path in {
        choice.source,
        *filter(Path.is_file, included),
        *_below(choice.base, build_folder),
    }:
        copy = _copy_of(path, folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        # So that a finding names the author's own file.
        first_line = f"#line 1 {string_literal(os.path.normpath(path))}\n".encode(ENCODING)
        copy.write_bytes(first_line + path.read_bytes().removeprefix(codecs.BOM_UTF8))
    return {"source": str(choice.source), "flags": flags, "keys": keys}


def build_kernel(record: Path, request: Mapping[str, Any]) -> Path:
    """Answers PackagedOperator::Kernel in src/ops/aclnn/custom/package.cc."""
    build = json.loads(record.read_bytes())["builds"][request["build"]]
    card, key, kernel = card_named(request["soc"]), request["key"], build["kernel"]
    assert card is not None
    definition = read_definition(json.dumps(build["definition"]).encode())
    if kernel["keys"] and key not in kernel["keys"]:
        raise ValueError(f"the tiling chose the key {key}, which {_KEY_OPTION[:-1]} leaves out")
    given = request["types"].items()
    dtypes = definition.complete_dtypes({name: BY_CODE[code] for name, (code, _) in given})
    macros = type_macros(dtypes, {name: layout for name, (_, layout) in given})
    folders = [flag[2:] for flag in kernel["flags"] if flag.startswith("-I/")]
    copies = [f"-I{_copy_of(Path(folder), record.parent)}" for folder in folders]
    flags = _flags(card, [*copies, *kernel["flags"]], macros)
    source = _copy_of(Path(kernel["source"]), record.parent)
    outline = read_outline(source, [definition.type], flags)
    if outline.template and not outline.template.is_selected(key):
        raise ValueError(f"no ASCENDC_TPL_ARGS_SEL has {outline.template.describe(key, ' = ')}")
    return build_variant(
        source, outline, flags, key, None if outline.has_own_structs else definition
    )


def _flags(card: Card, own: list[str], macros: tuple[str, ...]) -> list[str]:
    return ["-w", "-fmax-errors=5", f"--npu-soc={card.part.soc}", *macros, *own]


def _copy_of(path: Path, folder: Path) -> Path:
    return folder / _COPIES / path.relative_to(path.anchor)


def _below(base: Path, build_folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(base):
        inside = (Path(parent, name) for name in folders)
        is_build = {p.name: p == build_folder or (p / "CMakeCache.txt").exists() for p in inside}
        folders[:] = [name for name in folders if not is_build[name] and "asctwin-" not in name]
        paths = (Path(parent, name) for name in names if name.endswith(_SUFFIXES))
        yield from filter(Path.is_file, paths)
