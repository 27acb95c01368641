"""The three stages of a build: preprocessing, compiling and linking."""

import codecs
import re
import shutil
import sys
from collections.abc import Mapping, Sequence, Set
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from asctwin.driver.arguments import Command, Goal, Source
from asctwin.driver.build.conditional_lines import remember_lines, remembered_lines
from asctwin.driver.build.options import Options
from asctwin.driver.build.precompiled import Precompiler
from asctwin.driver.build.tools import Outcome, run_tool
from asctwin.driver.cache_folder import digest, generated_file
from asctwin.driver.core_kinds import KernelSource, Role, without_core_qualifiers
from asctwin.driver.errors import CompilerError, SourceError
from asctwin.driver.rewrite.conditionals import ambiguous_conditionals
from asctwin.driver.rewrite.passes import resolve_conditionals, rewrite
from asctwin.driver.rewrite.tokens import ENCODING
from asctwin.driver.rules.marking import mark_violations, without_marks
from asctwin.driver.rules.namesakes import CLASH, namesake_notes, with_host_namesakes_renamed

_Words = Sequence[str | Path]
_CUBE_BUILD = "-DASCTWIN_CUBE_BUILD"
# Link-time optimization would leave no symbols to keep apart.
_JOINED_FLAGS = ("-fno-lto",)


