"""Writes activations.npy: what enters the GELU of distilgpt2's first MLP, as prose.txt begins.

distilgpt2 is by Hugging Face, under the Apache-2.0 licence. This needs torch and transformers.
"""

from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

MODEL = "distilbert/distilgpt2"
TOKENS = 48


def main() -> None:
    folder = Path(__file__).parent
    text = (folder / "prose.txt").read_text(encoding="utf-8")
    tokens = AutoTokenizer.from_pretrained(MODEL)(text, return_tensors="pt").input_ids[:, :TOKENS]
    model = AutoModelForCausalLM.from_pretrained(MODEL).eval()
    seen: list[torch.Tensor] = []
    model.transformer.h[0].mlp.c_fc.register_forward_hook(lambda _, __, out: seen.append(out))
    with torch.no_grad():
        model(tokens)
    np.save(folder / "activations.npy", seen[0][0].to(torch.float16).numpy())


if __name__ == "__main__":
    main()
