"""What each matrix of a model is. A tensor's shape cannot tell, so this goes by `model_type`."""

import re
from dataclasses import dataclass
from enum import Enum


class Role(Enum):
    LINEAR = "linear layer"  # (outputs, inputs)
    CONV1D = "Conv1D layer"  # (inputs, outputs)
    EMBEDDING = "embedding"
    HEAD = "head"
    ROUTER = "router"
    UNKNOWN = "unknown layout"


_HEADS = (
    r"lm_head(\.\w+)?|embed_out|proj_out|score|(pre_)?classifier(\.\w+)?|qa_outputs|pooler\.dense"
    r"|cls\..+|classification_head\.\w+|vocab_(transform|projector)|project_(in|out)"
)
_EMBEDDINGS = (
    r"embed_(tokens|positions|in)|(word|position|token_type)_embeddings|wte|wpe|shared"
    r"|relative_attention_bias|(tokens|positions)_embed"
)
_ROUTERS = r"(mlp|block_sparse_moe)\.(gate|shared_expert_gate)"


@dataclass(frozen=True)
class Family:
    """`layers` matches the end of a module's name."""

    model_types: str
    prefix: str  # Of the base model's modules, in a model that has a head.
    layers: str
    role: Role = Role.LINEAR
    tied_head: str = "lm_head"  # A linear layer that a checkpoint need not have.

    def role_of(self, module: str) -> Role:
        for role, pattern in (
            (Role.EMBEDDING, _EMBEDDINGS),
            (Role.HEAD, _HEADS),
            (Role.ROUTER, _ROUTERS),
            (self.role, self.layers),
        ):
            if re.fullmatch(rf"(.*\.)?({pattern})", module):
                return role
        return Role.UNKNOWN


_PROJECTIONS = r"(q|k|v|o|qkv|gate|up|down|gate_up)_proj"
_FUSED = r"query_key_value|(self_)?attention\.dense|dense_h_to_4h|dense_4h_to_h"
_FAIRSEQ = r"(q|k|v|out)_proj|fc[12]"
_BERT = r"self\.(query|key|value)|(intermediate|output)\.dense"
_GPT2 = r"c_attn|q_attn|c_proj|c_fc"

_FAMILIES = (
    Family(
        "llama mistral qwen2 qwen3 gemma gemma2 gemma3_text phi3 olmo olmo2 granite smollm3 cohere "
        "stablelm glm glm4 qwen2_moe qwen3_moe glm4_moe olmoe",
        "model",
        _PROJECTIONS,
    ),
    Family("mixtral", "model", rf"{_PROJECTIONS}|experts\.\d+\.w[123]"),
    Family(
        "deepseek_v2 deepseek_v3",
        "model",
        rf"{_PROJECTIONS}|(q_a|q_b|kv_b)_proj|kv_a_proj_with_mqa",
    ),
    Family("phi", "model", rf"{_FAIRSEQ}|self_attn\.dense"),
    Family("starcoder2", "model", rf"{_PROJECTIONS}|c_fc|c_proj"),
    Family("opt bart mbart", "model", _FAIRSEQ),
    Family("whisper", "model", _FAIRSEQ, tied_head="proj_out"),
    Family("gpt_neox", "gpt_neox", _FUSED, tied_head="embed_out"),
    Family("bloom", "transformer", _FUSED),
    Family("gptj", "transformer", r"(q|k|v|out)_proj|fc_(in|out)"),
    Family("gpt_bigcode", "transformer", _GPT2),
    Family("gpt2 openai-gpt", "transformer", _GPT2, Role.CONV1D),
    Family("t5 mt5", "transformer", r"\w+Attention\.[qkvo]|DenseReluDense\.(wi|wi_[01]|wo)"),
    Family("bert", "bert", _BERT, tied_head="cls.predictions.decoder"),
    Family("roberta xlm-roberta", "roberta", _BERT, tied_head="lm_head.decoder"),
    Family("distilbert", "distilbert", r"(q|k|v|out)_lin|lin[12]", tied_head="vocab_projector"),
)
FAMILIES = {name: family for family in _FAMILIES for name in family.model_types.split()}

# For any other model_type. The user says which matrices are linear layers.
UNKNOWN_FAMILY = Family("", "model", "(?!)")
