"""Lays the names out as Markdown: a table for each family, and a row for each header or class."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from .chips import Chips
from .names import Name, vendor_headers
from .syntax import CHECKOUT, INCLUDE

PAGE = CHECKOUT / "docs/supported-api.md"

INTRODUCTION = """\
# Supported API

These are the vendor's names that asctwin defines; expect any other to be a compile error. A listed
name may lack some of the vendor's overloads. A test calls each function on this page.

- **Chips** are the generations that have the name. A type that the chip lacks there is a
  [finding](checker.md) of kind `unsupported`, or a compile error if asctwin lacks it too.
- **†** marks a name that is accepted but has no effect here, such as a hint about timing.
  With **‡**, that holds for some of its overloads.
- `AscendC::` is left out, and `MicroAPI` is another name for `Reg`. Long lists are folded.

`tools/supported_api.py` writes this page from the headers; do not edit it.
"""

# By folder of include/asctwin, or of its ascendc. Any other folder goes last, under its own name.
FAMILIES = {
    "memory": ("Tensors, queues and buffers", ""),
    "copies": ("Copies", ""),
    "sync": ("Synchronization", ""),
    "tensor_ops": ("Vector functions on tensors", ""),
    "reg": ("Vector functions on registers", ""),
    "high_level": ("High-level functions", ""),
    "cube": ("The cube unit", ""),
    "matmul": ("The Matmul class", "`Matmul` and `MatmulImpl` have the methods of `MatmulBase`."),
    "simt": ("SIMT", "The float functions of `<math.h>`, such as `expf`, are the C library's own."),
    "c_api": ("C API", ""),
    "system": ("System and debugging", ""),
    "language": ("Types, qualifiers and scalar helpers", ""),
    "entry": ("Tiling keys and data in a kernel", "The `ASCENDC_TPL_` lists act in host code."),
    "compat": ("Earlier and undocumented names", "Published kernels still use these."),
    "op_host": ("An operator's definition, tiling and shape inference", ""),
    "acl": ("Host runtime", ""),
    "ops": ("Built-in operators", ""),
}
# Folders with only a few of the vendor's names, and the families that those belong to.
ADOPTED = {
    "lanes": "tensor_ops",
    "device": "tensor_ops",
    "graph": "op_host",
    "arch": "language",
    "matmul_api.h": "matmul",
}
LONGEST_OPEN_LIST = 48
LONGEST_OPEN_TYPES = 8


def family_of(header: Path) -> str:
    _, layer, *rest = header.relative_to(INCLUDE).parts
    folder = rest[0] if layer == "ascendc" else layer
    return ADOPTED.get(folder, folder)


def _listing(names: Iterable[Name]) -> list[str]:
    idleness: dict[str, set[bool]] = defaultdict(set)
    for name in names:
        idleness[name.spelling].add(name.is_idle)
    marks = {(True,): "†", (False, True): "‡", (False,): ""}
    return [f"`{word}`{marks[tuple(sorted(idle))]}" for word, idle in sorted(idleness.items())]


def _folded(summary: str, words: Sequence[str], gap: str = "") -> str:
    """Outside a table, Markdown within the fold needs an empty line before it."""
    return f"<details><summary>{summary}</summary>{gap}{', '.join(words)}{gap}</details>"


def _functions(words: Sequence[str]) -> str:
    if len(words) <= LONGEST_OPEN_LIST:
        return ", ".join(words)
    ends = " to ".join(f"<code>{word.strip('`†‡')}</code>" for word in (words[0], words[-1]))
    return _folded(f"{len(words)} functions, from {ends}", words)


def _rows(names: Sequence[Name], chips_of: Mapping[Name, Chips]) -> Iterator[str]:
    groups: dict[tuple[Path, str, Chips], list[Name]] = defaultdict(list)
    for name in names:
        if name.function:
            groups[name.header, name.owner, chips_of[name]].append(name)
    owners: dict[tuple[Path, bool, str, Chips], list[str]] = defaultdict(list)
    for (header, owner, chips), members in sorted(groups.items()):
        owners[header, bool(owner), _functions(_listing(members)), chips].append(owner)
    for (header, is_class, functions, chips), classes in owners.items():
        topic = ", ".join(f"`{c}`" for c in classes) if is_class else header.stem.replace("_", " ")
        link = f"[{topic}](../{header.relative_to(CHECKOUT)})"
        yield f"| {link} | {functions} | {_chips(chips)} |"

    others: dict[tuple[str, Chips], list[Name]] = defaultdict(list)
    for name in names:
        if not name.function:
            others["macros" if name.is_macro else "types and constants", chips_of[name]].append(
                name
            )
    for (topic, chips), members in sorted(others.items()):
        words = _listing(members)
        is_open = len(words) <= (LONGEST_OPEN_LIST if topic == "macros" else LONGEST_OPEN_TYPES)
        listing = ", ".join(words) if is_open else _folded(f"{len(words)} names", words)
        yield f"| {topic} | {listing} | {_chips(chips)} |"


def _chips(chips: Chips) -> str:
    return ", ".join(chips) or "none"


def _anchor(title: str) -> str:
    return "".join(c for c in title.lower().replace(" ", "-") if c.isalnum() or c == "-")


def render(chips_of: Mapping[Name, Chips]) -> str:
    by_family: dict[str, list[Name]] = {family: [] for family in FAMILIES}
    for name in sorted(chips_of, key=lambda name: name.header):
        by_family.setdefault(family_of(name.header), []).append(name)
    contents = ["| Family | Functions |", "|---|---:|"]
    sections = []
    for family, names in by_family.items():
        title, note = FAMILIES.get(family, (family.replace("_", " ").capitalize(), ""))
        count = len({name.function for name in names if name.function})
        contents.append(f"| [{title}](#{_anchor(title)}) | {count or ''} |")
        table = ["| Group or class | Names | Chips |", "|---|---|---|", *_rows(names, chips_of)]
        sections += [f"## {title}", note, "\n".join(table)]
    headers = [f"`{header}`" for header in vendor_headers()]
    sections += ["## Headers", _folded(f"{len(headers)} headers", headers, gap="\n\n")]
    return "\n\n".join(filter(None, [INTRODUCTION.strip(), "\n".join(contents), *sections])) + "\n"
