"""The parts of a kernel's definition that come before its body."""

from collections.abc import Iterator
from typing import NamedTuple

from asctwin.driver.rewrite.tokens import Tokens, is_name

# What has brackets of its own before a kernel's name.
_BRACKETED = ("__attribute__", "__launch_bounds__", "asctwin_cores", "alignas", "decltype")
# A parameter that ends in one of these has no name, nor one that has only these before its last.
_TYPE_WORDS = frozenset(
    {"bool", "char", "short", "int", "long", "unsigned", "signed", "float", "double", "auto"}
)
_QUALIFIERS = frozenset({"const", "volatile", "struct", "enum", "__gm__", "__restrict__"})


class KernelHead(NamedTuple):
    """Indices of tokens."""

    start: int
    name: int
    parameters: int  # the opening bracket
    body: int  # likewise
    end: int
    spelling: str  # by which its body can name it, with a template's arguments

    def name_parameters(self, tokens: Tokens) -> list[str]:
        """Gives a name to each that has none. A pack's is followed by its dots."""
        names = []
        for number, parameter in enumerate(_items(tokens, self.parameters)):
            if [tokens[index] for index in parameter] == ["void"]:
                continue
            name = _declared_name(tokens, parameter)
            if name is None:
                name = f"asctwin_parameter_{number}"
                tokens.append(parameter[-1], f" {name}")
            names.append(name)
        return names

    def parameter_types(self, tokens: Tokens) -> list[tuple[list[str], str | None]]:
        """Each parameter's type as words, and its name if it has one."""
        found = []
        for parameter in _items(tokens, self.parameters):
            words, name = [tokens[index] for index in parameter], _declared_name(tokens, parameter)
            if words != ["void"]:
                found.append((words[: words.index(name)] if name else words, name))
        return found

    def parameter_with(self, tokens: Tokens, word: str) -> str | None:
        """The name of the first that has this word in it."""
        items = _items(tokens, self.parameters)
        marked = next((item for item in items if any(tokens[i] == word for i in item)), None)
        return _declared_name(tokens, [i for i in marked if tokens[i] != word]) if marked else None


def kernel_heads(tokens: Tokens) -> Iterator[KernelHead]:
    for qualifier in tokens.find_all("__global__"):
        opening = next(
            (
                index
                for index in tokens.walk(qualifier, 1)
                if tokens[index] == "(" and tokens[index - 1] not in _BRACKETED
            ),
            None,
        )
        after = tokens.walk(opening, 1) if opening else iter(())
        body = next((index for index in after if tokens[index] in ("{", ";")), None)
        if opening is None or body is None or tokens[body] == ";":
            continue
        start = tokens.statement_start(qualifier)
        name = opening - 1
        arguments = _template_arguments(tokens, start)
        if tokens[name] == ">":  # an explicit specialization
            name = max(i for i in range(qualifier, name) if tokens[i - 1] == "void")
        spelling = tokens.one_line(name, opening - 1) + arguments
        yield KernelHead(start, name, opening, body, tokens.partner(body), spelling)


def _template_arguments(tokens: Tokens, start: int) -> str:
    """Those after one that has no name are left to their defaults."""
    if tokens[start] != "template":
        return ""
    names = []
    for parameter in _items(tokens, start + 1):
        if (name := _declared_name(tokens, parameter)) is None:
            break
        names.append(name)
    return f"<{', '.join(names)}>" if names else ""


def _items(tokens: Tokens, opening: int) -> Iterator[list[int]]:
    """The outermost tokens of each item in a list in () or <>, without its default value."""
    item: list[int] = []
    depth, in_default = 0, False
    for index in tokens.walk(opening + 1, 1):
        token = tokens[index]
        is_last = token == ")" or (token == ">" and depth == 0)
        if is_last or (token == "," and depth == 0):
            if item:
                yield item
            if is_last:
                return
            item, in_default = [], False
            continue
        depth += (token == "<") - (token == ">")
        in_default = in_default or (token == "=" and depth == 0)
        if not in_default:
            item.append(index)


def _declared_name(tokens: Tokens, item: list[int]) -> str | None:
    words = [tokens[index] for index in item if tokens[index] not in _QUALIFIERS]
    while words and words[-1] in ("[", "(", "__attribute__"):
        words.pop()
    if len(words) < 2 or not is_name(words[-1]) or words[-1] in _TYPE_WORDS or words[-2] == "::":
        return None
    return words[-1] + ("..." if words[-2] == "." else "")
