"""What the device engine would do with a call."""

import inspect
from collections.abc import Callable
from typing import Any

from asctwin._core import Plan

__all__ = ["Plan", "explain"]


def explain(operator: Callable[..., Any], /, *arguments: Any, **options: Any) -> Plan:
    """The plan for `operator(*arguments, **options)`: strategy and why, key, cores, tile, UB use.

    It checks the arguments as the call would, and neither reads nor writes an element.
    """
    if not callable(operator) or "engine" not in inspect.signature(operator).parameters:
        name = getattr(operator, "__name__", repr(operator))
        raise TypeError(f"explain: {name} is not an operator with a kernel, such as asctwin.floor")
    plan = Plan()
    operator(*arguments, **(options | {"engine": plan}))
    return plan
