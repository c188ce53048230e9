"""Converted models against transformers, which is not needed to run these tests.

reference.json was made once by a script that loaded each model's safetensors in float32:

- `tokens`: `AutoTokenizer(text, add_special_tokens=False)` for flan-t5-base. For SmolLM2,
  `tokenizers.Tokenizer.from_file("tokenizer.json")`, since transformers 5's own class splits "½"
  otherwise than that file says.
- `verdicts`: `T5ForConditionalGeneration` on the prompt and its end token, with
  `decoder_input_ids=[[0]]`; the logsumexp of the logits of `yes` less that of `no`.
- `chats`: `apply_chat_template` on one user message with `add_generation_prompt=True`; the five
  likeliest next tokens and their softmax probabilities.
- `tiny-t5`, `tiny-llama`: the first 16 logits after `prompt` (for T5, as for `verdicts`), from
  the folders that tiny.py writes.
"""

import json
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from models import tiny

from airjudge.engine.decoder import Decoder
from airjudge.engine.encoder import EncoderDecoder
from airjudge.engine.native import Model
from airjudge.engine.settings import Settings
from airjudge.models.convert import convert

REFERENCE = json.loads(Path(__file__).with_name("reference.json").read_text(encoding="utf-8"))
SETTINGS = Settings(context_size=256, gpu_layers=0)


def unquantized(folder):
    convert("tiny", {path.name: path for path in folder.iterdir()}, folder / "tiny.gguf")
    return Model(folder / "tiny.gguf", SETTINGS)


def next_logits(decoder, tokens):
    decoder.read([])
    [logits] = decoder.logits_after([tokens])
    return logits


def test_tiny_t5_logits(t5_folder):
    expected = REFERENCE["tiny-t5"]
    with closing(EncoderDecoder(unquantized(t5_folder))) as engine:
        logits = engine.first_logits(expected["prompt"])
    assert logits[:16] == pytest.approx(expected["logits"], abs=0.02)


@pytest.mark.parametrize(("dtype", "tolerance"), [("F32", 0.02), ("BF16", 0.1)])
def test_tiny_llama_logits(llama_folder, dtype, tolerance):
    expected = REFERENCE["tiny-llama"]
    tiny.write_safetensors(llama_folder / "model.safetensors", tiny.llama_tensors(), dtype)
    with closing(Decoder(unquantized(llama_folder))) as engine:
        logits = next_logits(engine, expected["prompt"])
    assert logits[:16] == pytest.approx(expected["logits"], abs=tolerance)


@pytest.mark.parametrize("name", ["flan-t5-base", "smollm2-135m"])
def test_token_ids(name, request):
    model = Model(request.getfixturevalue(name.replace("-", "_")), vocabulary_only=True)
    expected = REFERENCE[name]["tokens"]
    assert {text: model.tokenize(text) for text in expected} == expected


def test_flan_t5_verdicts(flan_t5_base):
    expected = REFERENCE["flan-t5-base"]
    model = Model(flan_t5_base, SETTINGS)
    with closing(EncoderDecoder(model)) as engine:
        for verdict in expected["verdicts"]:
            logits = engine.first_logits(model.tokenize(verdict["prompt"]))
            yes, no = (np.logaddexp.reduce(logits[expected[word]]) for word in ("yes", "no"))
            # Unquantized, the difference is 0.001; Q6_K moves these by up to 0.7.
            assert yes - no == pytest.approx(verdict["log_odds"], abs=1.0)


def test_smollm2_next_tokens(smollm2_135m):
    with closing(Decoder(Model(smollm2_135m, SETTINGS))) as engine:
        for chat in REFERENCE["smollm2-135m"]["chats"]:
            tokens = [*engine.opening, *engine.model.tokenize(chat["message"]), *engine.closing]
            assert tokens == chat["tokens"]
            logits = next_logits(engine, tokens)
            probabilities = np.exp(logits - np.logaddexp.reduce(logits))[chat["next"]]
            assert probabilities == pytest.approx(chat["probabilities"], abs=0.06)
