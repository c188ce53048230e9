"""The Llama architecture, which SmolLM2 has."""

import json

from gguf import GGUFWriter

from airjudge.models.convert.source import Source, UnsupportedError
from airjudge.models.convert.tensors import Plan, Tensor
from airjudge.models.convert.vocabulary import add_byte_pairs


def describe(writer: GGUFWriter, source: Source) -> Plan:
    """Give `writer` the model's metadata, and say which tensors follow."""
    config = source.config
    source.require("hidden_act", "silu")
    source.require("rope_scaling", None)
    source.require("partial_rotary_factor", 1.0)
    for setting in ("attention_bias", "mlp_bias", "rope_interleaved"):
        source.require(setting, False)
    rope = config.get("rope_parameters") or {}  # where transformers 5 keeps these settings
    if rope.get("rope_type", "default") != "default" or rope.keys() - {"rope_type", "rope_theta"}:
        raise UnsupportedError(f"config.json sets `rope_parameters` to {json.dumps(rope)}")

    vocabulary, width = source.count("vocab_size"), source.count("hidden_size")
    blocks, hidden = source.count("num_hidden_layers"), source.count("intermediate_size")
    heads = source.count("num_attention_heads")
    kv_heads = source.count("num_key_value_heads", heads)
    head_width = source.count("head_dim", width // heads)

    writer.add_vocab_size(vocabulary)
    writer.add_context_length(source.count("max_position_embeddings"))
    writer.add_embedding_length(width)
    writer.add_feed_forward_length(hidden)
    writer.add_block_count(blocks)
    writer.add_head_count(heads)
    writer.add_head_count_kv(kv_heads)
    writer.add_key_length(head_width)
    writer.add_value_length(head_width)
    writer.add_rope_dimension_count(head_width)
    writer.add_rope_freq_base(float(rope.get("rope_theta", config.get("rope_theta", 10_000))))
    writer.add_layer_norm_rms_eps(float(config.get("rms_norm_eps", 1e-6)))
    add_byte_pairs(writer, source, vocabulary)

    tensors = {
        "model.embed_tokens.weight": Tensor("token_embd", (vocabulary, width)),
        "model.norm.weight": Tensor("output_norm", (width,)),
    }
    if not config.get("tie_word_embeddings", False):
        tensors["lm_head.weight"] = Tensor("output", (vocabulary, width))
    inner, kv_inner = heads * head_width, kv_heads * head_width
    for n in range(blocks):
        block = {
            "input_layernorm": Tensor(f"blk.{n}.attn_norm", (width,)),
            "self_attn.q_proj": Tensor(f"blk.{n}.attn_q", (inner, width), heads),
            "self_attn.k_proj": Tensor(f"blk.{n}.attn_k", (kv_inner, width), kv_heads),
            "self_attn.v_proj": Tensor(f"blk.{n}.attn_v", (kv_inner, width)),
            "self_attn.o_proj": Tensor(f"blk.{n}.attn_output", (width, inner)),
            "post_attention_layernorm": Tensor(f"blk.{n}.ffn_norm", (width,)),
            "mlp.gate_proj": Tensor(f"blk.{n}.ffn_gate", (hidden, width)),
            "mlp.up_proj": Tensor(f"blk.{n}.ffn_up", (hidden, width)),
            "mlp.down_proj": Tensor(f"blk.{n}.ffn_down", (width, hidden)),
        }
        tensors |= {f"model.layers.{n}.{name}.weight": tensor for name, tensor in block.items()}
    return Plan(tensors, ("rotary_emb.inv_freq", "lm_head.weight"), keep_bfloat16=True)
