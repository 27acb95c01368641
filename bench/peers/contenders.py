"""Turns a workload into calls to time. All have the same threads, and each allocates its result."""

import sys
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import onnxruntime
import torch
from onnx import helper
from torch._inductor.cpu_vec_isa import pick_vec_isa
from workloads import Workload

import asctwin
from asctwin._arrays import Array, as_array, like

OURS = "asctwin"
COPY = "the copy"

Call = Callable[[], Any]

warnings.filterwarnings("ignore", message=".*quantize_per_tensor.*")


def require_vectorized_torch_compile() -> None:
    if not pick_vec_isa():
        sys.exit("torch.compile would fall back to scalar code here, which is no fair peer")


def _onnx_call(
    workload: Workload, inputs: dict[str, Array], want: list[Array], threads: int
) -> Call:
    def described(arrays: dict[str, Array]) -> list[Any]:
        return [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(a.dtype), a.shape)
            for name, a in arrays.items()
        ]

    outputs = dict(zip("ys", want, strict=False))
    graph = helper.make_graph(workload.onnx, workload.name, described(inputs), described(outputs))
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)], ir_version=10)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Or its idle threads would spin through the next contender's turn.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return partial(session.run, None, inputs)


def _as_arrays(results: Any) -> list[Array]:
    results = results if isinstance(results, tuple | list) else [results]
    plain = [r.int_repr() if getattr(r, "is_quantized", False) else r for r in results]
    return [as_array("bench", "a result", result) for result in plain]


def _agrees(got: list[Array], want: list[Array], off_by: int) -> bool:
    if [(a.dtype, a.shape) for a in got] != [(a.dtype, a.shape) for a in want]:
        return False
    if not off_by:
        return all(a.tobytes() == b.tobytes() for a, b in zip(got, want, strict=True))
    a, b = (asctwin.cast(side[0], "float32") for side in (got, want))
    step = off_by if want[0].dtype == np.int8 else np.abs(b) + 2.0**-22
    close = np.abs(a - b) <= step
    if len(want) == 1:
        return bool(close.all())
    # Where GELU leaves a whole row near zero, its scale is mostly rounding error.
    return bool(close[want[1] > 1e-5].all() and np.allclose(got[1], want[1], 1e-4, 1e-8))


def contenders(workload: Workload, all_inputs: dict[str, Array], threads: int) -> dict[str, Call]:
    """Exits if a peer's result is not ours."""
    asctwin.set_num_threads(threads)
    torch.set_num_threads(threads)
    inputs = {name: all_inputs[name] for name in workload.inputs.split()}
    arrays = list(inputs.values())
    tensors = [like(torch.empty(0), array) for array in arrays]

    calls: dict[str, Call] = {OURS: partial(workload.ours, *arrays)}
    want = _as_arrays(calls[OURS]())
    if workload.torch:
        torch.compiler.reset()
        compiled = torch.compile(workload.torch, dynamic=False, fullgraph=True)
        calls["torch.compile"] = partial(compiled, *tensors)
        calls["PyTorch"] = partial(workload.torch_builtin or workload.torch, *tensors)
    if workload.onnx:
        calls["ONNX Runtime"] = _onnx_call(workload, inputs, want, threads)
    if workload.numpy:
        calls["NumPy"] = partial(workload.numpy, *arrays)
    for name, call in calls.items():
        if not _agrees(_as_arrays(call()), want, workload.off_by):
            sys.exit(f"{workload.name}: {name} gives another result")

    size = (arrays[0].nbytes + want[0].nbytes) // 2
    return calls | {COPY: partial(np.copyto, np.ones(size, np.uint8), np.ones(size, np.uint8))}
