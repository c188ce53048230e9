"""Encoder-decoder judges. Each check is judged alone, on its selected evidence."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache

from airjudge.checks import Check
from airjudge.engine.encoder import EncoderDecoder
from airjudge.engine.native import Model
from airjudge.errors import UnreadableTextError
from airjudge.providers import wording
from airjudge.providers.verdicts import Verdict, in_pieces

_MOST_UNKNOWN = 0.15  # of a text's letters
_UNUSUAL = re.compile(r"[^\w\s.,'\"()?!:;-]|[^\x00-\x7f]")
_NOT_LATIN = re.compile(r"[^\x00-\u036f]+")
_STAND_INS = {
    **dict(zip("{}\\`łŁøØđĐı", "()/'lLoOdDi", strict=True)),
    "<": " less than ",
    "≤": " at most ",
    "≥": " at least ",
    "≠": " is not ",
    "~": " about ",
    "≈": " about ",
    "±": " plus or minus ",
    "×": " x ",
    "−": "-",
    "μ": "micro",
    "µ": "micro",
    "¥": " yen ",
    "₹": " rupees ",
    "✓": " yes ",
    "✗": " no ",
}


class T5Judge:
    def __init__(self, model: Model, pause: Callable[[], None]) -> None:
        self._model = model
        self._pause = pause
        self._verdict = Verdict(model, wording.T5_DOUBTS)
        self._engine = EncoderDecoder(model)
        self._spell = cache(self._spelling)

    def log_odds(self, checks: Sequence[Check]) -> list[float]:
        for check in checks:
            self._require_readable(check.subject)
            self._require_readable(check.text)
        return [
            in_pieces(c, wording.t5(c), self._engine.window, self._tokenize, self._judge)
            for c in checks
        ]

    def close(self) -> None:
        self._engine.close()

    def _judge(self, prompt: list[int]) -> float:
        self._pause()
        return self._verdict(self._engine.first_logits(prompt))

    def _tokenize(self, text: str) -> list[int]:
        return self._model.tokenize(_UNUSUAL.sub(lambda found: self._spell(found[0]) or " ", text))

    def _spelling(self, character: str) -> str:
        """The character if the vocabulary has it, else its nearest spelling there, else ""."""
        bare = "".join(c for c in unicodedata.normalize("NFKD", character) if c.isascii())
        for spelling in (character, _STAND_INS.get(character, bare)):
            if not any(map(self._model.is_unknown, self._model.tokenize(spelling))):
                return spelling
        return ""

    def _require_readable(self, text: str) -> None:
        # By whole words: the vocabulary has most Cyrillic letters, yet few whole words survive.
        words = ("".join(filter(str.isalpha, run)) for run in _NOT_LATIN.findall(text))
        lost = sum(len(word) for word in words if not all(map(self._spell, word)))
        # A lone symbol such as Ω is no script, however short the text.
        if lost > 1 and lost > _MOST_UNKNOWN * sum(map(str.isalpha, text)):
            raise UnreadableTextError(
                "This judge cannot read the script of this text. "
                "Use a multilingual chat judge, such as qwen3-4b."
            )
