"""Features of C++ that device code does not have."""

import re
from collections.abc import Iterator

from asctwin.driver.rules.outline import Function, Outline, Violation

_ALLOCATING = "vector|deque|list|(?:unordered_)?(?:multi)?(?:map|set)|(?:priority_)?queue|stack"
_NOT_A_MEMBER = r"(?<![\w.>])(?<!\w::)"
# Each has a word that is quick to look for, the pattern, and what to say of the match.
_FEATURES = (
    ("new", r"(?<!operator )\b(new)\s+[\w:]", "a kernel has no heap, so it cannot use `{}`"),
    (
        "delete",
        r"(?<!operator )\b(delete)\b(?!\s*;)",
        "a kernel has no heap, so it cannot use `{}`",
    ),
    (
        "alloc",
        rf"(?:\bstd::|{_NOT_A_MEMBER})((?:m|c|re|aligned_)alloc)\s*\(",
        "a kernel has no heap, so it cannot call {}",
    ),
    ("throw", r"\b(throw)\b", "a kernel has no exceptions, so it cannot use `{}`"),
    ("catch", r"\b(try)\s*\{", "a kernel has no exceptions, so it cannot use `{}`"),
    ("typeid", r"\b(typeid)\b", "a kernel has no run-time types, so it cannot use `{}`"),
    (
        "dynamic_cast",
        r"\b(dynamic_cast)\b",
        "a kernel has no run-time types, so it cannot use `{}`",
    ),
    (
        "std::",
        rf"(?<![\w:])(?:::)?(std::(?:{_ALLOCATING}|string|function|make_unique|make_shared"
        r"|unique_ptr|shared_ptr|\w*stream|cout|cerr|cin))\b",
        "a kernel cannot use the host's {}",
    ),
    (
        "fopen",
        rf"(?:\bstd::|{_NOT_A_MEMBER})(fopen)\s*\(",
        "a kernel has no files, so it cannot call {}",
    ),
)
_UNQUALIFIED_CONTAINER = (
    "<",
    rf"(?<![\w:.>])({_ALLOCATING})\s*<[\w\s:,<>*]*>\s*[\w&(]",
    "a kernel cannot use the host's std::{}",
)


def missing_features(outline: Outline) -> Iterator[Violation | None]:
    opens_std = re.search(r"using\s+(?:namespace\s+std\b|std::)", outline.code)
    features = [*_FEATURES, _UNQUALIFIED_CONTAINER] if opens_std else _FEATURES
    for function in outline.device_functions:
        body = outline.body_of(function)
        for word, pattern, message in features:
            for use in re.finditer(pattern, body) if word in body else ():
                if not _is_users_own(outline, use[1]):
                    position = function.body + use.start(1)
                    yield outline.violation(function, position, message.format(use[1]))


def virtual_functions(outline: Outline) -> Iterator[Violation]:
    virtual = {f.name for f in outline.functions if re.search(r"\bvirtual\b", f.head)}
    for function in outline.device_functions:
        if function.name in virtual and _is_virtual(outline, function):
            position = function.start + max(function.head.rfind(function.name), 0)
            message = f"a kernel cannot call a virtual function, and {function.name} is one"
            yield Violation(position, message, function.body)


def _is_virtual(outline: Outline, function: Function) -> bool:
    """An override need not say so, but another class may just use the same name."""
    if re.search(r"\b(?:virtual|override|final)\b", function.head):
        return True
    declarations = [f for f in outline.by_name[function.name] if not f.is_defined]
    is_outside_class = re.search(rf"::\s*{function.name}\s*\(", function.head)
    return bool(is_outside_class) and all(
        re.search(r"\b(?:virtual|override|final)\b", f.head) for f in declarations
    )


def _is_users_own(outline: Outline, name: str) -> bool:
    declaration = rf"\b(?:class|struct|using)\s+{name}\b"
    return name in outline.by_name or re.search(declaration, outline.code) is not None