class Stages:
    def __init__(self, command: Command, keep_messages: bool = False) -> None:
        """With `keep_messages`, a failing compiler's messages go into the CompilerError."""
        self.command = command
        self.options = Options(command)
        self._keep_messages = keep_messages

    def preprocess(self, source: Source, extra_flags: Sequence[str] = ()) -> str:
        _refuse_utf16(source.path)
        flags = [*self.options.code_flags(source), *self.options.preprocessor_flags(source)]
        language = "c" if source.is_c else "c++"
        arguments = [*flags, *extra_flags, "-E", "-x", language, str(source.path)]
        return self._finish(self._explained(self._call(arguments), "")).decode(ENCODING)

    def texts_to_compile(self, source: Source, preprocessed: str) -> list[str]:
        """One, or if the two kinds of core read it differently, the vector and the cube core's."""
        if source.is_c or self.command.host:
            return [preprocessed]
        vector = KernelSource(preprocessed)
        cube = None
        if vector.may_hide_cube_code(source.path):
            twin = self.preprocess(source, [_CUBE_BUILD])
            vector, cube = KernelSource(preprocessed, twin), KernelSource(twin, preprocessed)
        texts = [vector.text()]
        if vector.has_cube_code():
            cube = cube or KernelSource(self.preprocess(source, [_CUBE_BUILD]))
            is_whole_program = self.command.goal is Goal.PROGRAM and len(self.command.sources) == 1
            if is_whole_program and not vector.has_vector_code():
                texts = [cube.text()]
            elif cube.text() != texts[0]:
                unit = digest(texts[0].encode(ENCODING))[:16]
                texts = [vector.text(Role.VECTOR, unit), cube.text(Role.CUBE, unit)]
        return [self._apply_rules(source, text) for text in texts]

    def compile_object(
        self,
        source: Source,
        texts: Sequence[str],
        output: Path,
        spellings: Mapping[str, str] | None = None,
    ) -> bytes:
        """`texts` are from texts_to_compile."""
        if len(texts) == 1:
            return self.compile(source, texts[0], ["-c", "-o", output], spellings)
        # Most sources have one build, and need neither.
        from multiprocessing.pool import ThreadPool

        from asctwin.driver.build.cube_object import join_builds

        # The first build gives the warnings. A unique symbol cannot be made local.
        quiet = ["-w"] if self.options.compiler(source).is_clang else ["-w", "-fno-gnu-unique"]
        with (
            TemporaryDirectory(prefix="asctwin-", ignore_cleanup_errors=True) as scratch,
            ThreadPool(1) as beside,
        ):
            vector, cube = Path(scratch, "vector.o"), Path(scratch, "cube.o")
            cube_flags: list[str | Path] = [*_JOINED_FLAGS, *quiet, "-c", "-o", cube]
            cube_build = (source, texts[1], cube_flags, spellings)
            attempt = beside.apply_async(Stages(self.command, True).compile, cube_build)
            self.compile(source, texts[0], [*_JOINED_FLAGS, "-c", "-o", vector], spellings)
            attempt.wait()
            if not attempt.successful():
                self.compile(*cube_build)  # for its messages
            join_builds(vector, cube, output, self.options.toolchain.compiler, self._run_tool)
            copy_coverage_notes(Path(scratch), output.parent)
        return b""

    def _apply_rules(self, source: Source, preprocessed: str) -> str:
        """Adds the calls that report C++ which the card's compiler would refuse."""
        if not self.options.applies_rules():
            return preprocessed

        def host_pass(macros: Set[str]) -> str | None:
            given = {value.partition("=")[0] for _, value in self.options.user_values("-D")}
            lines = "".join(f"#undef {macro}\n" for macro in sorted(macros - given))
            outcome = self._call(
                [
                    *self.options.code_flags(source),
                    *self.options.own_preprocessor_flags(source),
                    *("-include", generated_file("host_pass.h", lines)),
                    *self.command.preprocessor_flags,
                    *("-E", "-x", "c++", source.path),
                ]
            )
            text = without_core_qualifiers(outcome.output.decode(ENCODING))
            return text if outcome.succeeded else None

        return mark_violations(preprocessed, host_pass)

    def compile(
        self,
        source: Source,
        preprocessed: str,
        goal_flags: _Words,
        spellings: Mapping[str, str] | None = None,
    ) -> bytes:
        """Returns the compiler's output. `spellings` say how messages should name the files."""
        arguments = [*self.options.compile_flags(source), *goal_flags]
        try:
            if source.is_c:
                outcome = self._call([*arguments, "-x", "cpp-output", "-"], preprocessed)
            else:
                outcome = self._compile_cxx(source, arguments, preprocessed)
                if not outcome.succeeded and _only_gcc_refuses(outcome.messages):
                    arguments.append("-fpermissive")
                    outcome = self._compile_cxx(source, arguments, preprocessed)
                if not outcome.succeeded and CLASH.search(outcome.messages):
                    outcome = self._compile_sides_apart(source, arguments, preprocessed, outcome)
                # A rule that misread the source must not keep it from building.
                if not outcome.succeeded and (plain := without_marks(preprocessed)) != preprocessed:
                    outcome = self._compile_cxx(source, arguments, plain)
        except SourceError as error:
            raise SourceError(_respell(str(error), spellings or {})) from None
        outcome = self._explained(outcome, preprocessed)
        return self._finish(outcome._replace(messages=_respell(outcome.messages, spellings or {})))

    def link(self, objects: Mapping[Source, Path], output: Path) -> bytes:
        items = [objects[i] if isinstance(i, Source) else i for i in self.command.link_items]
        runtime = self.options.runtime_link_flags()
        return self.run_compiler([*self.command.common_flags, *items, *runtime, "-o", output])

    def archive(self, objects: Mapping[Source, Path], output: Path) -> None:
        members = [objects[i] if isinstance(i, Source) else i for i in self.command.link_items]
        words = ["ar", "rcs", output, *(m for m in members if not str(m).startswith("-"))]
        self._run_tool(words)

    def run_compiler(self, arguments: _Words) -> bytes:
        return self._finish(self._call(arguments))

    def _run_tool(self, words: _Words) -> bytes:
        return self._finish(run_tool(words, verbose=self.command.verbose))

    def _compile_sides_apart(
        self, source: Source, arguments: _Words, text: str, failure: Outcome
    ) -> Outcome:
        """For a host function and a device function that have one signature."""
        renamed = with_host_namesakes_renamed(text, failure.messages)
        outcome = failure if renamed == text else self._compile_cxx(source, arguments, renamed)
        if outcome.succeeded:
            return outcome
        return outcome._replace(messages=outcome.messages + namesake_notes(text, failure.messages))

    def _compile_cxx(self, source: Source, arguments: _Words, text: str) -> Outcome:
        precompiler = Precompiler(self.options, source, self._rewrite)
        with ExitStack() as held:
            if split := precompiler.split(text, held):
                outcome = self._compile_rewritten(source, [*arguments, *split.flags], split.rest)
                if outcome.succeeded or not precompiler.may_have_caused(outcome.messages):
                    return outcome
        return self._compile_rewritten(source, arguments, self._rewrite(text))

    def _compile_rewritten(self, source: Source, arguments: _Words, text: str) -> Outcome:
        """Tries again for as long as the compiler finds new ambiguous conditionals."""
        arguments = [*arguments, "-x", "c++-cpp-output", "-"]
        if self.command.host:
            return self._call(arguments, text)
        kernel = self.options.main_file(source)
        guessed = remembered_lines(kernel)
        lines = set(guessed)
        is_clang = self.options.compiler(source).is_clang
        while True:
            # Each arm is repeated in a decltype.
            quiet = ["-Wno-unevaluated-expression"] if lines and is_clang else []
            outcome = self._call([*arguments, *quiet], resolve_conditionals(text, lines))
            complaints = "" if outcome.succeeded else outcome.messages
            if found := ambiguous_conditionals(complaints) - lines:
                lines |= found
            elif any(f"{path}:{line}:" in complaints for path, line in guessed):
                lines, guessed = set(), set()
                remember_lines(kernel, lines)
            else:
                if lines != guessed:
                    remember_lines(kernel, lines)
                return outcome

    def _rewrite(self, text: str) -> str:
        return text if self.command.host else rewrite(text)

    def _call(self, arguments: _Words, text: str = "") -> Outcome:
        shows_colour = not self._keep_messages and sys.stderr.isatty()
        colour = ["-fdiagnostics-color=always"] if shows_colour else []
        words = [*self.options.toolchain.compiler, *colour, *arguments]
        return run_tool(words, text.encode(ENCODING), verbose=self.command.verbose)

    def _explained(self, outcome: Outcome, preprocessed: str) -> Outcome:
        if not outcome.messages or self.command.verbose:
            return outcome
        from asctwin.driver.build.messages import explain  # most builds have none

        messages = explain(outcome.messages, preprocessed, self.options.own_dirs())
        return outcome._replace(messages=messages)

    def _finish(self, outcome: Outcome) -> bytes:
        messages = outcome.messages.encode(errors="surrogateescape").decode(errors="replace")
        if outcome.succeeded or not self._keep_messages:
            sys.stderr.write(messages)
            messages = ""
        if not outcome.succeeded:
            raise CompilerError(f"{outcome.tool} failed:\n{messages}")
        return outcome.output


def _only_gcc_refuses(messages: str) -> bool:
    """A member that is named like a type which its class has used. The card's compiler is clang."""
    errors = [
        line for line in messages.splitlines() if "error: " in line and not CLASH.search(line)
    ]
    return bool(errors) and all("changes meaning of" in error for error in errors)


def copy_coverage_notes(source: Path, target: Path) -> None:
    """With -ftest-coverage, g++ leaves them beside an object. They go where its code goes."""
    for notes in source.glob("*.gcno"):
        shutil.copy(notes, target)


def _refuse_utf16(path: Path) -> None:
    """g++ would answer with a warning for every other byte."""
    if path.is_file() and path.read_bytes().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise SourceError(f"{path}:1: error: compilers cannot read UTF-16; save the file as UTF-8")


def _respell(messages: str, spellings: Mapping[str, str]) -> str:
    if not (messages and spellings):
        return messages
    paths = "|".join(map(re.escape, spellings))
    return re.sub(rf"({paths})(?=:)", lambda path: spellings[path[0]], messages)
