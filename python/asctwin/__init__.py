"""An Ascend NPU on an ordinary CPU."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from asctwin.host import (
        num_threads,
        set_num_threads,
        set_simd_target,
        simd_target,
        simd_targets,
    )
    from asctwin.kernel import Kernel, KernelError, KernelWarning, compile
    from asctwin.kernel_arguments import TensorList, Workspace
    from asctwin.operator_testing.host.code import TilingError
    from asctwin.operator_testing.operator import Operator
    from asctwin.operators import (
        Platform,
        ascend_quant,
        cast,
        clamp,
        clip_by_value,
        dequantize,
        dynamic_quant,
        floor,
        gelu_quant,
        mx_dequantize,
        mx_quant,
        quantize,
    )
    from asctwin.plan import Plan, explain
    from asctwin.report.findings import Finding
    from asctwin.report.profile.prediction import Profile
    from asctwin.report.writing import reporting

__all__ = [
    "Finding",
    "Kernel",
    "KernelError",
    "KernelWarning",
    "Operator",
    "Plan",
    "Platform",
    "Profile",
    "TensorList",
    "TilingError",
    "Workspace",
    "ascend_quant",
    "cast",
    "clamp",
    "clip_by_value",
    "compile",
    "dequantize",
    "dynamic_quant",
    "explain",
    "floor",
    "gelu_quant",
    "mx_dequantize",
    "mx_quant",
    "num_threads",
    "quantize",
    "reporting",
    "set_num_threads",
    "set_simd_target",
    "simd_target",
    "simd_targets",
]

_MODULES = (
    "operators",
    "host",
    "plan",
    "kernel_arguments",
    "kernel",
    "report.writing",
    "operator_testing.host.code",
    "operator_testing.operator",
)


# Names load on first use: `asctwin run` needs neither NumPy nor _core, and they take time.
def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import_module("ml_dtypes")  # so that the caller's NumPy knows "bfloat16" too
    modules = (vars(import_module(f"{__name__}.{module}")) for module in _MODULES)
    value = globals()[name] = next(names[name] for names in modules if name in names)
    return value


def __dir__() -> list[str]:
    return __all__
