"""tokenizer.json to GGUF metadata, for the tokenizers that llama.cpp reproduces."""

import base64
from typing import Any

from gguf import GGUFWriter, TokenType

from airjudge.models.convert.source import Source, UnsupportedError

_Step = dict[str, Any]

_SQUEEZE_SPACES = {"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": " "}
_METASPACE = {"type": "Metaspace", "replacement": "▁"}
_BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "use_regex": True}
_PRE_TOKENIZERS: dict[str, list[_Step]] = {
    "gpt-2": [_BYTE_LEVEL],
    "smollm": [{"type": "Digits", "individual_digits": True}, _BYTE_LEVEL],
}
_BYTE_PAIR_OPTIONS = (
    "byte_fallback",
    "continuing_subword_prefix",
    "end_of_word_suffix",
    "ignore_merges",
)
_NEVER = -10_000.0
"""The score of a token that only pads the vocabulary, so that no text is split into it."""


def add_unigram(writer: GGUFWriter, source: Source, size: int) -> None:
    """T5's SentencePiece vocabulary."""
    tokenizer = _read(source, "Unigram")
    model = tokenizer["model"]
    normalizers, splitters = _steps(tokenizer["normalizer"]), _steps(tokenizer["pre_tokenizer"])
    if not (
        _match(normalizers, [{"type": "Precompiled"}, _SQUEEZE_SPACES])
        and _match(splitters, [_METASPACE])
    ) and not (
        _match(normalizers, [{"type": "Precompiled"}])
        and _match(splitters, [{"type": "WhitespaceSplit"}, _METASPACE])
    ):
        raise UnsupportedError("its normalizer or pre-tokenizer is not T5's")
    metaspace = splitters[-1]
    prefixed = metaspace.get("add_prefix_space", metaspace.get("prepend_scheme") != "never")
    if model.get("byte_fallback") or not prefixed:
        raise UnsupportedError("its tokenizer falls back to bytes or adds no leading space")

    pieces = {index: piece for index, (piece, _) in enumerate(model["vocab"])}
    scores = [float(score) for _, score in model["vocab"]]
    tokens, types = _tokens(tokenizer, pieces, size)
    types[model["unk_id"]] = TokenType.UNKNOWN
    writer.add_tokenizer_model("t5")
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    writer.add_token_scores(scores + [_NEVER] * (size - len(scores)))
    writer.add_precompiled_charsmap(base64.b64decode(normalizers[0]["precompiled_charsmap"]))
    writer.add_add_space_prefix(True)
    writer.add_remove_extra_whitespaces(True)
    writer.add_add_bos_token(False)
    writer.add_add_eos_token(True)
    _add_special_ids(writer, source, tokens)


def add_byte_pairs(writer: GGUFWriter, source: Source, size: int) -> None:
    """A byte-level BPE vocabulary, and the chat template."""
    tokenizer = _read(source, "BPE")
    model = tokenizer["model"]
    steps = _steps(tokenizer["pre_tokenizer"])
    known = [name for name, expected in _PRE_TOKENIZERS.items() if _match(steps, expected)]
    if not known or _steps(tokenizer.get("normalizer")):
        raise UnsupportedError("its pre-tokenizer or normalizer is not SmolLM's or GPT-2's")
    if options := [option for option in _BYTE_PAIR_OPTIONS if model.get(option)]:
        raise UnsupportedError(f"its tokenizer uses `{options[0]}`")
    for step in _steps(tokenizer.get("post_processor")):
        if step["type"] != "ByteLevel" and len(step.get("single", ())) != 1:
            raise UnsupportedError("its tokenizer's post-processor adds tokens")

    tokens, types = _tokens(tokenizer, {i: piece for piece, i in model["vocab"].items()}, size)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(known[0])
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in model["merges"]])
    writer.add_add_space_prefix(False)
    writer.add_add_bos_token(False)
    _add_special_ids(writer, source, tokens)
    if path := source.files.get("chat_template.jinja"):
        writer.add_chat_template(path.read_text(encoding="utf-8"))
    elif template := source.json("tokenizer_config.json").get("chat_template"):
        writer.add_chat_template(template)
    else:
        raise UnsupportedError("it has no chat template, which a chat judge needs")


def _read(source: Source, kind: str) -> dict[str, Any]:
    tokenizer = source.json("tokenizer.json")
    if tokenizer["model"].get("type") != kind:
        raise UnsupportedError(f"its tokenizer is {tokenizer['model'].get('type')}, not {kind}")
    return tokenizer


def _steps(stage: _Step | None) -> list[_Step]:
    """A stage of the tokenizer is absent, one step, or a sequence of them."""
    if not stage:
        return []
    if stage["type"] != "Sequence":
        return [stage]
    return list(
        stage.get("normalizers") or stage.get("pretokenizers") or stage.get("processors", [])
    )


def _match(steps: list[_Step], expected: list[_Step]) -> bool:
    return len(steps) == len(expected) and all(
        wanted.items() <= step.items() for step, wanted in zip(steps, expected, strict=True)
    )


def _tokens(
    tokenizer: dict[str, Any], pieces: dict[int, str], size: int
) -> tuple[list[str], list[TokenType]]:
    """One token for each row of the embedding, which often has rows to spare."""
    known = {index: (piece, TokenType.NORMAL) for index, piece in pieces.items()}
    for added in tokenizer.get("added_tokens", ()):
        kind = TokenType.CONTROL if added["special"] else TokenType.USER_DEFINED
        known[added["id"]] = (added["content"], kind)
    if max(known) >= size:
        raise ValueError(f"tokenizer.json has more than the {size} tokens of config.json")
    rows = [known.get(index) or (f"[PAD{index}]", TokenType.UNUSED) for index in range(size)]
    tokens = [token for token, _ in rows]
    if len(set(tokens)) != size:  # llama.cpp would abort the process on loading it
        raise UnsupportedError("its vocabulary holds a token twice")
    return tokens, [kind for _, kind in rows]


def _add_special_ids(writer: GGUFWriter, source: Source, tokens: list[str]) -> None:
    settings = source.json("tokenizer_config.json")
    if not settings.get("eos_token"):
        raise ValueError("tokenizer_config.json names no `eos_token`")
    for key, add in (
        ("bos_token", writer.add_bos_token_id),
        ("eos_token", writer.add_eos_token_id),
        ("unk_token", writer.add_unk_token_id),
        ("pad_token", writer.add_pad_token_id),
    ):
        if token := settings.get(key):
            text = token["content"] if isinstance(token, dict) else token
            if text not in tokens:
                raise ValueError(f"the `{key}` of tokenizer_config.json is not in the vocabulary")
            add(tokens.index(text))
