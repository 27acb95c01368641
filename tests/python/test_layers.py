"""Holds the code to the two tables under "Layers" in docs/architecture.md."""

import ast
import re
from importlib.util import resolve_name
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
PACKAGE = CHECKOUT / "python/asctwin"
VENDOR = CHECKOUT / "include/vendor"


def rows_of(heading):
    """Each name in a table's first column, with the number of its row."""
    page = (CHECKOUT / "docs/architecture.md").read_text()
    rows = re.search(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", page, re.M)[1].splitlines()
    return {
        name: number
        for number, row in enumerate(rows)
        for name in re.findall(r"`(\w+)`", row.split("|")[1])
    }


def breaches(uses, rows):
    return sorted(
        f"{path.relative_to(CHECKOUT)}: {user} uses {used}"
        for path, user, used in uses
        if used != user and rows[used] >= rows[user]
    )


def included_layers(path):
    for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', path.read_text(), re.M):
        for root in (path.parent, CHECKOUT / "include", CHECKOUT / "src", VENDOR):
            if (header := (root / name).resolve()).is_file():
                # A vendor's header name stands for the headers of ours that it includes.
                is_alias = header.is_relative_to(VENDOR) or header.name == "asctwin.h"
                yield from included_layers(header) if is_alias else [layer_of(header)]
                break


def layer_of(path):
    return re.match(r"(?:include/asctwin|src)/(\w+)/", str(path.relative_to(CHECKOUT)))[1]


def cpp_uses():
    paths = [*CHECKOUT.glob("include/asctwin/*/**/*.h"), *CHECKOUT.glob("src/*/**/*.[hc]*")]
    sources = [path for path in paths if path.suffix in (".h", ".cc")]
    return [(path, layer_of(path), used) for path in sources for used in included_layers(path)]


def python_modules():
    paths = [path for path in PACKAGE.rglob("*.py*") if path.suffix in (".py", ".pyi")]
    top_levels = {path: Path(path.relative_to(PACKAGE).parts[0]).stem for path in paths}
    return {path: name for path, name in top_levels.items() if not name.startswith("__")}


def imported_names(path):
    package = ".".join(path.parent.relative_to(PACKAGE.parent).parts)
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def python_uses():
    return [
        (path, user, name.split(".")[1])
        for path, user in python_modules().items()
        if path.suffix == ".py"  # a stub's imports never run
        for name in imported_names(path)
        if name.startswith("asctwin.")
    ]


def test_the_tables_name_exactly_what_exists():
    sources = [*CHECKOUT.glob("include/asctwin/*/**/*.h"), *CHECKOUT.glob("src/*/**/*.cc")]
    assert set(rows_of("Layer")) == {*map(layer_of, sources), "python"}
    assert set(rows_of("Python module")) == set(python_modules().values())


def test_a_layer_includes_only_those_above_it():
    assert breaches(cpp_uses(), rows_of("Layer")) == []


def test_a_python_module_imports_only_those_above_it():
    assert breaches(python_uses(), rows_of("Python module")) == []


def test_a_use_against_the_table_is_seen():
    for uses, heading, user, used in (
        (cpp_uses(), "Layer", "checks", "device"),
        (python_uses(), "Python module", "kernel", "driver"),
    ):
        rows = rows_of(heading)
        found = breaches(uses, rows | {used: rows[user]})
        assert any(line.endswith(f"{user} uses {used}") for line in found)
