"""Sorts a compiler command line, in g++'s or the vendor's spelling, by the stage that needs it."""

import os
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from asctwin.arch import Card, card_named, unmodelled_warning
from asctwin.driver.flags import SIMD_FLAGS


class Goal(Enum):
    """What the command makes. The value is the compiler's flag for it."""

    PROGRAM = ""
    STATIC_LIBRARY = "-lib"
    OBJECT = "-c"
    ASSEMBLY = "-S"
    SYNTAX_CHECK = "-fsyntax-only"
    PREPROCESSED = "-E"


@dataclass(frozen=True)
class Source:
    path: Path
    is_c: bool = False


@dataclass
class Command:
    goal: Goal = Goal.PROGRAM
    output: Path | None = None
    checked: bool = True
    host: bool = False  # plain C++ that holds no kernel
    auto_sync: bool = True
    simt: bool = False
    simd: str | None = None
    compiler: str | None = None
    verbose: bool = False
    preprocessor_flags: list[str] = field(default_factory=list)
    dependency_flags: list[str] = field(default_factory=list)
    common_flags: list[str] = field(default_factory=list)
    link_items: list[str | Source] = field(default_factory=list)  # order matters to the linker
    card: Card | None = None  # None for the default one
    other_device: str | None = None
    response_files: list[Path] = field(default_factory=list)

    def library_files(self) -> tuple[list[str], list[str]]:
        """The folders that -L names, and the files that -l may mean."""
        words = (item for item in self.link_items if isinstance(item, str))
        parts = [part for word in words for part in (word.split(",") if "-Wl," in word else [word])]
        names = [
            name
            for part in parts
            if part.startswith("-l")
            for name in (f"lib{part[2:]}.a", f"lib{part[2:]}.so", part.removeprefix("-l:"))
        ]
        return [part[2:] for part in parts if part.startswith("-L")], names

    @property
    def sources(self) -> list[Source]:
        return [item for item in self.link_items if isinstance(item, Source)]


_KERNEL_SUFFIXES = (".asc", ".cce", ".cpp", ".cc", ".cxx", ".c++")
_GOALS = {goal.value: goal for goal in Goal if goal.value} | {
    "-dc": Goal.OBJECT,
    "--cce-build-static-lib": Goal.STATIC_LIBRARY,
}
# Each of these takes a value, attached or as the next argument.
_PREPROCESSOR_OPTIONS = (
    *("-D", "-U", "-I", "-include", "-imacros", "-isystem", "-iquote", "-idirafter"),
    "-Xpreprocessor",
)
_DEPENDENCY_OPTIONS = ("-MF", "-MT", "-MQ")
_LINKER_OPTIONS = ("-l", "-L", "-Xlinker")
_COMMON_OPTIONS_WITH_SEPARATE_VALUE = ("--param", "--sysroot", "-isysroot", "-target", "-mllvm")
_LINKER_SWITCHES = ("-Wl,", "-shared", "--shared", "-static", "-rdynamic", "-fuse-ld=", "-pie")
CHIP_OPTIONS = ("--npu-arch", "--npu-soc", "--cce-aicore-arch", "--cce-soc-version")
# These steer the device's code generation, or find the toolkit.
_IGNORED_PREFIXES = (
    *("--cce-", "-cce-", "--run-mode", "--sanitizer", "--gcc-toolchain", "--asc-"),
    *("--save-temp-files", "-sanitizer"),
    # One compiler builds both sides, so what these enclose goes to both.
    *("-Xhost-", "-Xaicore-", "-forward-options-to-host-compiler"),
)
# asctwin's library stands in for these.
TOOLKIT_LIBRARIES = (
    *("ascendcl", "acl_rt", "runtime", "ascendc_runtime", "nnopbase", "opapi", "tiling_api"),
    *("register", "platform", "graph_base", "unified_dlog", "c_sec", "ascendalog"),
    *("profapi", "mmpa", "ascend_dump", "error_manager", "metadef", "exe_graph"),
    *("ascend_hal", "msprofiler", "rt2_registry", "graph", "opp_registry", "acl_op_compiler"),
    *("opapi_nn", "opapi_math", "ops_base", "cpudebug_acl_stub", "runtime_camodel"),
    "npu_drv",
)
NO_FINAL_CLEAN = "--cce-no-dcache-flush"
_OTHER_NO_FINAL_CLEAN = "-cce-aicore-dcci-before-kernel-end=false"
# A file in the include folder of `asctwin env`, whose headers the driver already searches.
HOME_INCLUDE_MARK = ".asctwin-headers"
# CMake names this response file, and a `--`, only for the sake of compile_commands.json.
_EDITOR_FILE = "/asctwin-editor.rsp"
_OLD_STANDARD = re.compile(r"-std=(c|gnu)\+\+(98|03|0x|11|1y|14|1z|17)")


