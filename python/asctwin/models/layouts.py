"""What each loader expects: the names of a quantized layer's tensors, and a description of them."""

import re
from abc import ABC, abstractmethod
from typing import Any

from asctwin.files.blocks import MX_BLOCK_SIZE
from asctwin.files.tensor import DTYPE_BITS
from asctwin.models.families import Family, Role
from asctwin.models.folder import CONFIG, ModelFolder
from asctwin.models.schemes import Scheme
from asctwin.models.selection import WEIGHT, Matrix, Selection

MODELSLIM_DESCRIPTION = "quant_model_description.json"


class ModelLayout(ABC):
    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme
        self.is_packed = DTYPE_BITS[scheme.dtype] == 4

    def obstacle(self, matrix: Matrix) -> str | None:
        return "odd last axis" if self.is_packed and matrix.shape[-1] % 2 else None

    def codes_name(self, matrix: Matrix) -> str:
        return matrix.name

    def scales_name(self, matrix: Matrix) -> str:
        return matrix.name + "_scale"

    def zeros_name(self, matrix: Matrix) -> str | None:
        """Of a zero for each scale, if the loader wants offsets."""
        return None

    @abstractmethod
    def documents(self, model: ModelFolder, selection: Selection) -> dict[str, Any]:
        """The JSON files, by name."""


class CompressedTensors(ModelLayout):
    """For transformers and vLLM."""

    def obstacle(self, matrix: Matrix) -> str | None:
        if self.scheme.is_mx and matrix.shape[matrix.input_axis] % MX_BLOCK_SIZE:
            return f"inputs not a multiple of {MX_BLOCK_SIZE}"
        return super().obstacle(matrix)

    def codes_name(self, matrix: Matrix) -> str:
        return matrix.name + "_packed" if self.is_packed else matrix.name

    @property
    def _format(self) -> str:
        if self.scheme.is_mx:
            return "mxfp4-pack-quantized" if self.is_packed else "mxfp8-quantized"
        return "int-quantized" if self.scheme.dtype == "int8" else "float-quantized"

    def _arguments(self, strategy: str, *, dynamic: bool = False) -> dict[str, Any]:
        arguments = {
            "num_bits": DTYPE_BITS[self.scheme.dtype],
            "type": "int" if self.scheme.dtype == "int8" else "float",
            "symmetric": True,
            "strategy": strategy,
            "dynamic": dynamic,
        }
        if not self.scheme.is_mx:
            return arguments
        groups = {} if strategy == "block" else {"strategy": "group", "group_size": MX_BLOCK_SIZE}
        return arguments | groups | {"scale_dtype": "torch.uint8"}

    def _group_of(self, matrix: Matrix) -> dict[str, Any]:
        weights = self._arguments("channel")
        if matrix.role is Role.CONV1D:
            # "channel" and "group" mean rows. A column is a block of width 1.
            height = MX_BLOCK_SIZE if self.scheme.is_mx else matrix.shape[0]
            weights = self._arguments("block") | {"block_structure": [height, 1]}
        inputs = None if matrix.role is Role.EMBEDDING else self._arguments("token", dynamic=True)
        return {"weights": weights, "input_activations": inputs, "format": self._format}

    def documents(self, model: ModelFolder, selection: Selection) -> dict[str, Any]:
        family = selection.family
        groups: list[tuple[dict[str, Any], dict[str, None]]] = []
        for matrix in selection.chosen:
            group = self._group_of(matrix)
            if all(group != other for other, _ in groups):
                groups.append((group, {}))
            targets = next(targets for other, targets in groups if other == group)
            targets[_target_of(family, matrix)] = None

        left = [matrix for matrix in selection.left if matrix.role is not Role.EMBEDDING]
        ignored = [name for matrix in left for name in _spellings(family, matrix.module)]
        # transformers may call the head lm_head, whatever the checkpoint does.
        if all(matrix.module != family.tied_head for matrix in selection.chosen):
            ignored += [family.tied_head, "lm_head"]
        quantization: dict[str, Any] = {
            "quant_method": "compressed-tensors",
            "quantization_status": "compressed",
            "format": self._format,
            "config_groups": {
                f"group_{number}": {"targets": list(targets), **group}
                for number, (group, targets) in enumerate(groups)
            },
            "ignore": list(dict.fromkeys(ignored)),
        }
        if not all(self._runs_compressed(model, matrix) for matrix in selection.chosen):
            quantization["dequantize"] = True
        return {CONFIG: model.config | {"quantization_config": quantization}}

    def _runs_compressed(self, model: ModelFolder, matrix: Matrix) -> bool:
        """If not, transformers must be told to restore the weights as it loads them."""
        stored = getattr(model.tensors[matrix.name].layout, "dtype", None)
        failures = (
            matrix.role is Role.CONV1D,  # It would take the codes for values.
            self.is_packed,  # Many models read a layer's `weight` as they start.
            self.scheme.is_mx and stored != "bfloat16",  # It restores MX only as bfloat16.
            model.config.get("is_encoder_decoder"),  # generate() skips the hook that restores.
        )
        return not any(failures)


