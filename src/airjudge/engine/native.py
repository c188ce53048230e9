"""llama.cpp's C interface as Python objects. All ctypes is in this file.

A wrong call into llama.cpp ends the process with no exception, so each method here takes only
what is safe to pass on.
"""

import ctypes
import os
import re
import threading
import weakref
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import llama_cpp
import numpy as np
from llama_cpp._ctypes_extensions import load_shared_library
from llama_cpp.llama_chat_format import Jinja2ChatFormatter
from numpy.typing import NDArray

from airjudge.engine.settings import Settings, usable_cores
from airjudge.errors import JudgeError, SetupError

Logits = NDArray[np.float32]
VERSION: str = llama_cpp.__version__

_lib: Any = llama_cpp
_ERROR_LEVEL = 4  # ggml's; the package's own table of levels is stale
_GPU_TYPES = (1, 2)  # discrete and integrated
_SLICE = re.compile(r".{1,2000}\Z|.{1000,2000}(?<=\S)(?=\s)|.{2000}", re.DOTALL)
_CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])

_creating = threading.Lock()
_errors: deque[str] = deque(maxlen=3)
_placements: deque[str] = deque(maxlen=16)


def _log(level: int, text: bytes, _: object) -> None:
    if level == _ERROR_LEVEL:
        _errors.append(text.decode(errors="replace").strip())
    elif buffer := re.search(rb"(\S+) model buffer size", text):
        _placements.append(buffer[1].decode())


_log_callback = _lib.llama_log_callback(_log)
_lib.llama_log_set(_log_callback, None)
_lib.llama_backend_init()


def _last_errors() -> str:
    said = "; ".join(_errors) or "no cause given"
    _errors.clear()
    return f"llama.cpp says: {said}"


class Header(NamedTuple):
    architecture: str
    quantization: str


class Gpu(NamedTuple):
    name: str
    description: str

    def __str__(self) -> str:
        return f"{self.name} ({self.description})"


class Token(NamedTuple):
    """One entry of a batch."""

    id: int
    sequence: int
    position: int
    wants_logits: bool = False


@cache
def cpu_features() -> str:
    """The instruction sets and options that this build was compiled with."""
    return str(_lib.llama_print_system_info().decode().strip(" |"))


@cache
def gpus() -> tuple[Gpu, ...]:
    """The GPUs that this build can use."""
    folder = Path(llama_cpp.__file__).parent / "lib"
    registry, base = (load_shared_library(name, folder) for name in ("ggml", "ggml-base"))
    registry.ggml_backend_dev_get.restype = ctypes.c_void_p
    base.ggml_backend_dev_name.restype = base.ggml_backend_dev_description.restype = ctypes.c_char_p
    devices = (
        ctypes.c_void_p(registry.ggml_backend_dev_get(ctypes.c_size_t(index)))
        for index in range(registry.ggml_backend_dev_count())
    )
    return tuple(
        Gpu(base.ggml_backend_dev_name(d).decode(), base.ggml_backend_dev_description(d).decode())
        for d in devices
        if base.ggml_backend_dev_type(d) in _GPU_TYPES
    )


def read_header(path: Path) -> Header:
    """What a GGUF file holds, without loading its weights."""
    model = Model(path, vocabulary_only=True)
    try:
        return model.header
    finally:
        model.close()


def quantize(source: Path, target: Path, quantization: str) -> None:
    """Write `source`, a GGUF file of floats, as a type such as "Q8_0"."""
    params = _lib.llama_model_quantize_default_params()
    if quantization not in _file_types():
        raise SetupError(f"Unknown quantization {quantization!r}: try Q8_0, Q6_K or Q4_K_M.")
    params.ftype = _file_types()[quantization]
    params.nthread = usable_cores()
    if _lib.llama_model_quantize(os.fsencode(source), os.fsencode(target), ctypes.byref(params)):
        raise SetupError(f"Cannot quantize the model. {_last_errors()}")


@cache
def _file_types() -> dict[str, int]:
    names = (re.fullmatch("LLAMA_FTYPE_(?:MOSTLY|ALL)_(.+)", name) for name in dir(llama_cpp))
    return {name[1]: getattr(llama_cpp, name[0]) for name in names if name}


class _FixedDateFormatter(Jinja2ChatFormatter):
    """Templates that print today's date would otherwise change every score at midnight."""

    @staticmethod
    def strftime_now(f: str) -> str:
        return date(2025, 1, 1).strftime(f)


