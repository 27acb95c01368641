"""Lists the interface of the installed asctwin. Run by a release, it prints interface.json."""

import argparse
import ast
import contextlib
import inspect
import io
import json
import re
from pathlib import Path

import asctwin
from asctwin import _core, cli


def parameters(function):
    try:
        found = inspect.signature(function).parameters.values()
    except ValueError:  # a plain exception class
        return []
    return [[p.name, p.kind.name, None if p.default is p.empty else repr(p.default)] for p in found]


def _torch_functions():
    """From the source, since the module needs PyTorch."""
    tree = ast.parse(Path(asctwin.__file__).with_name("torch.py").read_text())
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
            for argument in ast.walk(node.args):
                if isinstance(argument, ast.arg):
                    argument.annotation = None
            yield f"torch.{node.name}", eval(f"lambda {ast.unparse(node.args)}: None")


def signatures():
    """For each public function, class and member: the name, kind and default of each parameter."""
    found = {name: getattr(asctwin, name) for name in asctwin.__all__}
    for name, value in list(found.items()):
        for member, item in vars(value).items() if inspect.isclass(value) else ():
            if member == "__call__" or not member.startswith("_"):
                found[f"{name}.{member}"] = item
    found.update(_torch_functions())
    return {name: parameters(item) if callable(item) else [] for name, item in found.items()}


def _help(*command):
    with contextlib.redirect_stdout(io.StringIO()) as text, contextlib.suppress(SystemExit):
        cli.main([*command, "--help"])
    return text.getvalue()


def commands():
    """For each command: the flags in its help, and what argparse knows about each argument."""
    actions = cli._make_parser()._actions
    parsers = next(a for a in actions if isinstance(a, argparse._SubParsersAction)).choices
    return {
        name: {
            "flags": sorted(set(re.findall(r"(?<![\w-])--[a-z][\w-]+", _help(name)))),
            "arguments": {
                flag: [action.required, repr(action.default), list(action.choices or ())]
                for action in parser._actions
                for flag in action.option_strings or [action.dest]
            },
        }
        for name, parser in parsers.items()
    }


def prefix():
    return Path(_core.__file__).parent


def headers():
    paths = (path.relative_to(prefix() / "include") for path in prefix().glob("include/**/*.h"))
    return sorted(str(path) for path in paths if "bundled" not in path.parts)


if __name__ == "__main__":
    sections = {
        "signatures": signatures(),
        "commands": commands(),
    }
    lines = {
        title: ",\n".join(f"{json.dumps(name)}: {json.dumps(item)}" for name, item in items.items())
        for title, items in sections.items()
    }
    parts = [f'"{title}": {{\n{text}\n}}' for title, text in lines.items()]
    print("{" + ",\n".join([*parts, f'"headers": {json.dumps(headers(), indent=0)}']) + "}")
