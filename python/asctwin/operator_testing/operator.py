"""An operator folder, called on arrays: its own tiling first, then its own kernel."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TextIO

from asctwin._arrays import Array, as_array, first_tensor, like_tensor, on_cpu
from asctwin.arch import check_platform, require_chip_name
from asctwin.driver.arguments import CHIP_OPTIONS
from asctwin.kernel import Kernel, KernelWarning
from asctwin.operator_testing.choice import choose_card
from asctwin.operator_testing.definition import Call, Definition, Operand, Parameter, Tensor
from asctwin.operator_testing.dtypes import find_dtype
from asctwin.operator_testing.host.code import HostCode, RefusalError
from asctwin.operator_testing.host.replies import Tiling
from asctwin.operator_testing.host.request import encode_request
from asctwin.operator_testing.kernel.builder import KernelBuilder, Variant, type_macros
from asctwin.operator_testing.kernel.launch import UNWRITTEN_BYTE, launch
from asctwin.operator_testing.layout import FolderLayout
from asctwin.operators import Platform

__tracebackhide__ = True


class Operator:
    """The operator in `folder`, which has op_host and op_kernel in it. Builds are cached.

    `opbase` is a checkout of that library, for operators that use it. `flags` are options of
    `asctwin cc`. `timeout` limits each tiling and each launch, in seconds. `soc` names the card,
    such as "Ascend910B4". The default is the 950 if the operator declares it, or else the chip that
    it does declare. A field of `platform` that is left at its default stands for the card's figure.
    `op` chooses among several operators that the folder defines, as "AddCustom" or "add_custom".
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        *,
        checked: bool = True,
        platform: Platform | None = None,
        opbase: str | os.PathLike[str] | None = None,
        flags: Iterable[str] = (),
        timeout: float | None = None,
        soc: str | None = None,
        op: str | None = None,
    ) -> None:
        if isinstance(flags, str):
            raise TypeError("Operator: flags is a list of strings, not one string")
        if timeout is not None and not timeout > 0:
            raise ValueError(f"Operator: timeout must be positive, not {timeout}")
        if soc is not None:
            require_chip_name("Operator: soc", soc)
        if op is not None and not isinstance(op, str):
            raise TypeError(f"Operator: op is an operator's name, not {type(op).__name__}")
        words, soc = _without_chip_options(flags, soc)
        self.card, warning = choose_card(Path(folder), soc, op)
        chip = self.card.generation
        self.layout = FolderLayout(Path(folder), chip, None if opbase is None else Path(opbase), op)
        if warning:
            warnings.warn(warning, KernelWarning, stacklevel=2)
        words = ["--checked" if checked else "--fast", f"--npu-soc={self.card.part.soc}", *words]
        figures = zip(
            platform or Platform(),
            Platform(),
            (self.card.part.vector_cores, chip.ub_bytes),
            strict=True,
        )
        self.platform = Platform(
            *(own if given == default else given for given, default, own in figures)
        )
        check_platform(self.platform.cores, self.platform.ub_bytes)
        self._timeout = timeout
        self._host = HostCode(self.layout, self.card, words, timeout)
        self._builder = KernelBuilder(self.layout, self._host, words)

    @property
    def definition(self) -> Definition:
        return self._host.definition

    def __call__(self, *inputs: Any, out: Any = None, **attributes: object) -> Any:
        """Returns the output, or a tuple of them. An optional input may be None or left off.

        `out` gives an array for each output, where the operator cannot infer its shape or dtype.
        If an input is a torch tensor, so are the outputs, on the same device.
        Raises TilingError if the host code refuses the call, and KernelError on a finding.
        """
        given = self._given_outputs(out)
        call = self._call_of(inputs, given, attributes)
        results = self.launch(call, self.tile(call))
        arrays = [[_as_result(tensor) for tensor in operand] for operand in results]
        for targets, sources in zip(given or (), arrays, strict=False):
            for i, target in enumerate(targets):
                target[...] = sources[i].view(target.dtype)
                sources[i] = target
        model = first_tensor(inputs)
        returned = [[like_tensor(model, array) for array in members] for members in arrays]
        outputs = [
            members if parameter.is_list else next(iter(members), None)
            for parameter, members in zip(self.definition.outputs, returned, strict=True)
        ]
        for index, value in enumerate(out if isinstance(out, tuple) else (out,)):
            if first_tensor([value]) is not None:
                outputs[index] = value
        if not outputs:
            self._write_back(inputs, call)
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def tiling(self, *inputs: Any, out: Any = None, **attributes: object) -> Tiling:
        """What the host code decides for the same call. No kernel is built."""
        return self.tile(self._call_of(inputs, self._given_outputs(out), attributes))

    def compile(self, dtypes: Mapping[str, object], *, tiling_key: int | None = None) -> Kernel:
        """The kernel alone, for a dtype per parameter name, to launch on your own tiling data."""
        macros = type_macros({name: find_dtype(dtype) for name, dtype in dtypes.items()}, {})
        return self._builder.build(Variant(macros, tiling_key))

    def with_inferred_outputs(self, call: Call, log: TextIO | None = None) -> Call:
        definition = self.definition
        dtypes = definition.dtypes_of(call)
        named = {p.name: operand for p, operand in zip(definition.inputs, call.inputs, strict=True)}
        outputs = []
        for parameter in definition.outputs:
            if parameter.name not in dtypes:
                raise ValueError(f"{definition.type} lists no dtype for {parameter.name}")
            count = len(call.inputs[0]) if parameter.is_list else 1
            outputs.append((Tensor(dtypes[parameter.name], ()),) * count)
        replies = iter(self._host.infer(self._request(replace(call, outputs=outputs)), log))

        def inferred(parameter: Parameter, index: int) -> Tensor:
            reply = next(replies)
            shape = reply.shape
            if shape is None and (model := named.get(parameter.shape_follows or parameter.name)):
                shape = model[index].shape
            if shape is None or min(shape, default=0) < 0:
                raise ValueError(f"{definition.type} cannot infer the shape of {parameter.name}")
            return Tensor(reply.dtype or dtypes[parameter.name], shape)

        pairs = zip(definition.outputs, outputs, strict=True)
        return replace(
            call, outputs=[tuple(inferred(p, i) for i in range(len(o))) for p, o in pairs]
        )

    def tile(
        self, call: Call, log: TextIO | None = None, platform: Platform | None = None
    ) -> Tiling:
        """What the host code prints goes to `log`, or else to standard error."""
        return self._host.tile(self._request(call, platform), log)

    def variant(self, call: Call, tiling: Tiling) -> Variant:
        return Variant(self._macros(call), tiling.key)

    def kernel(self, variant: Variant) -> Kernel:
        return self._builder.build(variant)

    def require_key(self, call: Call, tiling: Tiling) -> None:
        """The card has a binary only for the keys that the kernel's own selections list."""
        template = self._builder.outline(self._macros(call)).template
        if template and not template.is_selected(tiling.key):
            raise RefusalError(
                f"no ASCENDC_TPL_ARGS_SEL has {template.describe(tiling.key, ' = ')}"
            )

    def launch(self, call: Call, tiling: Tiling, fill: int = UNWRITTEN_BYTE) -> list[Operand]:
        self.require_key(call, tiling)
        kernel = self.kernel(self.variant(call, tiling))
        device = (self.layout.chip, self.platform)
        return launch(kernel, self.definition, call, tiling, *device, self._timeout, fill)

    def keys(self, call: Call) -> dict[int, str]:
        """The keys that the kernel has for that call's dtypes, with their template arguments."""
        outline = self._builder.outline(self._macros(call))
        if outline.template is None:
            return dict.fromkeys(outline.keys, "")
        codes = {
            f"ASCENDC_TPL_{side}({index})": operand[0].dtype.code
            for side, operands in (("INPUT", call.inputs), ("OUTPUT", call.outputs))
            for index, operand in enumerate(operands)
            if operand
        }
        return {key: outline.template.describe(key) for key in outline.template.keys(codes)}

    def _request(self, call: Call, platform: Platform | None = None) -> bytes:
        self.definition.require_operands(call)
        return encode_request(self.definition, call, self.card, platform or self.platform)

    def _macros(self, call: Call) -> tuple[str, ...]:
        parameters = [*self.definition.inputs, *self.definition.outputs]
        pairs = zip(parameters, [*call.inputs, *call.outputs], strict=True)
        formats = {parameter.name: operand[0].format for parameter, operand in pairs if operand}
        return type_macros(self.definition.dtypes_of(call), formats)

    def _write_back(self, inputs: Sequence[Any], call: Call) -> None:
        """An operator that declares no output can only have worked on its inputs."""
        for parameter, given, operand in zip(
            self.definition.inputs, inputs, call.inputs, strict=False
        ):
            for item, tensor in zip(
                given if parameter.is_list and operand else [given], operand, strict=False
            ):
                result = _as_result(tensor)
                if (
                    as_array(self.definition.type, parameter.name, item, False).tobytes()
                    != result.tobytes()
                ):
                    target = as_array(self.definition.type, parameter.name, item, True)
                    target[...] = result.view(target.dtype.newbyteorder("="))

    def _given_outputs(self, out: Any) -> list[list[Array]] | None:
        if out is None:
            return None
        values = out if isinstance(out, tuple) else (out,)
        return self._arrays(self.definition.outputs, values, "outputs", written=True)

    def _arrays(
        self, parameters: Sequence[Parameter], values: Sequence[Any], what: str, written: bool
    ) -> list[list[Array]]:
        op = self.definition.type
        if len(values) > len(parameters):
            names = ", ".join(parameter.name for parameter in parameters)
            raise TypeError(f"{op} has {len(parameters)} {what} ({names}), not {len(values)}")
        return [
            []
            if value is None
            else [
                as_array(op, p.name, item if written else on_cpu(item), written)
                for item in (value if p.is_list else [value])
            ]
            for p, value in zip(parameters, [*values, *[None] * len(parameters)], strict=False)
        ]

    def _call_of(
        self,
        inputs: Sequence[Any],
        outputs: list[list[Array]] | None,
        attributes: Mapping[str, object],
    ) -> Call:
        arrays = self._arrays(self.definition.inputs, inputs, "inputs", written=False)
        call = Call(
            [tuple(map(_as_tensor, operand)) for operand in arrays],
            [tuple(map(_as_tensor, operand)) for operand in outputs or ()],
            self.definition.bind_attributes(attributes),
        )
        return call if outputs else self.with_inferred_outputs(call)


def _without_chip_options(flags: Iterable[str], soc: str | None) -> tuple[list[str], str | None]:
    """A chip that is named among the flags is the host code's too."""
    words = []
    for flag in flags:
        option, _, value = flag.partition("=")
        if option in CHIP_OPTIONS and value:
            soc = soc or value
        else:
            words.append(flag)
    return words, soc


def _as_tensor(array: Array) -> Tensor:
    dtype = find_dtype(array.dtype)
    native = array.astype(array.dtype.newbyteorder("="), copy=False)
    return Tensor(dtype, array.shape, data=dtype.pack(native))


def _as_result(tensor: Tensor) -> Array:
    assert tensor.data is not None
    return tensor.dtype.unpack(tensor.data, tensor.shape)