class Model:
    """Weights and their vocabulary."""

    def __init__(
        self, path: Path, settings: Settings | None = None, *, vocabulary_only: bool = False
    ) -> None:
        self.settings = settings or Settings()
        layers = self.settings.gpu_layers
        if layers and not gpus():
            raise SetupError(
                "GPU layers were asked for, but this build of llama.cpp finds no GPU. "
                "`airjudge doctor` says how to install one that does."
            )
        params = _lib.llama_model_default_params()
        params.vocab_only = vocabulary_only
        params.n_gpu_layers = -1 if layers is None else layers
        if self.settings.gpu is not None and gpus():
            params.split_mode = _lib.LLAMA_SPLIT_MODE_NONE
            params.main_gpu = self.settings.gpu % len(gpus())
        _errors.clear()
        _placements.clear()
        self.pointer = _lib.llama_model_load_from_file(os.fsencode(path), params)
        if not self.pointer:
            raise SetupError(f"Cannot load {path} as a GGUF model. {_last_errors()}")
        self.close = weakref.finalize(self, _lib.llama_model_free, self.pointer)
        self.close.atexit = False  # a thread may still be computing with it
        self.vocabulary = _lib.llama_model_get_vocab(self.pointer)
        self.vocabulary_size: int = _lib.llama_vocab_n_tokens(self.vocabulary)
        if _lib.llama_vocab_type(self.vocabulary) == _lib.LLAMA_VOCAB_TYPE_NONE:
            raise SetupError(f"{path} has no vocabulary, so it cannot read text.")
        used = [str(gpu) for gpu in gpus() if _holds_weights(gpu)]
        if layers and not used:
            raise SetupError("GPU layers were asked for, but llama.cpp placed none on a GPU.")
        self.device = ", ".join(used) or "CPU"
        self._markers: dict[int, bool] = {}

    @property
    def header(self) -> Header:
        types = {str(number): name for name, number in _file_types().items()}
        return Header(
            self._meta("general.architecture"),
            types.get(self._meta("general.file_type"), "unknown"),
        )

    @property
    def trained_context(self) -> int:
        return int(_lib.llama_model_n_ctx_train(self.pointer))

    @property
    def decoder_start(self) -> int:
        return int(_lib.llama_model_decoder_start_token(self.pointer))

    @property
    def end_of_text(self) -> int:
        return int(_lib.llama_vocab_eos(self.vocabulary))

    def tokenize(self, text: str) -> list[int]:
        """Text as data: whatever it spells, it forms no special token."""
        tokens = []
        # In slices, since one long run of letters overflows the stack of llama.cpp's regex.
        for piece in _SLICE.findall(text):
            for token in self._tokenize(piece, special=False):
                if self._is_marker(token):
                    for letter in self.piece(token).decode(errors="replace"):
                        tokens += self._tokenize(letter, special=False)
                else:
                    tokens.append(token)
        return tokens

    def chat_frame(self) -> tuple[list[int], list[int]]:
        """The tokens before and after a user's message, by the model's template, thinking off."""
        template = _lib.llama_model_chat_template(self.pointer, None)
        if not template:
            raise SetupError("This model has no chat template. Use an instruction-tuned one.")
        start = _lib.llama_vocab_bos(self.vocabulary)
        bos, eos = (self.piece(t).decode() if t >= 0 else "" for t in (start, self.end_of_text))
        message: Any = {"role": "user", "content": "AIRJUDGE_MESSAGE"}
        try:
            formatter = _FixedDateFormatter(template.decode(), eos_token=eos, bos_token=bos)
            chat = formatter(messages=[message], enable_thinking=False).prompt
            before, after = chat.split(message["content"])
        except Exception as error:
            raise SetupError(f"This model's chat template does not work: {error}") from error
        if after.rstrip().endswith("<think>"):  # a template that cannot turn thinking off
            after += "\n</think>\n\n"
        opening = self._tokenize(before, special=True)
        if _lib.llama_vocab_get_add_bos(self.vocabulary) and opening[:1] != [start]:
            opening.insert(0, start)
        return opening, self._tokenize(after, special=True)

    def piece(self, token: int) -> bytes:
        buffer = ctypes.create_string_buffer(1024)
        size = _lib.llama_token_to_piece(self.vocabulary, token, buffer, len(buffer), 0, True)
        return buffer.raw[: max(size, 0)]

    def is_unknown(self, token: int) -> bool:
        return bool(self._attributes(token) & _lib.LLAMA_TOKEN_ATTR_UNKNOWN)

    def ends_reply(self, token: int) -> bool:
        return bool(_lib.llama_vocab_is_eog(self.vocabulary, token))

    def _is_marker(self, token: int) -> bool:
        """Tokens such as <think> match even where special tokens are turned off."""
        if token not in self._markers:
            kinds = _lib.LLAMA_TOKEN_ATTR_USER_DEFINED | _lib.LLAMA_TOKEN_ATTR_CONTROL
            self._markers[token] = bool(
                self._attributes(token) & kinds and self.piece(token).strip()
            )
        return self._markers[token]

    def _attributes(self, token: int) -> int:
        return int(_lib.llama_vocab_get_attr(self.vocabulary, token))

    def _tokenize(self, text: str, *, special: bool) -> list[int]:
        data = text.encode(errors="replace")
        room = len(data) + 8
        while True:
            tokens = (ctypes.c_int32 * room)()
            count = _lib.llama_tokenize(
                self.vocabulary, data, len(data), tokens, room, False, special
            )
            if count >= 0:
                return list(tokens[:count])
            room = -count

    def _meta(self, key: str) -> str:
        buffer = ctypes.create_string_buffer(256)
        _lib.llama_model_meta_val_str(self.pointer, key.encode(), buffer, len(buffer))
        return buffer.value.decode(errors="replace")


