"""T5 version 1.1, which flan-t5 is."""

from gguf import GGUFWriter

from airjudge.models.convert.source import Source, UnsupportedError
from airjudge.models.convert.tensors import Plan, Tensor
from airjudge.models.convert.vocabulary import add_unigram

_UNUSED = ("embed_tokens.weight", "EncDecAttention.relative_attention_bias.weight")


def describe(writer: GGUFWriter, source: Source) -> Plan:
    """Give `writer` the model's metadata, and say which tensors follow."""
    config = source.config
    # The first T5 ties its embeddings and scales its output to suit; llama.cpp does not scale.
    if config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True)):
        raise UnsupportedError("it ties its word embeddings, unlike T5 1.1 and flan-t5")
    if config.get("feed_forward_proj") != "gated-gelu":
        raise UnsupportedError('its `feed_forward_proj` is not "gated-gelu"')
    source.require("relative_attention_max_distance", 128)

    vocabulary, width = source.count("vocab_size"), source.count("d_model")
    heads, head_width = source.count("num_heads"), source.count("d_kv")
    hidden, buckets = source.count("d_ff"), source.count("relative_attention_num_buckets", 32)
    encoders = source.count("num_layers")
    decoders = source.count("num_decoder_layers", encoders)

    writer.add_context_length(source.count("n_positions", 512))
    writer.add_embedding_length(width)
    writer.add_feed_forward_length(hidden)
    writer.add_block_count(encoders)
    writer.add_decoder_block_count(decoders)
    writer.add_head_count(heads)
    writer.add_key_length(head_width)
    writer.add_value_length(head_width)
    writer.add_relative_attn_buckets_count(buckets)
    writer.add_layer_norm_rms_eps(float(config.get("layer_norm_epsilon", 1e-6)))
    writer.add_decoder_start_token_id(int(config["decoder_start_token_id"]))
    add_unigram(writer, source, vocabulary)

    tensors = {
        "shared.weight": Tensor("token_embd", (vocabulary, width)),
        "lm_head.weight": Tensor("output", (vocabulary, width)),
    }
    stacks = [
        ("encoder", "enc", encoders, [("SelfAttention", "attn")]),
        (
            "decoder",
            "dec",
            decoders,
            [("SelfAttention", "attn"), ("EncDecAttention", "cross_attn")],
        ),
    ]
    inner = heads * head_width
    for stack, short, blocks, attentions in stacks:
        tensors[f"{stack}.final_layer_norm.weight"] = Tensor(f"{short}.output_norm", (width,))
        bias = f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"
        tensors[bias] = Tensor(f"{short}.blk.0.attn_rel_b", (buckets, heads))
        last = len(attentions)
        block: dict[str, tuple[str, tuple[int, ...]]] = {
            f"{last}.layer_norm": ("ffn_norm", (width,)),
            f"{last}.DenseReluDense.wi_0": ("ffn_gate", (hidden, width)),
            f"{last}.DenseReluDense.wi_1": ("ffn_up", (hidden, width)),
            f"{last}.DenseReluDense.wo": ("ffn_down", (width, hidden)),
        }
        for layer, (theirs, ours) in enumerate(attentions):
            block[f"{layer}.layer_norm"] = (f"{ours}_norm", (width,))
            block[f"{layer}.{theirs}.o"] = (f"{ours}_o", (width, inner))
            for part in "qkv":
                block[f"{layer}.{theirs}.{part}"] = (f"{ours}_{part}", (inner, width))
        tensors |= {
            f"{stack}.block.{n}.layer.{theirs}.weight": Tensor(f"{short}.blk.{n}.{ours}", shape)
            for n in range(blocks)
            for theirs, (ours, shape) in block.items()
        }
    return Plan(tensors, _UNUSED, keep_bfloat16=False)
