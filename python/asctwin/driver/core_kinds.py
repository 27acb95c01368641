"""Which kinds of core a source's kernels run on, and the code with which each then starts.

A source without cube code is left as it is. In any other, each kernel first names its type, so
that the launch can start the right cores. Where the source reads differently for the two kinds,
it is compiled twice, and the vector build's kernel passes a cube core on to the other's.
See asctwin/launch/kernel_start.h.
"""

import re
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from asctwin.driver.build.preprocessed import included_files
from asctwin.driver.rewrite.kernel_heads import KernelHead, kernel_heads
from asctwin.driver.rewrite.passes import pieces_of
from asctwin.driver.rewrite.tokens import NOT_CODE, Tokens, is_system_header
from asctwin.driver.rules.outline import Outline
from asctwin.driver.rules.reach import words_reached

_VECTOR_ONLY, _CUBE_ONLY = "KERNEL_TYPE_AIV_ONLY", "KERNEL_TYPE_AIC_ONLY"
_MIXED, _UNSTATED = "KERNEL_TYPE_MIX_AIC_1_2", "KERNEL_TYPE_MAX"
_TYPES_BY_RATIO = {
    ("0", "1"): _VECTOR_ONLY,
    ("1", "0"): _CUBE_ONLY,
    ("1", "1"): "KERNEL_TYPE_MIX_AIC_1_1",
    ("1", "2"): _MIXED,
}
_CUBE_ALONE = frozenset({_CUBE_ONLY, "KERNEL_TYPE_MIX_AIC_1_0"})
_VECTOR_ALONE = frozenset({_VECTOR_ONLY, "KERNEL_TYPE_MIX_AIV_1_0"})
_CORE_MACRO = re.compile(rb"__DAV_\w*(?:CUBE|VEC)__")
_QUALIFIER_NAME = "asctwin_cores"
_QUALIFIER = re.compile(rf"{_QUALIFIER_NAME}\s*\(([^()]*)\)")
_GAP = r"(?:\s|#.*\n)*"
_STATEMENT = re.compile(rf'"asctwin kernel type;"{_GAP}"([^"]*)"{_GAP}";"{_GAP}"([^"]*)"')
_PLAIN_COMPARISON = re.compile(r"\(*(\d+)[uUlL]*\)* *== *\(*(\d+)[uUlL]*\)*")
# The vendor's compiler takes a kernel's type from its instructions. These names stand in for them.
_CUBE_WORDS = frozenset(
    {"Mmad", "MmadMx", "MmadWithSparse", "Fixpipe", "SetTensorA"}
    | {"asc_mmad", "asc_mmad_mx", "asc_mmad_sparse"}
)
# What REGIST_MATMUL_OBJ declares for objects that vector cores call.
_SERVED_MATMULS = "asctwin_served_matmuls_"
_VECTOR_WORDS = frozenset({"VECIN", "VECOUT", "VECCALC", "__ubuf__", "UB"})
_HINT = re.compile(rf"Mmad|Fixpipe|SetTensorA|asc_mmad|AIC_MODE|{_QUALIFIER_NAME}\s*\((?!0,)")
# The compiler's own spelling of __aicore__ and __host_aicore__. No name follows an index.
_BRACKETED_QUALIFIER = re.compile(rf"\[ *(?:host *, *)?aicore *\](?={_GAP}[A-Za-z_~])")
_WORKSPACE_MARK = "asctwin_workspace_mark"


class Role(Enum):
    """Of one build of a source."""

    ONLY = "only"
    VECTOR = "vector"
    CUBE = "cube"


class _Type(NamedTuple):
    """As C++ expressions."""

    stated: str
    suggested: str

    def possible(self) -> set[str]:
        text = self.suggested if self.stated == _UNSTATED else self.stated
        return set(re.findall(r"KERNEL_TYPE_\w+", text)) or {_MIXED}