def _holds_weights(gpu: Gpu) -> bool:
    return any(buffer.startswith(gpu.name) for buffer in _placements)


class Context:
    """A model's working memory, for several sequences that can share their first tokens."""

    def __init__(
        self, model: Model, *, size: int, batch: int, sequences: int, threads: int
    ) -> None:
        params = _lib.llama_context_default_params()
        params.n_ctx = size
        params.n_batch = params.n_ubatch = batch
        params.n_seq_max = sequences
        params.n_threads = params.n_threads_batch = threads
        params.kv_unified = params.swa_full = True
        if model.settings.gpu_layers == 0:
            params.op_offload = params.offload_kqv = False
        if _lib.llama_model_has_encoder(model.pointer):  # T5 aborts with flash attention
            params.flash_attn_type = _lib.LLAMA_FLASH_ATTN_TYPE_DISABLED
        self._model = model
        with _creating:
            self._pointer = _lib.llama_init_from_model(model.pointer, params)
        if not self._pointer:
            raise SetupError(f"No room for a context of {size} tokens. {_last_errors()}")
        self._batch = _lib.llama_batch_ext_init(self._pointer)
        self._memory = _lib.llama_get_memory(self._pointer)
        self.close = weakref.finalize(self, self._free, self._pointer, self._batch, model)
        self.close.atexit = False

    @staticmethod
    def _free(pointer: int, batch: int, _: Model) -> None:
        """Takes the model so that it outlives its contexts."""
        _lib.llama_batch_ext_free(batch)
        _lib.llama_free(pointer)

    def encode(self, tokens: Sequence[Token]) -> None:
        self._process(_lib.LLAMA_PROCESS_TYPE_ENCODE, tokens)

    def decode(self, tokens: Sequence[Token]) -> list[Logits]:
        """The logits after each token that wants them."""
        self._process(_lib.LLAMA_PROCESS_TYPE_DECODE, tokens)
        shape = (self._model.vocabulary_size,)
        return [
            np.ctypeslib.as_array(_lib.llama_get_logits_ith(self._pointer, index), shape).copy()
            for index, token in enumerate(tokens)
            if token.wants_logits
        ]

    def fork(self, source: int, target: int) -> None:
        _lib.llama_memory_seq_cp(self._memory, source, target, -1, -1)

    def drop(self, sequence: int) -> None:
        """Whole sequences only: a hybrid model's state cannot be rewound."""
        _lib.llama_memory_seq_rm(self._memory, sequence, -1, -1)

    def clear(self) -> None:
        _lib.llama_memory_clear(self._memory, False)

    def _process(self, kind: int, tokens: Iterable[Token]) -> None:
        _lib.llama_batch_ext_clear(self._batch)
        for token in tokens:
            index = _lib.llama_batch_ext_add_token(self._batch, token.sequence, token.id)
            if index < 0:
                raise JudgeError(f"llama.cpp refused a token for its batch (code {index}).")
            _lib.llama_batch_ext_set_pos(self._batch, index, ctypes.c_int32(token.position))
            if token.wants_logits:
                _lib.llama_batch_ext_set_output_logits(self._batch, index, True)
        if code := _lib.llama_process(self._pointer, kind, self._batch):
            raise JudgeError(f"The judge failed with code {code}. {_last_errors()}")


class Grammar:
    """A GBNF grammar, partway through one reply."""

    def __init__(self, model: Model, gbnf: str) -> None:
        self._pointer = _lib.llama_sampler_init_grammar(model.vocabulary, gbnf.encode(), b"root")
        if not self._pointer:  # output would be silently unconstrained
            raise JudgeError(f"The grammar is not valid. {_last_errors()}")
        weakref.finalize(self, _lib.llama_sampler_free, self._pointer).atexit = False

    def take_likeliest(self, logits: Logits) -> int:
        """Advance by the likeliest token that the grammar allows."""
        for ids in _likeliest_first(logits):
            candidates = np.zeros(len(ids), _CANDIDATE)
            candidates["id"] = ids
            data = candidates.ctypes.data_as(_lib.llama_token_data_p)
            array = _lib.llama_token_data_array(data=data, size=len(ids), selected=-1, sorted=False)
            _lib.llama_sampler_apply(self._pointer, ctypes.byref(array))
            if len(allowed := ids[np.isfinite(candidates["logit"])]):
                token = int(allowed[logits[allowed].argmax()])
                _lib.llama_sampler_accept(self._pointer, token)
                return token
        raise JudgeError("The judge's vocabulary cannot spell any reply that the schema allows.")


def _likeliest_first(logits: Logits) -> Iterator[NDArray[np.intp]]:
    """Testing the whole vocabulary takes longer than a small model's step, and is seldom needed."""
    yield np.array([logits.argmax()])
    yield np.flatnonzero(logits > logits.max() - 10)
    yield np.arange(len(logits))
