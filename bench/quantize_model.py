"""Times `asctwin quantize-model` on a model of 2 GB beside `cp -r` of its folder.

Both start with the files in the page cache and with no writes pending, and neither waits for the
disk. It needs 4 GB in the temporary folder.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import safetensors.numpy

import asctwin

SCHEMES = ("w8a8-int8", "w8a8-fp8", "mxfp8", "mxfp4")
# TinyLlama's sizes, with 20 layers.
WIDTH, INNER, KEYS, WORDS, LAYERS, SHARDS = 2048, 5632, 256, 32000, 20, 4
LAYER = {
    "self_attn.q_proj": (WIDTH, WIDTH),
    "self_attn.k_proj": (KEYS, WIDTH),
    "self_attn.v_proj": (KEYS, WIDTH),
    "self_attn.o_proj": (WIDTH, WIDTH),
    "mlp.gate_proj": (INNER, WIDTH),
    "mlp.up_proj": (INNER, WIDTH),
    "mlp.down_proj": (WIDTH, INNER),
    "input_layernorm": (WIDTH,),
}


def make_model(folder: Path) -> None:
    shapes = {"model.embed_tokens": (WORDS, WIDTH), "lm_head": (WORDS, WIDTH)}
    shapes |= {f"model.layers.{k}.{name}": LAYER[name] for k in range(LAYERS) for name in LAYER}
    values = asctwin.cast(np.random.default_rng(0).normal(0, 0.02, 1 << 20), "bfloat16")
    homes = {f"{name}.weight": f"model-{k % SHARDS}.safetensors" for k, name in enumerate(shapes)}
    folder.mkdir()
    for file in set(homes.values()):
        names = [name for name in shapes if homes[f"{name}.weight"] == file]
        tensors = {f"{name}.weight": np.resize(values, shapes[name]) for name in names}
        safetensors.numpy.save_file(tensors, folder / file)
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": homes}))
    (folder / "config.json").write_text(json.dumps({"model_type": "llama"}))


def measure(command: list[str | Path], out: Path) -> tuple[float, float]:
    """Seconds on the clock and on the CPUs."""
    shutil.rmtree(out, ignore_errors=True)
    os.sync()
    start, before = time.perf_counter(), os.times()
    subprocess.run([*command, out], check=True, capture_output=True)
    clock, after = time.perf_counter() - start, os.times()
    return clock, sum(after[2:4]) - sum(before[2:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as scratch:
        model, out = Path(scratch, "model"), Path(scratch, "out")
        make_model(model)
        convert = [sys.executable, "-m", "asctwin", "quantize-model", model]
        commands = {"cp -r": ["cp", "-r", "--reflink=never", model]}
        commands |= {scheme: [*convert, "--scheme", scheme, "-o"] for scheme in SCHEMES}
        turns = [[measure(command, out) for command in commands.values()] for _ in range(rounds)]
    least = np.min(turns, axis=0)
    print("| | Clock | Over the copy's | CPU | Over the copy's |\n|---|---|---|---|---|")
    for name, seconds in zip(commands, least, strict=True):
        cells = (
            f"{own:.2f} s | {own / copy:.2f}" for own, copy in zip(seconds, least[0], strict=True)
        )
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
