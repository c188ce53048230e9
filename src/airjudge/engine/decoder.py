"""Chat models: read a prefix once, then fork it to many endings."""

from collections.abc import Callable, Iterator, Sequence

from airjudge.engine.native import Context, Grammar, Logits, Model, Token
from airjudge.engine.settings import usable_cores
from airjudge.errors import JudgeError

_WINDOW = 8192
_FORKS = 15  # a hybrid model allocates a state for each, used or not
_CPU_BATCH, _GPU_BATCH = 256, 2048  # an interrupt waits for one batch


class Decoder:
    """`pause` is called between batches, and stops the work by raising."""

    def __init__(self, model: Model, pause: Callable[[], None] = lambda: None) -> None:
        self.model = model
        self.opening, self.closing = model.chat_frame()
        self.window = model.settings.context_size or min(model.trained_context, _WINDOW)
        self._batch = min(_CPU_BATCH if model.device == "CPU" else _GPU_BATCH, self.window)
        threads = model.settings.threads or usable_cores()
        self._context = Context(
            model, size=self.window, batch=self._batch, sequences=1 + _FORKS, threads=threads
        )
        self._pause = pause
        self._read = 0

    def read(self, prefix: Sequence[int]) -> None:
        """Forget everything, and take in what all later endings follow."""
        self._context.clear()
        self._feed([Token(id, 0, at) for at, id in enumerate(prefix)])
        self._read = len(prefix)

    def logits_after(self, endings: Sequence[Sequence[int]]) -> Iterator[Logits]:
        """The next token's logits after the prefix and each ending."""
        for wave in self._waves(endings):
            tokens = [t for fork, ending in enumerate(wave, 1) for t in self._fork(fork, ending)]
            logits = self._feed(tokens)
            for fork in range(1, len(wave) + 1):
                self._context.drop(fork)
            yield from logits

    def write(self, ending: Sequence[int], gbnf: str) -> str:
        """The likeliest text that the grammar allows after the prefix and `ending`."""
        grammar = Grammar(self.model, gbnf)
        [logits] = self._feed(self._fork(1, ending))
        text = b""
        for at in range(self._read + len(ending), self.window):
            token = grammar.take_likeliest(logits)
            if self.model.ends_reply(token):
                self._context.drop(1)
                return text.decode(errors="replace")
            text += self.model.piece(token)
            [logits] = self._feed([Token(token, 1, at, wants_logits=True)])
        raise JudgeError("The judge's reply did not end within its context.")

    def close(self) -> None:
        self._context.close()
        self.model.close()

    def _fork(self, fork: int, ending: Sequence[int]) -> list[Token]:
        if self._read:
            self._context.fork(0, fork)
        last = self._read + len(ending) - 1
        return [Token(id, fork, at, at == last) for at, id in enumerate(ending, self._read)]

    def _waves(self, endings: Sequence[Sequence[int]]) -> Iterator[list[Sequence[int]]]:
        wave: list[Sequence[int]] = []
        for ending in endings:
            used = self._read + sum(map(len, wave))
            if wave and (len(wave) == _FORKS or used + len(ending) > self.window):
                yield wave
                wave = []
            wave.append(ending)
        if wave:
            yield wave

    def _feed(self, tokens: Sequence[Token]) -> list[Logits]:
        logits = []
        for start in range(0, len(tokens), self._batch):
            self._pause()
            logits += self._context.decode(tokens[start : start + self._batch])
        return logits
