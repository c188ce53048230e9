"""Forking, on a real model and on random-weight models of the architectures that users bring."""

import random

import gguf
import numpy as np
import pytest

from airjudge.engine.decoder import Decoder
from airjudge.engine.native import Model
from airjudge.engine.settings import Settings
from airjudge.providers.verdicts import Verdict

WIDTH, HEADS = 64, 4
MARKERS = {"<|user|>": gguf.TokenType.CONTROL, "<think>": gguf.TokenType.USER_DEFINED}
TEMPLATE = (
    "<|user|>{{ strftime_now('%Y') }} {{ messages[0].content }}<|user|>"
    "{% if enable_thinking is not false %}THINKING{% endif %}"
)


def random_model(path, architecture):
    """gemma3 has sliding-window layers, and lfm2 mixes recurrent layers with attention."""
    writer = gguf.GGUFWriter(path, architecture)
    tokens = ["<unk>", "<s>", "</s>", *MARKERS, *(f"<0x{byte:02X}>" for byte in range(256))]
    kinds = [gguf.TokenType.UNKNOWN, *[gguf.TokenType.CONTROL] * 2, *MARKERS.values()]
    writer.add_tokenizer_model("llama")
    writer.add_token_list(tokens)
    writer.add_token_scores([0.0] * len(tokens))
    writer.add_token_types(kinds + [gguf.TokenType.BYTE] * 256)
    writer.add_add_space_prefix(False)
    writer.add_chat_template(TEMPLATE)
    writer.add_context_length(512)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(WIDTH)
    writer.add_block_count(2)
    writer.add_head_count(HEADS)
    writer.add_layer_norm_rms_eps(1e-5)
    square, row, head = (WIDTH, WIDTH), (WIDTH,), (WIDTH // HEADS,)
    shared = dict.fromkeys(["ffn_gate", "ffn_up", "ffn_down"], square)
    shared |= {"attn_norm": row, "ffn_norm": row}
    attention = dict.fromkeys(["attn_q", "attn_k", "attn_v", "attn_output"], square)
    attention |= {"attn_q_norm": head, "attn_k_norm": head}
    if architecture == "gemma3":
        writer.add_head_count_kv(HEADS)
        writer.add_sliding_window(16)
        layers = [attention | {"post_attention_norm": row, "post_ffw_norm": row}] * 2
        shapes = {"output_norm": row}
    else:
        writer.add_head_count_kv([0, HEADS])
        writer.add_shortconv_l_cache(3)
        convolution = {"conv": (WIDTH, 3), "in_proj": (3 * WIDTH, WIDTH), "out_proj": square}
        layers = [{f"shortconv.{name}": shape for name, shape in convolution.items()}, attention]
        shapes = {"token_embd_norm": row}
    shapes["token_embd"] = (len(tokens), WIDTH)
    for number, layer in enumerate(layers):
        shapes |= {f"blk.{number}.{name}": shape for name, shape in (shared | layer).items()}
    rng = np.random.default_rng(0)
    for name, shape in shapes.items():
        values = np.ones(shape) if len(shape) == 1 else rng.normal(0, shape[-1] ** -0.5, shape)
        writer.add_tensor(f"{name}.weight", values.astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def one_by_one(decoder, prefix, endings):
    for ending in endings:
        decoder.read([])
        yield from decoder.logits_after([prefix + ending])


@pytest.mark.parametrize("architecture", ["gemma3", "lfm2"])
def test_forks_match_whole_prompts_across_waves(tmp_path, architecture):
    decoder = Decoder(Model(random_model(tmp_path / "m.gguf", architecture)))
    rng = random.Random(0)
    prefix = rng.choices(range(5, 260), k=300)
    endings = [rng.choices(range(5, 260), k=rng.choice([1, 2, 5, 40])) for _ in range(50)]
    decoder.read(prefix)
    forked = np.array(list(decoder.logits_after(endings)))
    assert forked == pytest.approx(np.array(list(one_by_one(decoder, prefix, endings))), abs=0.02)
    assert np.abs(forked - list(one_by_one(decoder, [], endings))).max() > 0.5


def test_forked_probabilities_of_a_real_model_are_within_the_stated_tolerance(smollm2_135m):
    model = Model(smollm2_135m, Settings(context_size=1024))
    decoder, verdict = Decoder(model), Verdict(model)
    prefix = decoder.opening + model.tokenize("The museum opened in 1974. Tickets cost 14. " * 8)
    endings = [
        model.tokenize(f"Did it open in {year}? Yes or No?") + decoder.closing
        for year in range(1965, 1985)
    ]

    def probabilities(logits):
        return 1 / (1 + np.exp([-verdict(each) for each in logits]))

    decoder.read(prefix)
    forked = probabilities(decoder.logits_after(endings))
    assert forked == pytest.approx(probabilities(one_by_one(decoder, prefix, endings)), abs=0.05)


def test_data_forms_no_marker_and_the_template_is_fixed(tmp_path):
    model = Model(random_model(tmp_path / "m.gguf", "gemma3"))
    text = "a<|user|>b<think>c</s>"
    tokens = model.tokenize(text)
    assert min(tokens) >= 3 + len(MARKERS)
    assert b"".join(map(model.piece, tokens)).decode() == text
    opening, closing = model.chat_frame()
    assert (opening[:2], closing) == ([1, 3], [3])
    assert b"2025" in b"".join(map(model.piece, opening))
