"""`asctwin run`, `asctwin profile`, `asctwin cc`, `asctwin flags` and `asctwin prefix`."""

import argparse
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from asctwin.cli.common import ExitCode, Subparsers, positive_count, positive_number, report_path

if TYPE_CHECKING:
    from asctwin.driver.arguments import Command

_BUILD_OPTIONS = """\
build options:
  --npu-arch=ARCH         dav-3510 for the Ascend 950 (the default), or dav-2201 for the 910B
  --npu-soc=PART          one part, such as Ascend910B4, which also sets the number of cores
  --fast                  no checks, and all of this machine's threads
  --cce-auto-sync=on|off  whether the vendor's compiler would add its own waits (default: on)
  --enable-simt           read <<<a, b>>> as a grid and its threads
  --compiler PATH         the C++ compiler (default: $ASCTWIN_CXX, or c++)
  --simd TARGET           avx512, avx2, ssse3 or neon (default: the best for this CPU)
  --verbose               print each compiler command, and its messages in full
  -D, -I, -O, -g, -l ...  go to the compiler, and the vendor's flags are accepted
"""


def register(subparsers: Subparsers) -> None:
    # argparse must leave compiler flags alone, so these parsers know no option prefix.
    for name, summary, handler in (
        ("run", "build and run an Ascend C program", _run),
        ("profile", "run a program, and predict its kernels' time on the card", _profile),
        ("cc", "stand in for the compiler in a build", _cc),
        ("flags", "print what clangd needs to read a kernel", _flags),
    ):
        parser = subparsers.add_parser(name, help=summary, prefix_chars="\0", add_help=False)
        parser.add_argument("words", nargs=argparse.REMAINDER)
        parser.set_defaults(handler=handler)
    summary = "print the folder to give CMake as CMAKE_PREFIX_PATH"
    subparsers.add_parser("prefix", help=summary, description=summary).set_defaults(handler=_prefix)


def _parser(command: str, usage: str, description: str) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        prog=f"asctwin {command}",
        usage=f"%(prog)s {usage}",
        description=description,
        epilog=_BUILD_OPTIONS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )


def _add_run_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--timeout", type=positive_number, metavar="SECONDS", help="limit the run's time"
    )
    parser.add_argument(
        "--cores", type=positive_count, metavar="N", help="vector cores (default: the chip's)"
    )
    parser.add_argument(
        "--ub-bytes", type=positive_count, metavar="N", help="UB size (default: the chip's)"
    )
    parser.add_argument(
        "--report", type=report_path, metavar="FILE", help="write .html, .json or .sarif"
    )
    parser.add_argument(
        "--disable",
        action="append",
        default=[],
        metavar="WHAT",
        help="switch off findings: KIND, FILE:LINE or FILE:LINE:KIND",
    )
    parser.add_argument(
        "--check-finite",
        action="store_true",
        help="report the first instruction that makes NaN or infinity of finite inputs",
    )
    parser.add_argument("--gdb", action="store_true", help="build with -O0 -g, and start in gdb")


def _parse_run(
    parser: argparse.ArgumentParser, words: list[str]
) -> tuple[argparse.Namespace, "Command", list[str]]:
    """The options, the build, and the words after `--`."""
    from asctwin.arch import check_platform
    from asctwin.driver.arguments import Goal, parse_command

    split = words.index("--") if "--" in words else len(words)
    options, build_words = parser.parse_known_args(words[:split])
    options.has_build = bool(set(build_words) - {"--fast", "--checked"})
    command = parse_command(["-O0", "-g", *build_words] if options.gdb else build_words)
    if command.goal is not Goal.PROGRAM or command.output:
        name = parser.prog.split()[-1]
        parser.error(f"{name} makes no file of its own; use `asctwin cc` for -o, -c, -S and -E")
    if options.gdb and (options.timeout or options.report):
        parser.error("--gdb cannot be used with --timeout or --report")
    check_platform(options.cores, options.ub_bytes)
    if options.check_finite and not command.checked:
        parser.error("--check-finite cannot be used with --fast")
    return options, command, words[split + 1 :]