class KernelSource:
    """One preprocessed text. `twin` is the other kind of core's, where #if may have hidden code."""

    def __init__(self, text: str, twin: str = "") -> None:
        self._text = text
        self._twin = twin
        self._pieces: list[str] = []
        self._kernels: list[tuple[int, KernelHead, _Type]] = []
        self._tokens: dict[int, Tokens] = {}
        self._users_text = ""
        if "__global__" in text:
            self._read()

    def has_cube_code(self) -> bool:
        """Or a type of another chip's, which the kernel's start reports."""
        return self._may_get_mode("AIC_MODE") or not self._possible_types() <= _VECTOR_ALONE

    def may_hide_cube_code(self, source: Path) -> bool:
        """Whether a kernel with no stated type may have code under #if for one kind of core."""
        if not self._users_text or _STATEMENT.search(self._users_text):
            return False
        if self._users_text.count("__global__") <= self._users_text.count(_QUALIFIER_NAME):
            return False
        files = (source, *map(Path, included_files(self._users_text)))
        return any(_CORE_MACRO.search(_contents(file)) for file in files)

    def has_vector_code(self) -> bool:
        has_mode = self._may_get_mode("MIX_MODE") or self._may_get_mode("AIV_MODE")
        return has_mode or not self._possible_types() <= _CUBE_ALONE

    def text(self, role: Role = Role.ONLY, unit: str = "") -> str:
        """Without the core qualifiers. `unit` is the same for a source's two builds alone."""
        if role is Role.ONLY and not self.has_cube_code():
            return without_core_qualifiers(self._text)
        for piece, head, kernel_type in self._kernels:
            tokens = self._tokens[piece]
            tokens.replace(head.body, "{" + _start(tokens, head, kernel_type, role, unit))
        edited = (
            self._tokens[number].edited_text() if number in self._tokens else piece
            for number, piece in enumerate(self._pieces)
        )
        return without_core_qualifiers("".join(edited))

    def _may_get_mode(self, mode: str) -> bool:
        """SetKernelMode chooses the cores of a kernel that does not state its type."""
        is_open = any(kernel_type.stated == _UNSTATED for *_, kernel_type in self._kernels)
        return is_open and mode in self._users_text

    def _possible_types(self) -> set[str]:
        return {name for *_, kernel_type in self._kernels for name in kernel_type.possible()}

    def _read(self) -> None:
        self._pieces = pieces_of(self._text)
        users = {n: piece for n, piece in enumerate(self._pieces) if not is_system_header(piece)}
        self._users_text = "".join(users.values())
        selected = [] if '"selected"' not in self._text else _statements(self._text, "selected")
        names = [*selected, *(name for name, _ in _STATEMENT.findall(self._users_text))]
        if _VECTOR_ALONE.issuperset(names) and not (self._twin or _HINT.search(self._users_text)):
            return
        # A kernel's body may have an #include in it, so the user's pieces are read as one where
        # they follow each other.
        self._pieces = _joined(self._pieces)
        found = [
            (number, head)
            for number, piece in enumerate(self._pieces)
            if "__global__" in piece
            for head in kernel_heads(self._tokens.setdefault(number, Tokens(piece)))
        ]
        bodies = [self._tokens[number].one_line(head.body, head.end) for number, head in found]
        has_own = [_STATEMENT.findall(body) for body in bodies]
        elsewhere = _STATEMENT.findall(self._users_text)
        for statement in (statement for own in has_own for statement in own):
            if statement in elsewhere:
                elsewhere.remove(statement)
        for (number, head), own in zip(found, has_own, strict=True):
            tokens = self._tokens[number]
            stated = (
                selected[0]
                if selected
                else _qualified_type(tokens, head, self._users_text) or _choice(own or elsewhere)
            )
            suggested = self._suggested(tokens[head.name]) if _UNSTATED in stated else _VECTOR_ONLY
            if stated != _UNSTATED:
                stated = stated.replace(_UNSTATED, suggested)
            self._kernels.append((number, head, _Type(stated, suggested)))

    @cached_property
    def _outlines(self) -> list[Outline]:
        return [Outline(without_core_qualifiers(text)) for text in (self._text, self._twin) if text]

    def _suggested(self, kernel: str) -> str:
        if not self._twin and not any(word in self._users_text for word in _CUBE_WORDS):
            return _VECTOR_ONLY
        words = {word for outline in self._outlines for word in words_reached(outline, {kernel})}
        if any(word.startswith(_SERVED_MATMULS) for word in words):
            return _MIXED
        if words.isdisjoint(_CUBE_WORDS):
            return _VECTOR_ONLY
        return _CUBE_ONLY if words.isdisjoint(_VECTOR_WORDS) else _MIXED


