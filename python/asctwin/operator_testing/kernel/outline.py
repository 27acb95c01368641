"""What a kernel's preprocessed text says about how to build it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from asctwin.driver.arguments import parse_command
from asctwin.driver.build.cache import preprocessed_after
from asctwin.driver.build.stages import Stages
from asctwin.operator_testing.kernel.template_arguments import (
    Macro,
    Selection,
    Template,
    TemplateParameter,
    constant,
)
from asctwin.operator_testing.project import same_name

_ENTRY = re.compile(r"\b__global__\b[^;{}]*?\bvoid\s+(?:__\w+\s+)*(\w+)\s*\(")
_PUNCTUATION = re.compile(r"[(),]")


@dataclass(frozen=True)
class Outline:
    entry: str
    keys: list[int]  # that TILING_KEY_IS tests
    template: Template | None
    default_struct: str | None
    has_own_structs: bool  # rather than ones made from BEGIN_TILING_DATA_DEF


def read_outline(source: Path, names: Sequence[str], flags: Sequence[str]) -> Outline:
    command = parse_command([*flags, "-include", "asctwin/launch/outline_prefix.h", str(source)])
    text = preprocessed_after("#pragma asctwin outline", Stages(command, keep_messages=True))
    return parse_outline(text, source, names)


def parse_outline(text: str, source: Path, names: Sequence[str]) -> Outline:
    entries = _ENTRY.findall(text)
    if not entries:
        raise ValueError(f"{source} has no __global__ function for this chip")
    keys = [constant(arguments[0]) for arguments in _calls(text, "TILING_KEY_IS")]
    structs = [",".join(arguments) for arguments in _calls(text, "REGISTER_TILING_DEFAULT")]
    return Outline(
        next((e for name in names for e in entries if same_name(e, name)), entries[-1]),
        list(dict.fromkeys(key for key in keys if isinstance(key, int))),
        _template(text),
        structs[0] if structs else None,
        bool(structs) or "REGISTER_NONE_TILING" in text,
    )


def _template(text: str) -> Template | None:
    declarations = _calls(text, "ASCENDC_TPL_ARGS_DECL")
    if not declarations:
        return None
    return Template(
        [TemplateParameter.parse(macro) for macro in _macros(declarations[-1][1:])],
        [Selection.parse(_macros(words)) for words in _calls(text, "ASCENDC_TPL_ARGS_SEL")],
    )


def _macros(arguments: Sequence[str]) -> list[Macro]:
    found = (re.match(r"ASCENDC_TPL_(\w+)\s*\(", argument) for argument in arguments)
    return [Macro(match[1], _arguments(match.string, match.end())) for match in found if match]


def _calls(text: str, macro: str) -> list[list[str]]:
    return [_arguments(text, match.end()) for match in re.finditer(rf"{macro}\s*\(", text)]


def _arguments(text: str, start: int) -> list[str]:
    """From just after an opening parenthesis."""
    arguments, depth = [], 1
    for mark in _PUNCTUATION.finditer(text, start):
        depth += {"(": 1, ")": -1, ",": 0}[mark[0]]
        if depth == 0 or (depth == 1 and mark[0] == ","):
            arguments.append(" ".join(text[start : mark.start()].split()))
            start = mark.end()
        if depth == 0:
            break
    return [argument for argument in arguments if argument] or [""]
