"""A host function and a device function may have one signature, since each side sees only its own.

Here one compiler sees both, so the host's gets another name, as do its uses in host code.
"""

import re

from asctwin.driver.rules.outline import WORD, Outline

# As g++ and clang say it.
CLASH = re.compile(
    r"(?:redefinition of|ambiguating new declaration of|cannot be overloaded"
    r"|class member cannot be redeclared|differ only in their return type)"
)
_SUFFIX = "_on_host"
_LIBRARY = re.compile(r"\bstd\s*::\s*$")


def with_host_namesakes_renamed(preprocessed: str, messages: str) -> str:
    """Those that the compiler's `messages` name."""
    outline = Outline(preprocessed)
    names = [name for name in _namesakes(outline, messages) if _can_be_renamed(outline, name)]
    return outline.with_insertions([end for n in names for end in _host_uses(outline, n)], _SUFFIX)


def namesake_notes(preprocessed: str, messages: str) -> str:
    """For a build that still fails."""
    return "".join(
        f"note: {name} is both a host and a device function, which the card's compiler allows. "
        f"asctwin calls the host's {name}{_SUFFIX} where it can; if an error is about either, "
        "rename one of them\n"
        for name in _namesakes(Outline(preprocessed), messages)
    )


def _namesakes(outline: Outline, messages: str) -> list[str]:
    """The names in the messages that both sides define, with as many parameters."""
    mentioned = outline.by_name.keys() & WORD.findall(messages)
    return [name for name in sorted(mentioned) if any(_twins(outline, name))]


def _can_be_renamed(outline: Outline, name: str) -> bool:
    """Not if a host's call might mean a method, or an overload that is for both sides."""
    return all(_twins(outline, name)) and not re.search(rf"(?:\.|->)\s*{name}\b", outline.code)


def _twins(outline: Outline, name: str) -> list[bool]:
    """For each device function of that name, whether the host has one like it."""
    defined = [function for function in outline.by_name[name] if function.is_defined]
    counts = {len(outline.parameters(f)) for f in defined if not f.is_device}
    return [len(outline.parameters(f)) in counts for f in defined if f.is_device]


def _host_uses(outline: Outline, name: str) -> list[int]:
    """Where each ends. Outside any function it is the host's, as a variable's initializer is."""
    devices = [function for function in outline.functions if function.is_device]
    return [
        use.end()
        for use in re.finditer(rf"\b{name}\b", outline.code)
        if not any(function.start <= use.start() < function.end for function in devices)
        and not _LIBRARY.search(outline.code, max(use.start() - 20, 0), use.start())
    ]
