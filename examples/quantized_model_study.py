"""What each scheme of `asctwin quantize-model` costs a model, once transformers has loaded it.

It needs torch, transformers and compressed-tensors. MODEL is a folder, or a name on the Hugging
Face Hub. A causal model is scored on the whole text. An encoder-decoder reads the first half of
each window and is scored on the second. The activations are quantized too only for a Llama.
"""

import argparse
import contextlib
import io
import math
import tempfile
from pathlib import Path

import torch
import transformers
from huggingface_hub import hf_hub_download

from asctwin.cli import main as asctwin

SCHEMES = ("w8a8-int8", "w8a8-fp8", "mxfp8", "mxfp8 --scale-rule ceil", "mxfp4")
WINDOW = 256


def folder_of(model: str) -> Path:
    if Path(model).is_dir():
        return Path(model)
    for name in ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"):
        path = hf_hub_download(model, name)
    return Path(path).parent


def load(folder: Path, **options: object) -> torch.nn.Module:
    if transformers.AutoConfig.from_pretrained(folder).is_encoder_decoder:
        return transformers.AutoModelForSeq2SeqLM.from_pretrained(folder, **options)
    return transformers.AutoModelForCausalLM.from_pretrained(folder, **options)


@torch.no_grad()
def predictions(model: torch.nn.Module, tokens: torch.Tensor) -> tuple[torch.Tensor, float]:
    """The log probabilities of every word at each scored position, and the perplexity."""
    logits, wanted = [], []
    for window in tokens.split(WINDOW):
        if model.config.is_encoder_decoder:
            read, scored = window.tensor_split(2)
            logits.append(model(read[None], labels=scored[None]).logits[0])
        else:
            scored = window[1:]
            logits.append(model(window[None]).logits[0, :-1])
        wanted.append(scored)
    chances = torch.cat(logits).float().log_softmax(-1)
    return chances, math.exp(torch.nn.functional.nll_loss(chances, torch.cat(wanted)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("--text", type=Path, default=Path(__file__).parent / "data" / "prose.txt")
    arguments = parser.parse_args()
    source = folder_of(arguments.model)
    tokenizer = transformers.AutoTokenizer.from_pretrained(source)
    tokens = torch.tensor(tokenizer(arguments.text.read_text()).input_ids)
    want, perplexity = predictions(load(source, dtype=torch.float32), tokens)
    print(f"{len(want)} scored tokens, perplexity {perplexity:.2f}")
    print("| Scheme | Quantized | Perplexity | KL divergence | Same top token |")
    print("|---|---|---|---|---|")

    def row(scheme: str, what: str, model: torch.nn.Module) -> None:
        got, changed = predictions(model, tokens)
        divergence = (want.exp() * (want - got)).sum(-1).mean()
        agreement = (got.argmax(-1) == want.argmax(-1)).float().mean()
        cells = f"{changed / perplexity - 1:+.1%} | {divergence:.4f} | {agreement:.1%}"
        print(f"| {scheme} | {what} | {cells} |", flush=True)

    for scheme in SCHEMES:
        with tempfile.TemporaryDirectory() as out:
            with contextlib.redirect_stdout(io.StringIO()):
                if asctwin(["quantize-model", str(source), "-o", out, "--scheme", *scheme.split()]):
                    raise SystemExit(1)
            restored = transformers.CompressedTensorsConfig(dequantize=True)
            row(
                scheme,
                "weights",
                load(Path(out), dtype=torch.float32, quantization_config=restored),
            )
            if transformers.AutoConfig.from_pretrained(out).model_type == "llama":
                # compressed-tensors rounds the activations too, and restores MX only as bfloat16.
                kept = transformers.CompressedTensorsConfig(dequantize=False)
                dtype = torch.bfloat16 if scheme.startswith("mx") else torch.float32
                row(
                    scheme,
                    "and activations",
                    load(Path(out), dtype=dtype, quantization_config=kept),
                )


if __name__ == "__main__":
    main()
