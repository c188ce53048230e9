"""Tiny models with random weights, in the files that a publisher ships."""

import base64
import json

import numpy as np

WIDTH, HIDDEN, HEADS, HEAD = 32, 64, 4, 16
TEMPLATE = "{% for m in messages %}<s>{{ m['content'] }}</s>{% endfor %}<s>"


def t5_tensors():
    shapes = {"shared": (40, WIDTH), "lm_head": (40, WIDTH)}
    for stack, kinds in (
        ("encoder", ["SelfAttention"]),
        ("decoder", ["SelfAttention", "EncDecAttention"]),
    ):
        shapes[f"{stack}.final_layer_norm"] = (WIDTH,)
        shapes[f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias"] = (32, HEADS)
        for block in range(2):
            at = f"{stack}.block.{block}.layer"
            for layer, kind in enumerate(kinds):
                shapes |= {f"{at}.{layer}.{kind}.{x}": (HEADS * HEAD, WIDTH) for x in "qkv"}
                shapes[f"{at}.{layer}.{kind}.o"] = (WIDTH, HEADS * HEAD)
            shapes |= {f"{at}.{n}.layer_norm": (WIDTH,) for n in range(len(kinds) + 1)}
            dense = f"{at}.{len(kinds)}.DenseReluDense"
            shapes |= {f"{dense}.wi_{n}": (HIDDEN, WIDTH) for n in range(2)}
            shapes[f"{dense}.wo"] = (WIDTH, HIDDEN)
    return _random(shapes)


def llama_tensors():
    shapes = {"model.embed_tokens": (264, WIDTH), "lm_head": (264, WIDTH), "model.norm": (WIDTH,)}
    for block in range(2):
        layer = {
            "input_layernorm": (WIDTH,),
            "post_attention_layernorm": (WIDTH,),
            "self_attn.q_proj": (HEADS * HEAD, WIDTH),
            "self_attn.k_proj": (2 * HEAD, WIDTH),
            "self_attn.v_proj": (2 * HEAD, WIDTH),
            "self_attn.o_proj": (WIDTH, HEADS * HEAD),
            "mlp.gate_proj": (HIDDEN, WIDTH),
            "mlp.up_proj": (HIDDEN, WIDTH),
            "mlp.down_proj": (WIDTH, HIDDEN),
        }
        shapes |= {f"model.layers.{block}.{name}": shape for name, shape in layer.items()}
    return _random(shapes)


def write_t5(folder):
    letters = [[letter, -3.0] for letter in "▁abcdefghijklmnopqrstuvwxyz"]
    empty_map = (1024).to_bytes(4, "little") + bytes(1025)
    config = {
        "model_type": "t5",
        "vocab_size": 40,
        "d_model": WIDTH,
        "d_ff": HIDDEN,
        "d_kv": HEAD,
        "num_heads": HEADS,
        "num_layers": 2,
        "feed_forward_proj": "gated-gelu",
        "tie_word_embeddings": False,
        "decoder_start_token_id": 0,
    }
    tokenizer = {
        "added_tokens": _special("<pad>", "</s>", "<unk>"),
        "normalizer": {
            "type": "Sequence",
            "normalizers": [
                {
                    "type": "Precompiled",
                    "precompiled_charsmap": base64.b64encode(empty_map).decode(),
                },
                {"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": " "},
            ],
        },
        "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "add_prefix_space": True},
        "model": {
            "type": "Unigram",
            "unk_id": 2,
            "vocab": [["<pad>", 0], ["</s>", 0], ["<unk>", 0], *letters],
        },
    }
    settings = {"eos_token": "</s>", "unk_token": "<unk>", "pad_token": "<pad>"}
    return _write(folder, config, tokenizer, settings, t5_tensors())


def write_llama(folder):
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    pieces = ["<s>", "</s>", *map(chr, [*printable, *range(256, 324)]), "ab"]
    config = {
        "model_type": "llama",
        "vocab_size": 264,
        "hidden_size": WIDTH,
        "intermediate_size": HIDDEN,
        "head_dim": HEAD,
        "num_attention_heads": HEADS,
        "num_key_value_heads": 2,
        "num_hidden_layers": 2,
        "max_position_embeddings": 256,
        "rope_theta": 500,
    }
    tokenizer = {
        "added_tokens": _special("<s>", "</s>"),
        "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": False, "use_regex": True},
        "model": {
            "type": "BPE",
            "vocab": {piece: index for index, piece in enumerate(pieces)},
            "merges": [["a", "b"]],
        },
    }
    settings = {"bos_token": "<s>", "eos_token": {"content": "</s>"}, "chat_template": TEMPLATE}
    return _write(folder, config, tokenizer, settings, llama_tensors())


def write_safetensors(path, tensors, dtype="F32"):
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, values in tensors.items():
        if dtype == "BF16":
            raw = (values.view(np.uint32) >> 16).astype("<u2").tobytes()
        else:
            raw = values.astype({"F32": "<f4", "F16": "<f2", "I8": "i1"}[dtype]).tobytes()
        offsets = [len(data), len(data) + len(raw)]
        header[name] = {"dtype": dtype, "shape": values.shape, "data_offsets": offsets}
        data += raw
    text = json.dumps(header).encode()
    path.write_bytes(len(text).to_bytes(8, "little") + text + data)


def edit_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def _random(shapes):
    """Multiples of 1/128, which F32, F16 and BF16 all hold exactly."""
    random = np.random.RandomState(0)  # numpy promises never to change this generator's stream
    return {
        f"{name}.weight": (random.randint(-40, 41, shape) / 128 + (len(shape) == 1)).astype("f4")
        for name, shape in shapes.items()
    }


def _special(*tokens):
    return [{"id": i, "content": token, "special": True} for i, token in enumerate(tokens)]


def _write(folder, config, tokenizer, settings, tensors):
    folder.mkdir()
    for name, table in (
        ("config", config),
        ("tokenizer", tokenizer),
        ("tokenizer_config", settings),
    ):
        (folder / f"{name}.json").write_text(json.dumps(table))
    write_safetensors(folder / "model.safetensors", tensors)
    return folder
