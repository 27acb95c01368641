"""A stand-in for the compiler: the same arguments and outputs. It keeps no object file."""

import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from asctwin.driver.arguments import Goal, Source, parse_command
from asctwin.driver.build.stages import Stages
from asctwin.driver.errors import CompilerError, SourceError
from asctwin.driver.rewrite.tokens import ENCODING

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
        data = stages.preprocess(source, stages.command.dependency_flags).encode(ENCODING)
        if output:
            output.write_bytes(data)
        else:
            _show(data)
    elif goal is Goal.SYNTAX_CHECK:
        stages.compile(source, stages.preprocess(source), [goal.value])
    else:
        output = output or Path(source.path.stem + _OUTPUT_SUFFIXES[goal])
        _refuse_to_overwrite_source(stages, output)
        text = stages.preprocess(source, _dependency_flags(stages, output))
        _show(stages.compile(source, text, [goal.value, "-o", output]))


def _build_and_combine(stages: Stages) -> None:
    command = stages.command
    output = command.output or Path("a.out")
    _refuse_to_overwrite_source(stages, output)
    with TemporaryDirectory(prefix="asctwin-") as scratch:
        objects = {
            source: Path(scratch, f"{index}-{source.path.stem}.o")
            for index, source in enumerate(command.sources)
        }
        for source, path in objects.items():
            text = stages.preprocess(source, _dependency_flags(stages, output))
            stages.compile(source, text, ["-c", "-o", path])
        if command.goal is Goal.STATIC_LIBRARY:
            output.unlink(missing_ok=True)  # ar would keep the old members
            stages.archive(objects, output)
        else:
            _show(stages.link(objects, output))


def _show(output: bytes) -> None:
    sys.stdout.buffer.write(output)


def _refuse_to_overwrite_source(stages: Stages, output: Path) -> None:
    # The compiler's own guard cannot see the source, which reaches it through a pipe.
    if output.exists() and any(output.samefile(source.path) for source in stages.command.sources):
        raise ValueError(f"the output {output} is one of the source files")


def _dependency_flags(stages: Stages, output: Path) -> list[str]:
    """The preprocessor never sees -o, so the names that follow from it are spelled out."""
    flags = list(stages.command.dependency_flags)
    if "-MD" in flags or "-MMD" in flags:
        if "-MF" not in flags:
            flags += ["-MF", str(output.with_suffix(".d"))]
        if "-MT" not in flags and "-MQ" not in flags:
            flags += ["-MQ", str(output)]
    return flags