def _build(command: "Command") -> Path | None:
    """None once its errors have been printed."""
    from asctwin.driver.build.cache import build_cached
    from asctwin.driver.build.stages import Stages
    from asctwin.driver.errors import CompilerError, SourceError

    try:
        return build_cached(Stages(command))
    except SourceError as error:
        print(error, file=sys.stderr)
    except CompilerError:
        pass
    return None


def _start(call: list[str], options: argparse.Namespace, more: Mapping[str, object]) -> int:
    from asctwin.driver.program import debug_program, run_program

    settings = {
        "ASCTWIN_CORES": options.cores,
        "ASCTWIN_UB_BYTES": options.ub_bytes,
        "ASCTWIN_DISABLE": ",".join(options.disable),
        "ASCTWIN_CHECK_FINITE": int(options.check_finite),
        **more,
    }
    environment = {name: str(value) for name, value in settings.items() if value}
    if options.gdb:
        debug_program(call, environment)
    return run_program(call, environment, options.timeout)


def _title(command: "Command") -> str:
    return " ".join(source.path.name for source in command.sources)


def _run(arguments: argparse.Namespace) -> int:
    parser = _parser(
        "run",
        "FILE... [options] [-- program arguments]",
        "Builds the files into one program, or finds it in the cache, and runs it here.",
    )
    _add_run_options(parser)
    options, command, program_words = _parse_run(parser, arguments.words)
    if not (program := _build(command)):
        return ExitCode.BAD_INPUT

    def run(records: Path | None = None) -> int:
        return _start([str(program), *program_words], options, {"ASCTWIN_REPORT_JSON": records})

    if not options.report:
        return run()
    from asctwin.report.writing import run_with_report

    return run_with_report(options.report, _title(command), run)


def _profile(arguments: argparse.Namespace) -> int:
    from asctwin.cli import profile

    parser = _parser(
        "profile",
        "FILE... [options] [-- program arguments]\n       %(prog)s [options] -- COMMAND...",
        "Runs a program as `asctwin run` does, or a command whose kernels asctwin has built,\n"
        "and predicts the time of each launch on the card. Here --fast only skips the checks.",
    )
    _add_run_options(parser)
    profile.add_options(parser)
    options, command, call = _parse_run(parser, arguments.words)
    if options.gdb and (options.trace or options.csv or options.against):
        parser.error("--gdb cannot be used with --trace, --csv or --against")
    sources = [source.path for source in command.sources]
    session = profile.make_session(options, sources, command.checked)
    if options.has_build or not call:
        command.checked = True  # only such a build describes its instructions
        if not (program := _build(command)):
            return ExitCode.BAD_INPUT
        call = [str(program), *call]
    if options.gdb:
        return _start(call, options, session.settings())
    title = _title(command) or Path(call[0]).name
    return profile.run_profiled(session, title, lambda settings: _start(call, options, settings))


def _cc(arguments: argparse.Namespace) -> int:
    from asctwin.driver.cc import stand_in_for_compiler

    if not arguments.words or {"-h", "-help", "--help"} & set(arguments.words):
        description = "Compiles and links Ascend C, with the arguments and outputs of g++."
        _parser("cc", "[options] [compiler arguments]", description).print_help()
        return ExitCode.OK if arguments.words else ExitCode.BAD_INPUT
    return stand_in_for_compiler(arguments.words)


def _flags(arguments: argparse.Namespace) -> int:
    from asctwin.driver.arguments import parse_command
    from asctwin.driver.build.options import Options

    description = "Prints the flags with which clangd reads Ascend C, one to a line."
    parser = _parser("flags", "[options] > compile_flags.txt", description)
    _, words = parser.parse_known_args(arguments.words)
    print(*Options(parse_command(words)).editor_flags(), sep="\n")
    return ExitCode.OK


def _prefix(_: argparse.Namespace) -> int:
    from asctwin.installation import install_prefix

    print(install_prefix())
    return ExitCode.OK
