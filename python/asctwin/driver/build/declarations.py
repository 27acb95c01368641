"""Reads declarations from preprocessed text, to quote them in a message."""

import re

from asctwin.driver.build.preprocessed import string_literal

_NAME = re.compile(r"(operator\s*(?:\(\)|[^\w\s(]+)|\w+)\s*\(")
_ALIAS = re.compile(r"\nusing (\w+) = (asctwin::numbers::[^;]*);")
_MARKER = re.compile(r"\n#.*")
_LONGEST_DECLARATION = 2000


def type_aliases(preprocessed: str) -> dict[str, str]:
    """The vendor's name for each of our number types."""
    return {spelling: alias for alias, spelling in reversed(_ALIAS.findall(preprocessed))}


def declared_form(preprocessed: str, path: str, line: int, column: int) -> str | None:
    """The function whose name is at that place, as in `Get<T>(uint32_t count = 1)`."""
    start = _line_start(preprocessed, path, line)
    name = _NAME.match(preprocessed, start + column - 1) if start else None
    if not name:
        return None
    after = _MARKER.sub("", preprocessed[name.end() : name.end() + _LONGEST_DECLARATION])
    parameters = split_list(after, ")")
    before = preprocessed[max(name.start() - _LONGEST_DECLARATION, 0) : name.start()]
    _, is_template, header = re.split(r"\}\s|;", before)[-1].partition("template")
    # Only those that the call has to spell out.
    required = [
        word
        for parameter in (split_list(header.partition("<")[2], ">") if is_template else [])
        for word in re.findall(r"\s(\w+)$", parameter)
        if "=" not in parameter and not re.search(rf"\b{word}\b", " ".join(parameters))
    ]
    arguments = f"<{', '.join(required)}>" if required else ""
    plain = (re.sub(r"^const (.*?)\s*&\s*", r"\1 ", parameter).strip() for parameter in parameters)
    return f"{name[1]}{arguments}({', '.join(plain)})"


def _line_start(text: str, path: str, line: int) -> int | None:
    for marker in re.finditer(rf"\n# (\d+) {re.escape(string_literal(path))}.*(?=\n)", text):
        position, end = marker.end(), text.find("\n# ", marker.end())
        lines = text[position + 1 : end].split("\n")
        index = line - int(marker[1])
        if 0 <= index < len(lines) and lines[index].strip():
            return position + 1 + sum(len(earlier) + 1 for earlier in lines[:index])
    return None


def split_list(text: str, closer: str) -> list[str]:
    """The items up to the bracket that closes the list."""
    items, depth = [""], 0
    for token in re.findall(r"<<|->|.", " ".join(text.split())):
        if depth == 0 and token == closer:
            break
        depth += (token in "(<[{") - (token in ")>]}")
        if depth == 0 and token == ",":
            items.append("")
        else:
            items[-1] += token
    return [item.strip() for item in items if item.strip()]
