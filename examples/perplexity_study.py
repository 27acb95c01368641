"""distilgpt2's perplexity when each MLP's GELU is replaced by GeluQuant and dequantize.

It needs torch and transformers. distilgpt2 is by Hugging Face, under the Apache-2.0 licence.
"""

import argparse
import math
from pathlib import Path

import torch
from gelu_quant_sample import OUTPUTS
from transformers import AutoModelForCausalLM, AutoTokenizer

import asctwin
from asctwin.operators import Rounding


class QuantizedGelu(torch.nn.Module):
    def __init__(self, dtype: str, rounding: Rounding) -> None:
        super().__init__()
        self.dtype, self.rounding = dtype, rounding

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        # GPT-2 was trained with the tanh form.
        y, scale = asctwin.gelu_quant(
            x, approximate="tanh", dtype=self.dtype, rounding=self.rounding
        )
        return asctwin.dequantize(y, scale, axis=None, source=self.dtype)


@torch.no_grad()
def perplexity(model: torch.nn.Module, tokens: torch.Tensor) -> float:
    windows = [w for w in tokens.split(model.config.n_positions, dim=1) if w.shape[1] > 1]
    surprise = sum(model(w, labels=w).loss.item() * (w.shape[1] - 1) for w in windows)
    return math.exp(surprise / sum(w.shape[1] - 1 for w in windows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default_text = Path(__file__).parent / "data" / "prose.txt"
    parser.add_argument("text", nargs="?", type=Path, default=default_text, help="a UTF-8 file")
    parser.add_argument("--model", default="distilbert/distilgpt2", help="a GPT-2, or its folder")
    arguments = parser.parse_args()

    text = arguments.text.read_text(encoding="utf-8-sig")
    tokens = AutoTokenizer.from_pretrained(arguments.model)(text, return_tensors="pt").input_ids
    if tokens.shape[1] < 2:
        parser.error(f"{arguments.text} needs at least two tokens")
    model = AutoModelForCausalLM.from_pretrained(arguments.model).eval()

    baseline = perplexity(model, tokens)
    print(f"{arguments.model} on {tokens.shape[1]} tokens, with a scale per token\n")
    print(f"{'GELU output':<15}{'rounding':<10}{'perplexity':>10}{'change':>9}")
    print(f"{'float32':<25}{baseline:>10.3f}")
    for dtype, rounding in OUTPUTS:
        for block in model.transformer.h:
            block.mlp.act = QuantizedGelu(dtype, rounding)
        value = perplexity(model, tokens)
        print(f"{dtype:<15}{rounding:<10}{value:>10.3f}{value / baseline - 1:>+9.2%}")


if __name__ == "__main__":
    main()
