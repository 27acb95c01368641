"""The functions that the user's files declare. Positions are offsets into `Outline.code`."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from asctwin.driver.build.declarations import split_list
from asctwin.driver.build.preprocessed import Inclusion, inclusion_tree
from asctwin.driver.rewrite.tokens import LINE_MARKER, NOT_CODE, Location, marker_path

WORD = re.compile(r"[A-Za-z_]\w*")

_NOT_CODE = re.compile(NOT_CODE)
_DEVICE_QUALIFIER = re.compile(r"\b__(?:aicore|global|simd_vf|simt_vf)__\b")
_LONGEST_HEAD = 1000
_PUNCTUATION = re.compile(r"[{};]")
_GROUP = "\0"  # stands for a pair of parentheses and all between them
_DECORATION = re.compile(
    rf"\b(?:__attribute__|__launch_bounds__|alignas|alignof|sizeof|decltype)\s*{_GROUP}"
)
_SCOPE = re.compile(r"\b(?:namespace|class|struct|union)\b|\bextern\s*$")
_NAME = re.compile(rf"\boperator\b|(\w+)\s*{_GROUP}")
_IF_CONSTEXPR = re.compile(r"\bif\s+constexpr\b")
_OPENS_BRANCH = re.compile(r"(?:\bif\b[^;{}]*\)|\belse)\s*$")
_MEMBER_INITIALIZER = re.compile(rf"{_GROUP}[^:]*:(?!:).*\w\s*$", re.S)


class Violation(NamedTuple):
    position: int
    message: str
    block: int  # just inside the braces where the call that reports it goes


@dataclass(eq=False)
class Function:
    name: str  # empty for an operator
    head: str
    start: int  # of the head
    body: int  # just after the `{`, or after the `;` of a mere declaration
    end: int  # just after the `}`

    @property
    def is_device(self) -> bool:
        return _DEVICE_QUALIFIER.search(self.head) is not None

    @property
    def is_defined(self) -> bool:
        return self.end > self.body

    @property
    def is_constant(self) -> bool:
        return re.search(r"\bconst(?:expr|eval)\b", self.head) is not None


class Outline:
    def __init__(self, preprocessed: str) -> None:
        self._preprocessed = preprocessed
        self._spans: list[tuple[int, int]] = []  # of the user's text in `preprocessed`
        self.paths: set[str] = set()
        self._take_users_text(inclusion_tree(preprocessed))
        self._text = "".join(preprocessed[start:end] for start, end in self._spans)
        # The same length, with spaces for literals and directives.
        self.code = _NOT_CODE.sub(lambda match: " " * len(match[0]), "\n" + self._text)[1:]
        self.functions = list(self._find_functions())
        self.device_functions = [f for f in self.functions if f.is_device and f.is_defined]

    def body_of(self, function: Function) -> str:
        return self.code[function.body : function.end]

    def violation(self, function: Function, position: int, message: str) -> Violation | None:
        """It is reported when the function starts, unless `if constexpr` may leave it out."""
        before = self.code[function.body : position]
        if not _IF_CONSTEXPR.search(before):
            return Violation(position, message, function.body)
        blocks: list[int] = []
        for brace in re.finditer(r"[{}]", before):
            blocks = [*blocks, brace.end()] if brace[0] == "{" else blocks[:-1]
        block = next((b for b in reversed(blocks) if _OPENS_BRANCH.search(before, 0, b - 1)), 0)
        statement = re.split(r"[;{}]", before)[-1]
        if re.search(r"\b(?:constexpr|else)\b", statement):
            return None
        return Violation(position, message, function.body + block)

    def partner(self, opening: int) -> int:
        """The bracket that closes the one at `opening`."""
        depth = 0
        pair = r"[{}]" if self.code[opening] == "{" else r"[()]"
        for bracket in re.compile(pair).finditer(self.code, opening):
            depth += 1 if bracket[0] in "({" else -1
            if depth == 0:
                return bracket.start()
        return len(self.code)

    def arguments(self, opening: int) -> list[tuple[int, str]]:
        """Those in the parentheses at `opening`, each with its position."""
        closing, depth, starts = self.partner(opening), 0, [opening + 1]
        for mark in re.compile(r"->|<<|<=|>=|[][(){}<>,]").finditer(
            self.code, opening + 1, closing
        ):
            depth += (mark[0] in "([{<") - (mark[0] in ")]}>")
            if mark[0] == "," and depth == 0:
                starts.append(mark.end())
        ends = [*(start - 1 for start in starts[1:]), closing]
        found = [(start, self.code[start:end]) for start, end in zip(starts, ends, strict=True)]
        return [(start, text) for start, text in found if text.strip() not in ("", "void")]

    def parameters(self, function: Function) -> list[str]:
        opening = re.search(rf"\b{function.name}\s*\(", function.head)
        found = self.arguments(function.start + opening.end() - 1) if opening else []
        return [text for _, text in found]

    @cached_property
    def by_name(self) -> dict[str, list[Function]]:
        names: dict[str, list[Function]] = {}
        for function in self.functions:
            names.setdefault(function.name, []).append(function)
        return names

    def only_function(self, name: str) -> Function | None:
        """The definition that every unqualified call of `name` must mean, if that is certain."""
        declared = self.by_name.get(name, [])
        defined = [function for function in declared if function.is_defined]
        is_one_function = (
            len(defined) == 1
            and self._words_outside_bodies[name] == len(declared)
            and len({len(self.parameters(function)) for function in declared}) == 1
        )
        if not is_one_function or re.search(rf"{name}\b(?<!\w{name})\s*[^\s(<>]", self.code):
            return None
        return None if self._library_may_have(name, self.parameters(defined[0])) else defined[0]

    def location(self, position: int) -> Location:
        marker = self._marker(position)
        return Location(marker_path(marker), self._line(marker, position))

    def with_statements(self, statements: list[tuple[int, int, str]]) -> str:
        """The whole text, with each statement put at a block and counted to a position's line."""
        text = self._preprocessed
        for block, position, statement in sorted(statements, reverse=True):
            offset = self._offset(block - 1) + 1
            indent = " " * (block - self._text.rfind("\n", 0, block) - 1)
            added = f"{self._line_marker(position)}{statement}{self._line_marker(block)}{indent}"
            text = text[:offset] + added + text[offset:]
        return text

    def with_insertions(self, ends: list[int], insertion: str) -> str:
        """The whole text, with `insertion` after the words that end at these positions."""
        offsets = [0, *sorted(self._offset(end - 1) + 1 for end in ends), len(self._preprocessed)]
        return insertion.join(self._preprocessed[a:b] for a, b in pairwise(offsets))

    def _library_may_have(self, name: str, parameters: list[str]) -> bool:
        """A function of that name that can take as many arguments."""
        for use in re.finditer(rf"{name}\b(?<!\w{name})\s*\(", self._preprocessed):
            if not any(start <= use.start() < end for start, end in self._spans):
                others = split_list(self._preprocessed[use.end() : use.end() + _LONGEST_HEAD], ")")
                required = sum("=" not in other for other in others)
                if required <= len(parameters) <= len(others) or "..." in "".join(others):
                    return True
        return False

    def _marker(self, position: int) -> re.Match[str]:
        *_, marker = LINE_MARKER.finditer(self._text, 0, position)
        return marker

    def _line(self, marker: re.Match[str], position: int) -> int:
        return int(marker["line"]) + self._text.count("\n", marker.end() + 1, position)

    def _line_marker(self, position: int) -> str:
        marker = self._marker(position)
        return f'\n# {self._line(marker, position)} "{marker["file"]}"\n'

    def _offset(self, position: int) -> int:
        for start, end in self._spans:
            if position < end - start:
                break
            position -= end - start
        return start + position

    def _take_users_text(self, file: Inclusion) -> None:
        self.paths.add(file.path)
        position = file.start
        for part in file.parts:
            if isinstance(part, Inclusion):
                self._spans.append((position, part.start))
                position = part.end or file.end
                if not part.is_system:
                    self._take_users_text(part)
        self._spans.append((position, file.end))

    @cached_property
    def _words_outside_bodies(self) -> Counter[str]:
        starts = [0, *(function.end for function in self.functions)]
        ends = [*(function.body for function in self.functions), len(self.code)]
        outside = " ".join(self.code[start:end] for start, end in zip(starts, ends, strict=True))
        return Counter(WORD.findall(outside))

    def _find_functions(self) -> Iterator[Function]:
        start = position = 0
        while mark := _PUNCTUATION.search(self.code, position):
            head, position = self.code[start : mark.start()], mark.end()
            shape = _shape(head)
            name = _NAME.search(shape)
            if name and name[1] and "=" in shape[: name.start()]:
                name = None  # a variable with an initializer
            if mark[0] == "{":
                is_unfinished = "(" in shape or _MEMBER_INITIALIZER.search(shape)
                is_scope = not name and _SCOPE.search(shape) and not re.search(r"=|\benum\b", shape)
                if is_unfinished or not is_scope:
                    position = self.partner(mark.start()) + 1
                if is_unfinished or not (name or is_scope):
                    continue
            if name and mark[0] != "}":
                yield Function(name[1] or "", head, start, mark.end(), position)
            start = position


def _shape(head: str) -> str:
    """Without attributes, and without what is in brackets."""
    if "(" not in head and "<" not in head:
        return head
    head = re.sub(r"<<|[<>]=|->", " ", head)
    for brackets, replacement in (
        (r"\([^()]*\)", _GROUP),
        (r"\{[^{}]*\}", _GROUP),
        (r"<[^<>]*>", ""),
    ):
        count = 1
        while count:
            head, count = re.subn(brackets, replacement, head)
    return _DECORATION.sub(" ", head)
