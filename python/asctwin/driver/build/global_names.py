"""The names that preprocessed headers make visible without a qualifier."""

import re
from collections.abc import Set

from asctwin.driver.rewrite.tokens import NOT_CODE

_BRACE = re.compile(rf"{NOT_CODE}|(?P<brace>[{{}}])")
_TOKEN = re.compile(rf"{NOT_CODE}|(?P<token>\w+|::|->|\S)")
_NAMESPACE = re.compile(r"(?P<inline>\binline\s+)?\bnamespace\b\s*(?P<name>[\w:]*)[^;]*$")
_TRANSPARENT = re.compile(
    r'(?:\bextern\s*"C(?:\+\+)?"\s*|\benum\b(?!\s+(?:class|struct)\b)[^;(]*)$'
)
_OPENED = re.compile(r"\nusing namespace (?:\w*::)*(\w+);")
_AFTER_A_DECLARED_NAME = frozenset(("(", ";", "=", "[", "{", "}", ",", ":", "::", "asm", "final"))
# C++ leaves it open which of its own headers another one includes, so `std` is no new name.
# The prelude has already declared `asctwin`.
_NO_NAMES = frozenset(
    """std asctwin alignas asm auto bool char const constexpr decltype default delete double
    enum explicit extern false final float inline int long namespace noexcept nullptr operator
    public requires short signed sizeof static static_assert struct template throw true typedef
    typename union unsigned using void volatile""".split()  # noqa: SIM905
)
# libstdc++'s <stdlib.h> declares these again with `using`, which adds nothing to them.
_DECLARED_AGAIN = re.compile(
    r"using std::(?:abort|\w*exit|l?div_t|ato.|bsearch|(?:c|m|re)alloc|free|getenv|labs|ldiv|mb\w+"
    r"|qsort|s?rand|strto\w+|system|wc\w+);"
)


def tokens_of(text: str) -> list[str]:
    """Without literals and directives."""
    return [match["token"] for match in _TOKEN.finditer(text) if match["token"]]


def opened_namespaces(text: str) -> set[str]:
    return set(_OPENED.findall(text))


def global_names(text: str, opened: Set[str]) -> set[str]:
    """It errs towards too many. Namespaces that a using-directive has `opened` count as global."""
    visible, pieces, position = [True], [], 0
    for match in _BRACE.finditer(text):
        if not match["brace"]:
            continue
        before, position = text[position : match.start()], match.end()
        if visible[-1]:
            pieces.append(before + match["brace"])
        if match["brace"] == "}":
            del visible[max(len(visible) - 1, 1) :]
            continue
        head = before.rpartition(";")[2]
        if "namespace" in head and (namespace := _NAMESPACE.search(head)):
            is_transparent = bool(namespace["inline"]) or not namespace["name"]
            is_opened = not opened.isdisjoint(namespace["name"].split("::"))
            visible.append(is_opened or (visible[-1] and is_transparent))
        else:
            visible.append(visible[-1] and _TRANSPARENT.search(head) is not None)
    outermost = "\n".join([*pieces, text[position:]])
    return _declared(tokens_of(_DECLARED_AGAIN.sub("", outermost)))


def _declared(tokens: list[str]) -> set[str]:
    names, parentheses, angles = set(), 0, 0
    for before, token, after in zip(["", *tokens], tokens, tokens[1:], strict=False):
        if token in (";", "{", "}"):
            parentheses = angles = 0
        elif token in ("(", ")"):
            parentheses += 1 if token == "(" else -1
        elif token in ("<", ">"):
            angles = max(angles + (0 if parentheses else 1 if token == "<" else -1), 0)
        elif token[0].isalpha() and not angles and before not in ("=", "->"):
            if parentheses:  # only a pointer to a function has its name there
                is_declared = parentheses == 1 and before == "*" and after == ")"
            else:
                is_declared = after in _AFTER_A_DECLARED_NAME or after.startswith("__attribute")
            if is_declared and (after != "::" or before == "namespace"):
                names.add(token)
    return names - _NO_NAMES
