import json

import pytest
from models import tiny

from airjudge.engine.native import Model
from airjudge.errors import InputError
from airjudge.models.convert import convert


def converted(folder):
    target = folder.with_suffix(".gguf")
    convert("tiny", {path.name: path for path in folder.iterdir()}, target)
    return target


@pytest.mark.parametrize("dtype", ["F16", "BF16"])
def test_narrow_t5_tensors_become_exact_f32(t5_folder, dtype):
    expected = converted(t5_folder).read_bytes()
    tiny.write_safetensors(t5_folder / "model.safetensors", tiny.t5_tensors(), dtype)
    assert converted(t5_folder).read_bytes() == expected


def test_shards_give_the_same_file(llama_folder):
    expected = converted(llama_folder).read_bytes()
    (llama_folder / "model.safetensors").unlink()
    tensors = tiny.llama_tensors()
    shards = {name: f"part-{n % 2}.safetensors" for n, name in enumerate(tensors)}
    (llama_folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    for shard in set(shards.values()):
        part = {name: values for name, values in tensors.items() if shards[name] == shard}
        tiny.write_safetensors(llama_folder / shard, part)
    assert converted(llama_folder).read_bytes() == expected
    (llama_folder / "part-1.safetensors").unlink()
    with pytest.raises(InputError, match=r"part-1\.safetensors is missing"):
        converted(llama_folder)


def test_merges_and_a_separate_chat_template_are_carried(llama_folder):
    (llama_folder / "chat_template.jinja").write_text("</s>{{ messages[0]['content'] }}ab")
    assert Model(converted(llama_folder), vocabulary_only=True).chat_frame() == ([1], [258])


@pytest.mark.parametrize(
    ("model", "file", "changes", "message"),
    [
        ("llama", "config", {"model_type": "qwen3"}, "architecture is 'qwen3'"),
        ("llama", "config", {"rope_scaling": {"factor": 8}}, "rope_scaling"),
        ("llama", "config", {"rope_parameters": {"rope_type": "llama3"}}, "rope_parameters"),
        ("llama", "config", {"attention_bias": True}, "attention_bias"),
        ("llama", "config", {"hidden_act": "gelu"}, "hidden_act"),
        ("llama", "config", {"hidden_size": "32"}, "hidden_size"),
        ("llama", "config", {"intermediate_size": 96}, "has the shape"),
        ("llama", "config", {"num_hidden_layers": 1}, "no place for its tensor model.layers.1"),
        ("llama", "config", {"num_hidden_layers": 3}, "no tensor model.layers.2"),
        ("llama", "config", {"vocab_size": 100}, "more than the 100 tokens"),
        ("llama", "tokenizer", {"pre_tokenizer": {"type": "Whitespace"}}, "pre-tokenizer"),
        ("llama", "tokenizer", {"normalizer": {"type": "NFC"}}, "normalizer"),
        ("llama", "tokenizer", {"post_processor": {"type": "BertProcessing"}}, "adds tokens"),
        ("llama", "tokenizer_config", {"chat_template": None}, "no chat template"),
        ("llama", "tokenizer_config", {"eos_token": "<end>"}, "not in the vocabulary"),
        ("t5", "config", {"tie_word_embeddings": True}, "ties its word embeddings"),
        ("t5", "config", {"feed_forward_proj": "gated-silu"}, "feed_forward_proj"),
        ("t5", "config", {"relative_attention_max_distance": 64}, "max_distance"),
        ("t5", "tokenizer", {"normalizer": {"type": "Lowercase"}}, "normalizer"),
        ("t5", "tokenizer", {"model": {"type": "WordPiece"}}, "WordPiece, not Unigram"),
        ("t5", "tokenizer", {"model": {"type": "Unigram"}}, "lack 'vocab'"),
    ],
)
def test_what_cannot_be_converted_faithfully_is_refused(model, file, changes, message, request):
    folder = request.getfixturevalue(f"{model}_folder")
    tiny.edit_json(folder / f"{file}.json", **changes)
    with pytest.raises(InputError, match=message):
        converted(folder)


@pytest.mark.parametrize("keep", [0, 5, 100, -1])
def test_cut_off_safetensors_are_refused(t5_folder, keep):
    path = t5_folder / "model.safetensors"
    path.write_bytes(path.read_bytes()[:keep])
    with pytest.raises(InputError, match="cut off"):
        converted(t5_folder)


def test_integer_tensors_are_refused(t5_folder):
    tiny.write_safetensors(t5_folder / "model.safetensors", tiny.t5_tensors(), "I8")
    with pytest.raises(InputError, match="is I8"):
        converted(t5_folder)
