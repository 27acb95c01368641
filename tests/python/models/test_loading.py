"""transformers, with compressed-tensors, loads what `asctwin quantize-model` writes."""

from pathlib import Path

import pytest

from asctwin.cli import main
from asctwin.models.families import FAMILIES

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
pytest.importorskip("compressed_tensors")

# How far the logits of a small random model may move, as a share of their size.
BOUNDS = {"w8a8-int8": 0.03, "w8a8-fp8": 0.12, "mxfp8": 0.12, "mxfp4": 0.4}
SMALL = {
    "hidden_size d_model": 64,
    "intermediate_size moe_intermediate_size shared_expert_intermediate_size ffn_dim d_ff": 96,
    "encoder_ffn_dim decoder_ffn_dim hidden_dim": 96,
    "num_hidden_layers num_decoder_layers decoder_layers": 1,
    "num_attention_heads num_key_value_heads decoder_attention_heads": 2,
    "d_kv q_lora_rank kv_lora_rank v_head_dim word_embed_proj_dim": 32,
    "head_dim qk_rope_head_dim qk_nope_head_dim rotary_dim": 16,
    "num_experts num_local_experts n_routed_experts": 4,
    "num_experts_per_tok": 2,
    "n_group topk_group": 1,
    "first_k_dense_replace pad_token_id bos_token_id eos_token_id decoder_start_token_id": 0,
    "vocab_size": 128,
    "max_source_positions": 8,
}


def loader_of(config):
    if config.model_type == "whisper":
        return transformers.AutoModelForSpeechSeq2Seq
    if config.is_encoder_decoder:
        return transformers.AutoModelForSeq2SeqLM
    is_masked = "bert" in config.model_type
    return transformers.AutoModelForMaskedLM if is_masked else transformers.AutoModelForCausalLM


def small_model(model_type, **changes):
    usual = transformers.AutoConfig.for_model(model_type)
    names = {
        usual.attribute_map.get(name, name): size
        for names, size in SMALL.items()
        for name in names.split()
    }
    sizes = {name: size for name, size in names.items() if name in vars(usual)}
    config = transformers.AutoConfig.for_model(model_type, **(sizes | changes))
    torch.manual_seed(0)
    return loader_of(config).from_config(config).eval()


@torch.no_grad()
def logits(model):
    tokens = torch.arange(2, 18)[None]
    is_speech = model.config.model_type == "whisper"
    inputs = torch.linspace(-1, 1, 80 * 16).reshape(1, 80, 16) if is_speech else tokens
    extra = {"decoder_input_ids": tokens} if model.config.is_encoder_decoder else {}
    return model(inputs, use_cache=False, **extra).logits.float()


def quantized(source, out, scheme, loader, *options):
    assert main(["quantize-model", str(source), "-o", str(out), "--scheme", scheme, *options]) == 0
    model, report = loader.from_pretrained(out, output_loading_info=True)
    assert not any(report.values())
    return model


def assert_loads_and_agrees(model, folder, scheme, *options):
    model.save_pretrained(folder / "in", max_shard_size="100KB")
    loaded = quantized(folder / "in", folder / "out", scheme, type(model), *options)
    want = logits(model)
    assert 0 < (logits(loaded) - want).norm() / want.norm() < BOUNDS[scheme]


@pytest.mark.parametrize("model_type", FAMILIES)
def test_every_known_model_type(model_type, tmp_path, capsys):
    model = small_model(model_type)
    # transformers cannot read int8 experts.
    has_experts = any(".experts." in name for name in model.state_dict())
    assert_loads_and_agrees(model, tmp_path, "w8a8-fp8" if has_experts else "w8a8-int8")
    has_convolutions = model_type == "whisper"
    assert ("unknown layout" in capsys.readouterr().out) == has_convolutions


@pytest.mark.parametrize("scheme", BOUNDS)
@pytest.mark.parametrize(
    ("model_type", "dtype"),
    [("llama", "bfloat16"), ("llama", "float16"), ("gpt2", "float32"), ("t5", "bfloat16")],
)
def test_every_scheme(model_type, dtype, scheme, tmp_path):
    assert_loads_and_agrees(small_model(model_type).to(getattr(torch, dtype)), tmp_path, scheme)


@pytest.mark.parametrize(
    ("scheme", "options"),
    [
        ("w8a8-int8", "--include *"),
        ("w8a8-fp8", "--exclude k_proj"),
        ("mxfp8", "--scale-rule ceil"),
    ],
)
def test_other_choices_of_layers(scheme, options, tmp_path):
    model = small_model("llama", intermediate_size=100).bfloat16()
    assert_loads_and_agrees(model, tmp_path, scheme, *options.split())


def test_a_model_with_a_head_loads_without_it(tmp_path):
    model = transformers.BertForSequenceClassification(small_model("bert").config).eval()
    model.save_pretrained(tmp_path / "in")
    assert (
        main(["quantize-model", f"{tmp_path}/in", "-o", f"{tmp_path}/out", "--scheme", "w8a8-int8"])
        == 0
    )
    base = transformers.AutoModel.from_pretrained(tmp_path / "out")
    assert torch.equal(base.pooler.dense.weight, model.bert.pooler.dense.weight)


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["w8a8-int8", "w8a8-fp8"])
def test_flan_t5_still_translates(scheme, tmp_path):
    from huggingface_hub import hf_hub_download

    for name in ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"):
        source = Path(hf_hub_download("google/flan-t5-small", name)).parent
    model = quantized(source, tmp_path / "out", scheme, transformers.AutoModelForSeq2SeqLM)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path / "out")
    prompt = tokenizer("translate English to German: The house is wonderful.", return_tensors="pt")
    original = transformers.AutoModelForSeq2SeqLM.from_pretrained(source)
    got, want = (
        tokenizer.decode(m.generate(**prompt, max_new_tokens=12)[0]) for m in (model, original)
    )
    assert got == want
    assert 0 < (logits(model) - logits(original)).norm() / logits(original).norm() < 0.05
    assert "Haus" in got
