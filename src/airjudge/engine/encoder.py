"""Encoder-decoder models: one encoder pass and one decoder step."""

import threading
from collections.abc import Sequence

from airjudge.engine.native import Context, Logits, Model, Token, gpus
from airjudge.engine.settings import Settings, usable_cores

_ALIGN = 16  # attention's fast matrix kernels need a length that is a multiple of this
_WINDOW = 512
_MOST_LANES = 4  # each takes working memory of its own


def lanes(settings: Settings) -> int:
    """How many prompts to judge side by side, each on its own cores.

    Threads that share one short prompt spend much of their time waiting for each other, and far
    more of it when another program takes a core.
    """
    if gpus() and settings.gpu_layers != 0:
        return 1
    cores = settings.threads or usable_cores()
    return max(range(1, min(cores, _MOST_LANES) + 1), key=lambda n: (cores // n * n, n))


class EncoderDecoder:
    """Each thread that calls it gets its own working memory. They share the weights."""

    def __init__(self, model: Model) -> None:
        self._model = model
        # Attention's memory grows with the square of the window, and T5 was trained on 512.
        self._size = min(model.settings.context_size or _WINDOW, 4 * _WINDOW) // _ALIGN * _ALIGN
        self.window = self._size - 1
        """The most tokens that `first_logits` takes."""
        self._contexts: dict[int, Context] = {}

    def first_logits(self, prompt: Sequence[int]) -> Logits:
        """The logits of the reply's first token. They depend on nothing but the prompt."""
        tokens = [Token(id, 0, at) for at, id in enumerate([*prompt, self._model.end_of_text])]
        # The padding is a sequence of its own, which the prompt cannot attend to.
        start = self._model.decoder_start
        tokens += [Token(start, 1, at) for at in range(-len(tokens) % _ALIGN)]
        context = self._context()
        context.clear()
        context.encode(tokens)
        return context.decode([Token(start, 0, 0, wants_logits=True)])[0]

    def close(self) -> None:
        for context in self._contexts.values():
            context.close()
        self._model.close()

    def _context(self) -> Context:
        if threading.get_ident() not in self._contexts:
            settings = self._model.settings
            threads = (settings.threads or usable_cores()) // lanes(settings)
            self._contexts[threading.get_ident()] = Context(
                self._model, size=self._size, batch=self._size, sequences=2, threads=threads
            )
        return self._contexts[threading.get_ident()]