def parse_command(arguments: Sequence[str]) -> Command:
    command = Command()
    arguments = [word for word in arguments if word != "--" and not word.endswith(_EDITOR_FILE)]
    command.response_files = [Path(word[1:]) for word in arguments if word.startswith("@")]
    if "--host" not in arguments and (installed := os.environ.get("ASCTWIN_SOC")):
        _choose_chip(command, installed)
    language = "none"
    remaining = _expand_response_files(arguments)
    for argument in remaining:
        if not argument.startswith("-"):
            command.link_items.append(_classify_input(argument, language))
        elif argument.startswith("-x"):
            language = _value(argument, "-x", remaining)
        elif not (
            _take_own_option(command, argument, remaining) or _take_vendor_option(command, argument)
        ):
            _take_compiler_option(command, argument, remaining)
    if command.checked and "-s" in command.common_flags:  # a report needs the debugging information
        command.common_flags = [flag for flag in command.common_flags if flag != "-s"]
    if "--kernel-library" in arguments:
        command.preprocessor_flags += _workspace_macro(command.preprocessor_flags)
    if command.other_device:
        print(f"asctwin: warning: {unmodelled_warning(command.other_device)}", file=sys.stderr)
    return command


def _workspace_macro(flags: Sequence[str]) -> list[str]:
    """In ascendc_library, two macros say which of a kernel's arguments is its workspace."""
    names = {flag.partition("=")[0] for flag in flags}
    place = 2 if "HAVE_TILING" in names else 1
    return ["-D", f"ASCTWIN_WORKSPACE_FROM_END={place}"] if "HAVE_WORKSPACE" in names else []


def _expand_response_files(arguments: Sequence[str]) -> Iterator[str]:
    for argument in arguments:
        if argument.startswith("@"):
            yield from shlex.split(Path(argument[1:]).read_text())
        else:
            yield argument


def _value(argument: str, option: str, remaining: Iterator[str]) -> str:
    attached = argument.removeprefix(option)
    value = (attached.removeprefix("=") if option.startswith("--") else attached) or next(
        remaining, ""
    )
    if not value:
        raise ValueError(f"{option} needs a value")
    return value


def _classify_input(name: str, language: str) -> str | Source:
    path = Path(name)
    if not path.exists():
        raise FileNotFoundError(f"no such file: {name}")
    if path.is_dir():
        raise IsADirectoryError(f"{name} is a folder, not a file")
    if language == "c" or (language == "none" and path.suffix == ".c"):
        return Source(path, is_c=True)
    is_kernel = path.suffix == ".C" or path.suffix.lower() in _KERNEL_SUFFIXES
    if language in ("asc", "cce", "c++") or (language == "none" and is_kernel):
        return Source(path)
    if language != "none":
        raise ValueError(f"-x takes asc, c++, c or none, not '{language}'")
    if path.suffix in (".h", ".hpp"):
        raise ValueError(f"{name} is a header; give the source file that includes it, or -x asc")
    return name


