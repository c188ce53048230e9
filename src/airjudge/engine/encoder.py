"""Encoder-decoder models: one encoder pass and one decoder step."""

from collections.abc import Sequence

from airjudge.engine.native import Context, Logits, Model, Token

_ALIGN = 16  # attention's fast matrix kernels need a length that is a multiple of this
_WINDOW = 512


class EncoderDecoder:
    def __init__(self, model: Model) -> None:
        self.model = model
        # Attention's memory grows with the square of the window, and T5 was trained on 512.
        size = min(model.settings.context_size or _WINDOW, 4 * _WINDOW) // _ALIGN * _ALIGN
        self.window = size - 1
        """The most tokens that `first_logits` takes."""
        self._context = Context(model, size=size, batch=size, sequences=2)

    def first_logits(self, prompt: Sequence[int]) -> Logits:
        """The logits of the reply's first token. They depend on nothing but the prompt."""
        tokens = [Token(id, 0, at) for at, id in enumerate([*prompt, self.model.end_of_text])]
        # The padding is a sequence of its own, which the prompt cannot attend to.
        start = self.model.decoder_start
        tokens += [Token(start, 1, at) for at in range(-len(tokens) % _ALIGN)]
        self._context.clear()
        self._context.encode(tokens)
        return self._context.decode([Token(start, 0, 0, wants_logits=True)])[0]

    def close(self) -> None:
        self._context.close()
