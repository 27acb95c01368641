"""A golden whose answers are kept between runs, so that it is loaded only for a new question."""

import hashlib
import pickle
import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from asctwin._arrays import Array
from asctwin.arch import Generation
from asctwin.driver.cache_folder import digest
from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.cases.inputs import value_range
from asctwin.operator_testing.definition import Call, Definition
from asctwin.operator_testing.dtypes import Dtype
from asctwin.operator_testing.golden.dependencies import Dependencies, portable_folders, watcher
from asctwin.operator_testing.golden.script import Script, keywords_of
from asctwin.operator_testing.golden.store import Store

_Answer = TypeVar("_Answer")


class Golden:
    """With `rerun`, no kept answer is used."""

    def __init__(self, path: Path, op: str, chip: Generation, *, rerun: bool = False) -> None:
        if not path.is_file():
            raise FileNotFoundError(f"no such file: {path}")
        self._path, self._op, self._chip, self._rerun = path, op, chip, rerun
        # With its text, so that undoing an edit finds the earlier answers.
        python = [sys.executable, sys.version, sys.flags.optimize, portable_folders(sys.path)]
        self._identity = digest([path.resolve(), path.read_bytes(), op, python])
        self._store = Store()
        self._verified: dict[str, bool] = {}
        self._customizes, self.compares, self._standards = self._answer(
            "traits",
            lambda: (self._script.customizes, self._script.compares, self._script.standards()),
        )

    def customize(
        self, case: Case, definition: Definition, call: Call, inputs: list[list[Array]], seed: int
    ) -> list[list[Array]]:
        """The operator's own say in its inputs, such as indices that are in range."""
        if not self._customizes:
            return inputs
        ranges = [tuple(value_range(case, index, 0)) for index in range(len(inputs))]
        keywords = keywords_of(case, definition, call, self._chip) | {"input_ranges": ranges}
        return self._answer(
            ["inputs", _question(definition, inputs, keywords, seed)],
            lambda: self._script.customize(definition, call, inputs, keywords, seed),
        )

    def expected(
        self, case: Case, definition: Definition, call: Call, inputs: list[list[Array]], seed: int
    ) -> list[list[Array]]:
        """An output that the golden leaves out, or gives as None, has no arrays."""
        keywords = keywords_of(case, definition, call, self._chip)
        standards = (self.standard_for(t.dtype) or {} for output in call.outputs for t in output)
        # The vendor's test kit widens them for this standard, and such goldens count on it.
        if any(standard.get("standard") == "cross_check" for standard in standards):
            inputs = [list(map(_widened, arrays)) for arrays in inputs]
        return self._answer(
            ["outputs", _question(definition, inputs, keywords, seed)],
            lambda: self._script.expected(definition, call, inputs, keywords, seed),
        )

    def standard_for(self, dtype: Dtype) -> dict[str, Any] | None:
        return self._standards.get(dtype.listed_name, self._standards.get(dtype.name))

    def compare(
        self, case: Case, definition: Definition, call: Call, arrays: list[Array]
    ) -> bool | list[Array]:
        return self._script.compare(arrays, keywords_of(case, definition, call, self._chip))

    @cached_property
    def _script(self) -> Script:
        return Script(self._path, self._op)

    def _answer(self, question: object, ask: Callable[[], _Answer]) -> _Answer:
        key = digest([self._identity, question])
        kept: tuple[str, _Answer] | None = None if self._rerun else self._store.load(key)
        if kept and self._are_current(kept[0]):
            return kept[1]
        answer = ask()
        if dependencies := watcher().dependencies():
            # Many answers share these, and torch's take 200 KB.
            name = digest(pickle.dumps(dependencies))
            if not self._verified.get(name):
                self._store.keep(name, dependencies)
                self._verified[name] = True
            self._store.keep(key, (name, answer))
        return answer

    def _are_current(self, name: str) -> bool:
        if name not in self._verified:
            dependencies: Dependencies | None = self._store.load(name)
            self._verified[name] = dependencies is not None and dependencies.are_current()
        return self._verified[name]


def _widened(array: Array) -> Array:
    return array.astype(np.float32) if array.dtype.name in ("float16", "bfloat16") else array


def _question(
    definition: Definition, inputs: list[list[Array]], keywords: dict[str, Any], seed: int
) -> object:
    signature = (definition.inputs, definition.outputs, definition.attributes)
    return signature, [list(map(_fingerprint, arrays)) for arrays in inputs], keywords, seed


def _fingerprint(array: Array) -> object:
    if array.dtype.hasobject:  # its bytes are addresses
        return array.tolist()
    data = np.ascontiguousarray(array).reshape(-1).view(np.uint8).data
    return array.dtype, array.shape, hashlib.sha256(data).digest()