def _take_own_option(command: Command, argument: str, remaining: Iterator[str]) -> bool:
    option = argument.partition("=")[0]
    if argument in ("--fast", "--checked"):
        command.checked = argument == "--checked"
    elif argument == "--host":
        command.host, command.checked = True, False
    elif argument == "--verbose":
        command.verbose = True
    elif option == "--compiler":
        command.compiler = _value(argument, option, remaining)
    elif option == "--simd":
        command.simd = _value(argument, option, remaining)
        if command.simd not in SIMD_FLAGS:
            raise ValueError(f"--simd takes {', '.join(SIMD_FLAGS)}, not '{command.simd}'")
    else:
        return argument == "--kernel-library"
    return True


def _take_vendor_option(command: Command, argument: str) -> bool:
    option, _, value = argument.partition("=")
    if option in CHIP_OPTIONS:
        if not value:
            raise ValueError(f"{option} needs a value, as in --npu-arch=dav-3510")
        _choose_chip(command, value)
    elif option == "--enable-simt":
        command.simt = True
    elif argument in (NO_FINAL_CLEAN, _OTHER_NO_FINAL_CLEAN):
        command.preprocessor_flags += ["-D", "ASCTWIN_CLEANS_CACHE_AT_END=0"]
    elif option == "--cce-auto-sync":
        if value not in ("", "on", "off"):
            raise ValueError(f"--cce-auto-sync takes on or off, not '{value}'")
        command.auto_sync = value != "off"
    else:
        return argument.startswith(_IGNORED_PREFIXES)
    return True


def _choose_chip(command: Command, name: str) -> None:
    """The last option counts, but an architecture does not undo the choice of one of its parts."""
    card, chosen = card_named(name), command.card
    command.other_device = None if card else name
    if not (card and chosen and name.startswith("dav-") and card.generation == chosen.generation):
        command.card = card


def _take_compiler_option(command: Command, argument: str, remaining: Iterator[str]) -> None:
    def matching(options: Sequence[str]) -> str | None:
        return next((option for option in options if argument.startswith(option)), None)

    if argument in _GOALS:
        command.goal = max(command.goal, _GOALS[argument], key=list(Goal).index)
    elif argument in ("-M", "-MM"):
        command.goal = Goal.PREPROCESSED
        command.dependency_flags.append(argument)
    elif argument in ("-MD", "-MMD", "-MP", "-MG"):
        command.dependency_flags.append(argument)
    elif argument.startswith("-o"):
        command.output = Path(_value(argument, "-o", remaining))
    elif option := matching(_DEPENDENCY_OPTIONS):
        command.dependency_flags += [option, _value(argument, option, remaining)]
    elif option := matching(_PREPROCESSOR_OPTIONS):
        value = _value(argument, option, remaining)
        if option not in ("-I", "-isystem") or not os.path.exists(f"{value}/{HOME_INCLUDE_MARK}"):  # noqa: PTH110 (never raises)
            command.preprocessor_flags += [option, value]
    elif argument.startswith("-Wp,"):
        command.preprocessor_flags.append(argument)
    elif option := matching(_LINKER_OPTIONS):
        value = _value(argument, option, remaining)
        if option == "-Xlinker":
            command.link_items += [option, value]
        elif not (option == "-l" and value in TOOLKIT_LIBRARIES):
            command.link_items.append(option + value)
    elif argument.startswith(_LINKER_SWITCHES):
        command.link_items.append(argument)
    elif argument in _COMMON_OPTIONS_WITH_SEPARATE_VALUE:
        value = _value(argument, argument, remaining)
        if not (argument == "-mllvm" and _take_vendor_option(command, value)):
            command.common_flags += [argument, value]
    elif argument in ("-ffast-math", "-Ofast"):
        raise ValueError(f"{argument} would change the kernel's results")
    elif not _OLD_STANDARD.fullmatch(argument):  # asctwin's headers need C++20
        command.common_flags.append(argument)
