"""Loads and calls an operator's golden.py, and the input.py that may stand beside it."""

import inspect
import random
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from asctwin._arrays import Array, as_array, register_narrow_dtypes
from asctwin.arch import Generation
from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.definition import Call, Definition, Operand, Parameter, Tensor
from asctwin.operator_testing.golden.dependencies import watcher
from asctwin.operator_testing.project import same_name

_STAND_INS = str(Path(__file__).with_name("stand_ins"))
_INPUT_FILES = ("input.py", "inputs.py")
_FACTS: dict[str, Callable[[Tensor], object]] = {
    "dtypes": lambda tensor: tensor.dtype.listed_name,
    "shapes": lambda tensor: tensor.shape,
    "formats": lambda tensor: tensor.format,
    "ori_shapes": lambda tensor: (
        tensor.shape if tensor.origin_shape is None else tensor.origin_shape
    ),
    "ori_formats": lambda tensor: tensor.origin_format or tensor.format,
}


class GoldenError(ValueError):
    """The user's Python failed. The message starts with its file and line."""


class MissingModuleError(GoldenError):
    """It needs a package that is not installed, which is no fault of the case's."""


@contextmanager
def _running(path: Path) -> Iterator[None]:
    """Standard output is for verdicts, and a golden's overflow warnings are noise."""
    sys.path.insert(0, str(path.parent))
    sys.path.append(_STAND_INS)
    try:
        with (
            redirect_stdout(sys.stderr),
            warnings.catch_warnings(action="ignore"),
            watcher().watching(path.parent),
        ):
            yield
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if Path(frame.filename).parent == path.parent]
        place = f"{own[-1].filename}:{own[-1].lineno}" if own else str(path)
        text = f"{place}: {type(error).__name__}: {error}"
        if isinstance(error, ImportError):
            raise MissingModuleError(f"{text}; install it, or run with --no-golden") from None
        raise GoldenError(text) from None
    finally:
        sys.path.remove(str(path.parent))
        sys.path.remove(_STAND_INS)