def without_core_qualifiers(text: str) -> str:
    text = text.replace(_WORKSPACE_MARK, " " * len(_WORKSPACE_MARK))
    text = _BRACKETED_QUALIFIER.sub(" __aicore__ ", text)
    if _QUALIFIER_NAME not in text:
        return text
    return _QUALIFIER.sub(lambda found: _blanked(found[0]), text)


def _contents(file: Path) -> bytes:
    try:
        return file.read_bytes() if file.is_file() else b""
    except OSError:
        return b""


def _blanked(text: str) -> str:
    """A line marker in it stays."""
    return "\n".join(line if line[:1] == "#" else " " * len(line) for line in text.split("\n"))


def _joined(pieces: list[str]) -> list[str]:
    joined: list[str] = []
    depth = 0
    for piece in pieces:
        if depth > 0:
            joined[-1] += piece
        else:
            joined.append(piece)
        if depth > 0 or "__global__" in piece:
            code = re.sub(NOT_CODE, "", "\n" + piece)
            depth = max(depth + code.count("{") - code.count("}"), 0)
    return joined


def _statements(text: str, condition: str) -> list[str]:
    return [name for name, when in _STATEMENT.findall(text) if when == condition]


def _qualified_type(tokens: Tokens, head: KernelHead, users_text: str) -> str | None:
    """From the definition, or else from an earlier declaration."""
    found = _QUALIFIER.search(tokens.one_line(head.start, head.body)) or re.search(
        rf"{_QUALIFIER.pattern}[^;{{}}]*\b{re.escape(tokens[head.name])}\s*\([^;{{}}]*;", users_text
    )
    if found is None:
        return None
    ratio = tuple(re.findall(r"\w+", re.sub(r"(?m)^#.*", "", found[1])))
    if ratio not in _TYPES_BY_RATIO:
        raise tokens.error(head.name, "__mix__ takes (0, 1), (1, 0), (1, 1) or (1, 2)")
    return _TYPES_BY_RATIO[ratio]


def _choice(statements: list[tuple[str, str]]) -> str:
    """A key's own type comes before the default."""
    choice = next((name for name, when in statements if when == "default"), _UNSTATED)
    for name, when in statements:
        if numbers := _PLAIN_COMPARISON.fullmatch(when):
            choice = name if numbers[1] == numbers[2] else choice
        elif when != "default":
            choice = f"({when}) ? {name} : {choice}"
    return choice


def _start(tokens: Tokens, head: KernelHead, kernel_type: _Type, role: Role, unit: str) -> str:
    call = f"::asctwin::launch::StartKernel({kernel_type.stated}, {kernel_type.suggested})"
    marked = head.parameter_with(tokens, _WORKSPACE_MARK)
    workspace = f" ::asctwin::launch::UseWorkspace({marked});" if marked else ""
    if role is Role.ONLY:
        return f" {call};{workspace}"
    names = head.name_parameters(tokens)
    types = (re.sub(r"\w+", r"decltype(\g<0>)", name) for name in names)
    code = f"{workspace} using asctwin_kernel = void({', '.join(types)});"
    if role is Role.VECTOR:
        other = f'::asctwin::launch::CubeBuildOf<asctwin_kernel>("{unit}", __PRETTY_FUNCTION__)'
        return f"{code} if ({call}) return {other}({', '.join(names)});"
    function = f"reinterpret_cast<void (*)()>(static_cast<asctwin_kernel*>(&{head.spelling}))"
    return (
        f"{code} static constexpr const char* asctwin_signature = __PRETTY_FUNCTION__;"
        " struct asctwin_description { static ::asctwin::launch::CubeKernel Get() {"
        f' return {{"{unit}", asctwin_signature, {function}}}; }} }};'
        " static_cast<void>(&::asctwin::launch::CubeRegistration<asctwin_description>::Add);"
    )