def _spellings(family: Family, module: str) -> list[str]:
    """A checkpoint with a head may be loaded without it, and the other way round."""
    base = module.removeprefix(f"{family.prefix}.")
    if base == module and family.role_of(module) is Role.HEAD and "pooler" not in module:
        return [module]
    return [f"{family.prefix}.{base}", base]


def _target_of(family: Family, matrix: Matrix) -> str:
    if matrix.role not in (Role.CONV1D, Role.EMBEDDING):
        return "Linear"
    return rf"re:(.*\.)?{re.escape(matrix.module.removeprefix(f'{family.prefix}.'))}$"


class ModelSlim(ModelLayout):
    """For vllm-ascend."""

    # vLLM joins each of these into one layer.
    _FUSED = (("q_proj", "k_proj", "v_proj"), ("gate_proj", "up_proj"))

    def obstacle(self, matrix: Matrix) -> str | None:
        if matrix.role in (Role.CONV1D, Role.EMBEDDING):
            return f"modelslim has no such {matrix.role.value}"
        return super().obstacle(matrix)

    def zeros_name(self, matrix: Matrix) -> str | None:
        return None if self.scheme.is_mx else matrix.name + "_offset"

    def _require_whole_fusions(self, selection: Selection) -> None:
        chosen = {matrix.module for matrix in selection.chosen}
        for matrix in selection.left:
            parent, _, own = matrix.module.rpartition(".")
            for sibling in (name for names in self._FUSED if own in names for name in names):
                if f"{parent}.{sibling}" in chosen:
                    raise ValueError(
                        f"vllm-ascend joins {matrix.module} with {sibling}, so both or neither "
                        "must be quantized"
                    )

    def documents(self, model: ModelFolder, selection: Selection) -> dict[str, Any]:
        self._require_whole_fusions(selection)
        quant_type = {
            "w8a8-int8": "W8A8_DYNAMIC",
            "w8a8-fp8": "W8A8FP8_DYNAMIC",
            "mxfp8": "W8A8_MXFP8",
            "mxfp4": "W4A4_MXFP4",
        }[self.scheme.name]
        description: dict[str, Any] = {"model_quant_type": quant_type}
        if self.scheme.is_mx:
            description["group_size"] = MX_BLOCK_SIZE
        # The loader looks up the head even if it is tied.
        description |= dict.fromkeys([*model.tensors, selection.family.tied_head + WEIGHT], "FLOAT")
        for matrix in selection.chosen:
            names = (matrix.name, self.scales_name(matrix), self.zeros_name(matrix))
            description |= dict.fromkeys(filter(None, names), quant_type)
        return {CONFIG: model.config, MODELSLIM_DESCRIPTION: description}


LAYOUTS: dict[str, type[CompressedTensors] | type[ModelSlim]] = {
    "compressed-tensors": CompressedTensors,
    "modelslim": ModelSlim,
}
