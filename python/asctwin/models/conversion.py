"""One model folder into another."""

import json
import shutil
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from asctwin.accuracy import Accuracy
from asctwin.models.folder import INDEX, WEIGHTS, ModelFolder
from asctwin.models.layouts import MODELSLIM_DESCRIPTION, ModelLayout
from asctwin.models.selection import select
from asctwin.models.shard import Done, ShardWriter


class Conversion:
    """Everything that the headers can show to be wrong is found before anything is written."""

    def __init__(
        self,
        model: ModelFolder,
        layout: ModelLayout,
        include: Sequence[str],
        exclude: Sequence[str],
    ) -> None:
        if model.config.get("quantization_config") or (model.path / MODELSLIM_DESCRIPTION).exists():
            raise ValueError(f"{model.path} is already quantized; give the original model")
        self.model = model
        self.selection = select(model, include, exclude, layout.obstacle)
        for matrix in self.selection.chosen:
            added = {
                layout.codes_name(matrix),
                layout.scales_name(matrix),
                layout.zeros_name(matrix),
            }
            for name in model.tensors.keys() & added - {matrix.name}:
                raise ValueError(f"{model.path} has {name}. Is the model already quantized?")
        chosen = {matrix.name: matrix for matrix in self.selection.chosen}
        self._writers = {
            name: ShardWriter(shard, chosen, layout) for name, shard in model.shards.items()
        }
        self.bytes_before = sum(tensor.layout.nbytes for tensor in model.tensors.values())
        self.bytes_after = sum(
            stored.nbytes for writer in self._writers.values() for stored in writer.layouts.values()
        )
        self._documents = layout.documents(model, self.selection)
        if list(model.shards) != [WEIGHTS]:
            homes = {
                name: file for file, writer in self._writers.items() for name in writer.layouts
            }
            self._documents[INDEX] = {
                "metadata": {"total_size": self.bytes_after},
                "weight_map": dict(sorted(homes.items())),
            }

    def write(
        self, folder: Path, threads: int, progress: Callable[[int], object]
    ) -> dict[str, Accuracy]:
        """Fills an empty folder, and returns each tensor's error. `progress` gets bytes read."""
        accuracies: dict[str, Accuracy] = defaultdict(Accuracy)

        def report(done: Done) -> None:
            progress(done.bytes_read)
            if done.accuracy is not None:
                accuracies[done.name] += done.accuracy

        for path in self.model.side_files:
            if not path.is_dir():
                shutil.copyfile(path, folder / path.name)
            elif not folder.is_relative_to(path.resolve()):
                shutil.copytree(path, folder / path.name, copy_function=shutil.copyfile)
        for name, document in self._documents.items():
            (folder / name).write_text(json.dumps(document, indent=2) + "\n")
        for name, writer in self._writers.items():
            writer.write(folder / name, threads, report)
        return accuracies