def _load(path: Path) -> dict[str, Any]:
    # Not an import, which would write __pycache__ into the user's folder.
    module = ModuleType(f"asctwin_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    watcher().note_file(str(path))
    with _running(path):
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return vars(module)


def _registered(names: Mapping[str, Any], table: object, op: str) -> Any:
    if not isinstance(table, dict):
        return None
    chosen = table.get(op, next(iter(table.values())) if len(table) == 1 else None)
    return names.get(chosen) if isinstance(chosen, str) else chosen


def _find(names: Mapping[str, Any], op: str, table: str, method: str) -> Any:
    """A function in `__golden__` or `__input__`, or a method of the class in `__spec__`."""
    tables = names.get(table)
    function = _registered(names, tables.get("kernel") if isinstance(tables, dict) else None, op)
    return function or getattr(_spec(names, op), method, None)


def _spec(names: Mapping[str, Any], op: str) -> Any:
    """The class that `__spec__` names, or else the one that is named after the operator."""
    return _registered(names, names.get("__spec__"), op) or _namesake(names, f"{op}TestSpec")


def _namesake(names: Mapping[str, Any], wanted: str) -> Any:
    return next((item for name, item in names.items() if same_name(name, wanted)), None)


class Script:
    def __init__(self, path: Path, op: str) -> None:
        register_narrow_dtypes()  # a golden may name them without an import
        self._path = path.resolve()
        names = _load(self._path)
        self._golden = _find(names, op, "__golden__", "golden") or _namesake(names, f"{op}_golden")
        if not callable(self._golden):
            example = f'__golden__ = {{"kernel": {{"{op}": "FUNCTION"}}}}'
            raise GoldenError(f"{path} names no function for {op}; expected {example}")
        self._customize = _find(names, op, "__input__", "customize_inputs")
        for inputs in map(self._path.with_name, _INPUT_FILES):
            if self._customize is None:
                watcher().note_file(str(inputs))
                if inputs.is_file():
                    self._customize = _find(_load(inputs), op, "__input__", "customize_inputs")
        self.customizes = self._customize is not None
        self._spec = _spec(names, op)
        self.compares = hasattr(self._spec, "compare") or hasattr(self._spec, "pre_compare")

    def standards(self) -> dict[str, dict[str, Any]]:
        """The class's `tolerance`: how to compare an output of each dtype."""
        table = getattr(self._spec, "tolerance", None) or {}
        if not isinstance(table, dict) or not all(isinstance(v, dict) for v in table.values()):
            example = '{"float32": {"standard": "close"}}'
            raise GoldenError(f"{self._path}: tolerance is not a dict such as {example}")
        return {str(dtype): dict(standard) for dtype, standard in table.items()}

    def compare(self, arrays: list[Array], keywords: Mapping[str, Any]) -> bool | list[Array]:
        """`arrays` are the kernel's outputs and then the golden's. Returns the verdict of the
        class's `compare`, or else the arrays after its `pre_compare`."""
        with _running(self._path):
            if prepare := getattr(self._spec, "pre_compare", None):
                prepared = prepare(*arrays, **_accepted(prepare, keywords))
                arrays = arrays if prepared is None else list(map(np.asarray, prepared))
            compare = getattr(self._spec, "compare", None)
            verdicts = compare(*arrays, **_accepted(compare, keywords)) if compare else None
            if verdicts is None:
                return arrays
            verdicts = verdicts if isinstance(verdicts, list | tuple) else [verdicts]
            return all(v["pass"] if isinstance(v, dict) else v for v in verdicts)

    def customize(
        self,
        definition: Definition,
        call: Call,
        inputs: list[list[Array]],
        keywords: Mapping[str, Any],
        seed: int,
    ) -> list[list[Array]]:
        results = self._call(self._customize, definition, inputs, keywords, seed)
        if results is None:  # it changed them in place
            return inputs
        return self._grouped(results, definition.inputs, call.inputs)

    def expected(
        self,
        definition: Definition,
        call: Call,
        inputs: list[list[Array]],
        keywords: Mapping[str, Any],
        seed: int,
    ) -> list[list[Array]]:
        try:
            results = self._call(self._golden, definition, inputs, keywords, seed)
        except GoldenError:
            if all(array.ndim for arrays in inputs for array in arrays):
                raise
            # The vendor's test kit gives a scalar one dimension, and some goldens index it.
            inputs = [list(map(np.atleast_1d, arrays)) for arrays in inputs]
            results = self._call(self._golden, definition, inputs, keywords, seed)
        expected = self._grouped(results, definition.outputs, call.outputs)
        if not any(expected):
            raise GoldenError(f"{self._path}: the golden returned no array")
        return expected

    def _call(
        self,
        function: Callable[..., Any],
        definition: Definition,
        inputs: list[list[Array]],
        keywords: Mapping[str, Any],
        seed: int,
    ) -> Any:
        values = [_shaped(p, arrays) for p, arrays in zip(definition.inputs, inputs, strict=True)]
        signature = inspect.signature(function).parameters
        positional = [n for n, p in signature.items() if p.kind is p.POSITIONAL_OR_KEYWORD]
        while len(values) > len(positional) and values[-1] is None:
            values.pop()
        # The function's own default stands: it may mean something else by the definition's.
        defaults = {
            a.name: a.default
            for a in definition.attributes
            if a.default is not None
            and (a.name not in signature or signature[a.name].default is inspect.Parameter.empty)
        }
        accepted = {
            name: value
            for name, value in _accepted(function, {**defaults, **keywords}).items()
            if name not in positional[: len(values)]
        }
        random.seed(seed)
        np.random.seed(seed)
        with _running(self._path):
            return function(*values, **accepted)

    def _grouped(
        self, results: Any, parameters: Sequence[Parameter], operands: Sequence[Operand]
    ) -> list[list[Array]]:
        """A list's arrays may be nested, or run on with the others."""
        remaining = list(results) if isinstance(results, list | tuple) else [results]
        groups = []
        for parameter, operand in zip(parameters, operands, strict=True):
            if parameter.is_list and remaining and isinstance(remaining[0], list | tuple):
                members = remaining.pop(0)
            else:
                count = len(operand) if parameter.is_list else 1
                members, remaining = remaining[:count], remaining[count:]
            with _running(self._path):
                groups.append(
                    [as_array("golden", parameter.name, m) for m in members if m is not None]
                )
        return groups


def _accepted(function: Callable[..., Any], keywords: Mapping[str, Any]) -> dict[str, Any]:
    signature = inspect.signature(function).parameters
    takes_any = any(p.kind is p.VAR_KEYWORD for p in signature.values())
    return {name: value for name, value in keywords.items() if takes_any or name in signature}


def _shaped(parameter: Parameter, items: Sequence[Any]) -> Any:
    return list(items) if parameter.is_list else next(iter(items), None)


def keywords_of(case: Case, definition: Definition, call: Call, chip: Generation) -> dict[str, Any]:
    """The case's attributes, and the facts about the call."""
    keywords = case.attributes_for(definition) | {"testcase_name": case.name}
    keywords |= dict.fromkeys(("short_soc_version", "full_soc_version"), chip.soc)
    sides = {
        "input": (definition.inputs, call.inputs),
        "output": (definition.outputs, call.outputs),
    }
    for side, (parameters, operands) in sides.items():
        for fact, of in _FACTS.items():
            keywords[f"{side}_{fact}"] = tuple(
                _shaped(parameter, [of(tensor) for tensor in operand])
                for parameter, operand in zip(parameters, operands, strict=True)
            )
    return keywords
