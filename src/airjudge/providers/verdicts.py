"""What both styles of judge share: reading a verdict from logits, and fitting a window."""

from collections.abc import Callable, Iterator

import numpy as np

from airjudge.checks import Check
from airjudge.engine.native import Logits, Model
from airjudge.errors import JudgeError, SetupError

_SLACK = 8  # tokens: text can tokenize a little longer inside a prompt than alone


class Verdict:
    """Reads the log-odds of yes against no from the logits of a reply's first token."""

    def __init__(self, model: Model, doubts: tuple[str, ...] = ()) -> None:
        """`doubts` are the first words of replies that count as no."""
        self._yes, self._no = (
            sorted({token for word in words for token in model.tokenize(word)[:1]})
            for words in (("Yes", "yes"), ("No", "no", *doubts))
        )
        if not self._yes or not self._no or set(self._yes) & set(self._no):
            raise SetupError("This model's vocabulary cannot tell yes from no in one token.")

    def __call__(self, logits: Logits) -> float:
        odds = np.logaddexp.reduce(logits[self._yes]) - np.logaddexp.reduce(logits[self._no])
        if not np.isfinite(odds):
            raise JudgeError("The judge's arithmetic overflowed.")
        return float(odds)


def in_pieces(
    check: Check,
    wording: str,
    window: int,
    tokenize: Callable[[str], list[int]],
    judge: Callable[[list[int]], float],
) -> float:
    """Judge a check of any length.

    One piece of the text is enough for a yes. A claim needs one for each of its own pieces.
    """

    def prompt(subject: str, text: str) -> list[int]:
        return tokenize(wording.format(subject=subject, text=text))

    def split(text: str, room: int) -> Iterator[str]:
        if len(tokenize(text)) <= room or len(text) < 2:
            yield text
            return
        middle = len(text) // 2
        cut = max(text.find(" ", middle, middle + len(text) // 4), middle)
        yield from split(text[:cut], room)
        yield from split(text[cut:], room)

    if len(whole := prompt(check.subject, check.text)) <= window:
        return judge(whole)
    verdicts = []
    for subject in split(check.subject, window // 2):
        texts = split(check.text, window - len(prompt(subject, "")) - _SLACK)
        verdicts.append(max(judge(prompt(subject, text)) for text in texts))
    return min(verdicts) if check.kind == "support" else max(verdicts)
