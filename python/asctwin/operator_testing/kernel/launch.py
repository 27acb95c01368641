"""Launches an operator's kernel with the arguments that the toolkit would give it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from asctwin._arrays import Array
from asctwin.arch import Generation
from asctwin.kernel import Kernel
from asctwin.kernel_arguments import Named, TensorList, Workspace
from asctwin.operator_testing.definition import Call, Definition, Operand, Parameter, Tensor
from asctwin.operator_testing.host.code import TilingError
from asctwin.operator_testing.host.replies import Tiling
from asctwin.operator_testing.views import gather, scatter
from asctwin.operators import Platform

__tracebackhide__ = True

# No likely result in any dtype, so an element that the kernel skips differs from the golden.
UNWRITTEN_BYTE = 0x5B
# A kernel reports an output's shape as its rank and then eight extents.
_SHAPE_WORDS = 9
_RANK_MASK = 0xFF


def launch(
    kernel: Kernel,
    definition: Definition,
    call: Call,
    tiling: Tiling,
    chip: Generation,
    platform: Platform,
    timeout: float | None,
    fill: int,
) -> list[Operand]:
    """Returns the outputs. One that has an input's name is that input, changed in place.

    The others start with `fill` in every byte, unless the definition gives them a value.
    """
    inputs = {p.name: operand for p, operand in zip(definition.inputs, call.inputs, strict=True)}
    outputs = [
        inputs.get(parameter.name) or tuple(_allocated(parameter, t, fill) for t in operand)
        for parameter, operand in zip(definition.outputs, call.outputs, strict=True)
    ]
    if not replace(call, outputs=outputs).has_work:
        return outputs
    if tiling.blocks == 0:
        raise TilingError("the tiling function set no blocks")
    reported = [i for i, parameter in enumerate(definition.outputs) if parameter.kernel_sets_shape]
    shapes = np.zeros((len(reported), _SHAPE_WORDS), np.uint64)
    views = [tensor for operand in call.inputs for tensor in operand if tensor.strides]
    storages = {id(view): scatter(view, _bytes(view)) for view in views}
    argument = partial(_argument, storages)
    kernel(
        *map(argument, definition.inputs, call.inputs),
        *map(argument, definition.outputs, outputs),
        *([Named("output shapes", shapes)] if reported else []),
        Named("workspace", _workspace(tiling.workspace_bytes, chip.system_workspace_bytes)),
        Named("tiling", tiling.data),
        blocks=tiling.blocks,
        tiling_key=tiling.key,
        dynamic_ub_bytes=tiling.dynamic_ub_bytes,
        cores=platform.cores,
        ub_bytes=platform.ub_bytes,
        timeout=timeout,
    )
    for view in views:
        _bytes(view)[:] = gather(view, storages[id(view)]).reshape(-1).view(np.uint8)
    for index, (rank, *extents) in zip(reported, shapes.tolist(), strict=True):
        shape = tuple(extents[: rank & _RANK_MASK])
        outputs[index] = tuple(_shrunk(tensor, shape) for tensor in outputs[index])
    return outputs


def _allocated(parameter: Parameter, tensor: Tensor, fill: int) -> Tensor:
    dtype, shape = tensor.dtype, tensor.dtype.numpy_shape(tensor.shape)
    if parameter.initial_value is not None:
        data = dtype.pack(np.full(shape, parameter.initial_value, dtype.numpy_dtype))
    else:
        data = np.full(tensor.nbytes, fill, np.uint8)
    return replace(tensor, data=data)


def _bytes(tensor: Tensor) -> Array:
    assert tensor.data is not None
    return tensor.data.reshape(-1).view(np.uint8)


def _argument(storages: Mapping[int, Array], parameter: Parameter, operand: Operand) -> Named:
    arrays = [storages.get(id(tensor), _bytes(tensor)) for tensor in operand]
    if parameter.is_list:
        return Named(parameter.name, TensorList(arrays, [tensor.shape for tensor in operand]))
    return Named(parameter.name, arrays[0] if arrays else None)


def _workspace(sizes: Sequence[int], system_bytes: int) -> Workspace:
    """A size under the system's part cannot include it, so then that part is added."""
    size = sizes[0] if sizes else 0
    return Workspace(size - system_bytes if size >= system_bytes else size)


def _shrunk(tensor: Tensor, shape: tuple[int, ...]) -> Tensor:
    size = tensor.dtype.nbytes(shape)
    if size > tensor.nbytes:
        raise TilingError(f"the kernel reported the shape {shape} for an output of {tensor.shape}")
    return replace(tensor, shape=shape, data=_bytes(tensor)[:size])
