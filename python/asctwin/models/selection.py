"""Decides which matrices of a model are quantized, and why each other one is not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from asctwin.files.tensor import Layout
from asctwin.models.families import FAMILIES, UNKNOWN_FAMILY, Family, Role
from asctwin.models.folder import CONFIG, ModelFolder

WEIGHT = ".weight"
_FLOATS = ("float32", "float16", "bfloat16")


@dataclass(frozen=True)
class Matrix:
    name: str
    shape: tuple[int, ...]
    role: Role

    @property
    def module(self) -> str:
        return self.name.removesuffix(WEIGHT)

    @property
    def input_axis(self) -> int:
        return 0 if self.role is Role.CONV1D else 1

    @property
    def is_weight(self) -> bool:
        """A loader quantizes nothing but a module's matrix."""
        return self.name.endswith(WEIGHT) and len(self.shape) == 2 and 0 not in self.shape


@dataclass(frozen=True)
class Selection:
    family: Family
    chosen: list[Matrix]
    left: dict[Matrix, str]  # With the reason.


def listed(names: Sequence[str], most: int = 3) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def _matching(matrices: Sequence[Matrix], flag: str, patterns: Sequence[str]) -> set[Matrix]:
    found = set()
    for pattern in patterns:
        matches = {
            matrix
            for matrix in matrices
            for name in (matrix.name, matrix.module)
            if fnmatchcase(name, pattern) or fnmatchcase(name, f"*.{pattern}")
        }
        if not matches:
            names = listed([matrix.name for matrix in matrices])
            raise ValueError(f"{flag} {pattern!r} matches none of {names}")
        found |= matches
    return found


def _is_tied(model: ModelFolder, family: Family, matrix: Matrix) -> bool:
    """Whether the token embedding and the head are one tensor, and this is it."""
    is_tokens = matrix.role is Role.EMBEDDING and matrix.module.endswith(
        ("embed_tokens", "embed_in", "word_embeddings", "wte", "tokens_embed")
    )
    if matrix.role is Role.EMBEDDING and matrix.module.endswith("shared"):
        return True  # The encoder and the decoder share it, whatever the head does.
    is_tied = model.config.get(
        "tie_word_embeddings", family.tied_head + WEIGHT not in model.tensors
    )
    return bool(is_tied) and (is_tokens or matrix.module == family.tied_head)


def _family_of(model: ModelFolder, is_described: bool) -> Family:
    model_type = model.config.get("model_type")
    family = FAMILIES.get(model_type) if isinstance(model_type, str) else None
    if family is None and not is_described:
        raise ValueError(
            f"{model.path / CONFIG}: the layout of model_type {model_type!r} is unknown. If its "
            "linear layers are stored as (outputs, inputs), name them with --include, as in "
            f"--include '*_proj'. The known types are {', '.join(sorted(FAMILIES))}"
        )
    return family or UNKNOWN_FAMILY


def select(
    model: ModelFolder,
    include: Sequence[str],
    exclude: Sequence[str],
    obstacle: Callable[[Matrix], str | None],
) -> Selection:
    """`obstacle` says why a matrix cannot be stored quantized, if it cannot."""
    family = _family_of(model, is_described=bool(include))
    matrices = []
    for name, tensor in model.tensors.items():
        # GPT-2's attention mask is a "bias" of four axes.
        if len(shape := tensor.layout.shape) >= 2 and not name.endswith("bias"):
            is_weight = Matrix(name, shape, Role.UNKNOWN).is_weight
            role = family.role_of(name.removesuffix(WEIGHT)) if is_weight else Role.UNKNOWN
            matrices.append(Matrix(name, shape, role))
    if family.tied_head in include and family.tied_head + WEIGHT not in model.tensors:
        raise ValueError(f"--include {family.tied_head}: it is tied to the embedding, or absent")
    included = _matching([matrix for matrix in matrices if matrix.is_weight], "--include", include)
    # Excluding what would be left anyway is no mistake.
    everything = [Matrix(name, (), Role.UNKNOWN) for name in (*model.tensors, family.tied_head)]
    excluded = {matrix.name for matrix in _matching(everything, "--exclude", exclude)}

    chosen, left = [], {}
    for matrix in matrices:
        layout = model.tensors[matrix.name].layout
        if matrix.role not in (Role.LINEAR, Role.CONV1D) and matrix not in included:
            left[matrix] = matrix.role.value
        elif matrix.name in excluded:
            left[matrix] = "excluded"
        elif _is_tied(model, family, matrix):
            raise ValueError(
                f"{matrix.name} is tied to another module's weight, and loaders cannot share a "
                "quantized one; leave it out with --exclude"
            )
        elif not isinstance(layout, Layout) or layout.dtype not in _FLOATS:
            dtype = layout.dtype if isinstance(layout, Layout) else layout.tag
            raise ValueError(
                f"{matrix.name} is {dtype}; expected {', '.join(_FLOATS)}. Is the model already "
                "quantized?"
            )
        elif reason := obstacle(matrix):
            left[matrix] = reason
        else:
            chosen.append(matrix)
    if not chosen:
        reasons = listed([f"{matrix.name} ({reason})" for matrix, reason in left.items()], 6)
        raise ValueError(f"{model.path} has nothing to quantize: {reasons or 'it has no matrix'}")
    return Selection(family, chosen, left)
