"""A model as transformers saves it: a config, weights in one file or in shards, and a tokenizer."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from asctwin.files.safetensors_file import open_safetensors
from asctwin.files.tensor import StoredTensor, TensorFile, one_line

CONFIG = "config.json"
WEIGHTS = "model.safetensors"
INDEX = "model.safetensors.index.json"

# A repository often holds the same weights again for other frameworks.
_WEIGHT_SUFFIXES = (
    *(".safetensors", ".bin", ".pt", ".pth", ".ckpt", ".h5", ".msgpack", ".ot"),
    *(".onnx", ".onnx_data", ".gguf", ".tflite", ".mlmodel", ".index.json"),
)


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    config: dict[str, Any]
    shards: dict[str, TensorFile]
    tensors: dict[str, StoredTensor]
    side_files: list[Path]  # The tokenizer and the like, and folders of such files.
    other_weights: list[Path]


def _read_object(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not valid JSON: {one_line(error)}") from None
    if not isinstance(content, dict):
        raise ValueError(f"{path} must hold a JSON object")
    return content


def _open_shards(folder: Path) -> dict[str, TensorFile]:
    """As in transformers, a single file wins over an index."""
    if (folder / WEIGHTS).exists():
        return {WEIGHTS: open_safetensors(folder / WEIGHTS)}
    if not (folder / INDEX).exists():
        found = sorted(path.name for path in folder.iterdir() if _holds_weights(path))
        hint = f"; it has {', '.join(found[:4])}, which save_pretrained converts" if found else ""
        raise ValueError(f"{folder} has neither {WEIGHTS} nor {INDEX}{hint}")

    homes = _read_object(folder / INDEX).get("weight_map")
    if not isinstance(homes, dict) or not all(isinstance(name, str) for name in homes.values()):
        raise ValueError(f"{folder / INDEX} needs a weight_map from tensors to file names")
    shards = {}
    for name in sorted(set(homes.values())):
        if Path(name).name != name or not (folder / name).is_file():
            raise ValueError(f"{folder / INDEX} lists {name!r}, which is not a file in that folder")
        shards[name] = open_safetensors(folder / name)
    for tensor, name in homes.items():
        if tensor not in shards[name].tensors:
            raise ValueError(f"{folder / INDEX} puts {tensor!r} in {name}, which lacks it")
    return shards


def _holds_weights(path: Path) -> bool:
    files = path.rglob("*") if path.is_dir() else [path]
    return any(file.name.endswith(_WEIGHT_SUFFIXES) for file in files)


def open_model(path: Path) -> ModelFolder:
    if not path.is_dir():
        raise ValueError(f"{path} is not a folder; give the one that has {CONFIG} and the weights")
    if not (path / CONFIG).is_file():
        raise ValueError(f"{path} has no {CONFIG}, which says what its tensors are")
    config, shards = _read_object(path / CONFIG), _open_shards(path)
    tensors: dict[str, StoredTensor] = {}
    for name, shard in shards.items():
        for repeated in sorted(tensors.keys() & shard.tensors.keys()):
            raise ValueError(f"{path}: {repeated!r} is in {name} and in another shard too")
        tensors |= shard.tensors
    rest = [
        entry
        for entry in sorted(path.iterdir())
        if entry.name not in (CONFIG, INDEX, *shards) and not entry.name.startswith(".")
    ]
    others = [entry for entry in rest if _holds_weights(entry)]
    return ModelFolder(path, config, shards, tensors, [e for e in rest if e not in others], others)
