"""A stand-in for the compiler: the same arguments and outputs. It keeps no object file."""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from asctwin.driver.arguments import Goal, Source, parse_command
from asctwin.driver.build.preprocessed import included_files
from asctwin.driver.build.stages import Stages
from asctwin.driver.core_kinds import without_core_qualifiers
from asctwin.driver.errors import CompilerError, SourceError
from asctwin.driver.rewrite.tokens import ENCODING
from asctwin.files.atomic import protect_inputs

_OUTPUT_SUFFIXES = {Goal.OBJECT: ".o", Goal.ASSEMBLY: ".s"}


def stand_in_for_compiler(arguments: Sequence[str]) -> int:
    """Returns 1 for a source that does not build, as compilers do."""
    stages = Stages(parse_command(arguments))
    try:
        _build(stages)
    except SourceError as error:
        print(error, file=sys.stderr)
        return 1
    except CompilerError:
        return 1
    return 0


def _build(stages: Stages) -> None:
    command = stages.command
    if not any(not str(item).startswith("-") for item in command.link_items):
        _show(stages.run_compiler(command.common_flags))  # a question such as --version
    elif command.goal in (Goal.PROGRAM, Goal.STATIC_LIBRARY):
        _build_and_combine(stages)
    elif command.output and len(command.sources) > 1:
        raise ValueError(f"-o with {command.goal.value} takes one source file")
    else:
        for source in command.sources:
            _build_alone(stages, source)


def _build_alone(stages: Stages, source: Source) -> None:
    goal, output = stages.command.goal, stages.command.output
    if goal is Goal.PREPROCESSED:
        data = without_core_qualifiers(_preprocess(stages, source, output)).encode(ENCODING)
        if output and output != Path("-"):
            output.write_bytes(data)
        else:
            _show(data)
    elif goal is Goal.SYNTAX_CHECK:
        for text in stages.texts_to_compile(source, stages.preprocess(source)):
            stages.compile(source, text, [goal.value])
    else:
        output = output or Path(source.path.stem + _OUTPUT_SUFFIXES[goal])
        texts = stages.texts_to_compile(source, _preprocess(stages, source, output))
        if goal is Goal.OBJECT:
            _show(stages.compile_object(source, texts, output))
        elif len(texts) == 1:
            _show(stages.compile(source, texts[0], [goal.value, "-o", output]))
        else:
            raise ValueError(f"{source.path} is built for two kinds of core, so -S cannot take it")


def _build_and_combine(stages: Stages) -> None:
    command = stages.command
    output = command.output or Path("a.out")
    _protect(stages, [output], [])
    with TemporaryDirectory(prefix="asctwin-") as scratch:
        objects = {
            source: Path(scratch, f"{index}-{source.path.stem}.o")
            for index, source in enumerate(command.sources)
        }
        for source, path in objects.items():
            texts = stages.texts_to_compile(source, _preprocess(stages, source, output))
            stages.compile_object(source, texts, path)
        if command.goal is Goal.STATIC_LIBRARY:
            output.unlink(missing_ok=True)  # ar would keep the old members
            stages.archive(objects, output)
        else:
            _show(stages.link(objects, output))


def _preprocess(stages: Stages, source: Source, output: Path | None) -> str:
    """Also writes the rule for make. Only now are the headers known that no output may replace."""
    flags = list(stages.command.dependency_flags)
    rule_file = next((Path(value) for flag, value in pairwise(flags) if flag == "-MF"), None)
    if "-MD" in flags or "-MMD" in flags:
        # The preprocessor never sees -o, so the names that follow from it are spelled out.
        rule_file = rule_file or (output or Path(source.path.name)).with_suffix(".d")
        if stages.command.goal is not Goal.PREPROCESSED and not {"-MT", "-MQ"} & set(flags):
            flags += ["-MQ", str(output)]
    outputs = [path for path in (output, rule_file) if path]
    _protect(stages, outputs, [])
    with TemporaryDirectory(prefix="asctwin-") as scratch:
        draft = Path(scratch, "rule")
        text = stages.preprocess(source, [*flags, "-MF", str(draft)] if rule_file else flags)
        rule = draft.read_bytes() if rule_file else b""
    if "-M" in flags or "-MM" in flags:  # the rule is then the only output
        words = re.findall(rb"(?:\\ |\S)+", rule or text.encode(ENCODING))
        _protect(stages, outputs, (os.fsdecode(word).replace("\\ ", " ") for word in words))
    else:
        _protect(stages, outputs, included_files(text))
    if rule_file == Path("-"):
        _show(rule)
    elif rule_file:
        rule_file.write_bytes(rule)
    return text


def _protect(stages: Stages, outputs: Sequence[Path], headers: Iterable[str]) -> None:
    """The compiler's own guard cannot see the source, which reaches it through a pipe."""
    if not (existing := list(filter(Path.is_file, outputs))):
        return
    command = stages.command
    folders, libraries = command.library_files()
    inputs: list[str | Path] = [
        *(source.path for source in command.sources),
        *(item for item in command.link_items if isinstance(item, str) and item[0] != "-"),
        *(Path(folder, library) for folder in folders for library in libraries),
        *(path for _, path in stages.options.user_values("-include", "-imacros")),
        *command.response_files,
        *headers,
    ]
    protect_inputs(existing, map(Path, inputs))


def _show(output: bytes) -> None:
    sys.stdout.buffer.write(output)
