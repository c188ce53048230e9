"""Chat judges. A sample's contexts are read once and forked to all of its claims."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from airjudge.checks import Check
from airjudge.engine.decoder import Decoder
from airjudge.engine.grammar import bounded_grammar
from airjudge.engine.native import Model
from airjudge.errors import JudgeError
from airjudge.providers import wording
from airjudge.providers.verdicts import Verdict, in_pieces

_SCORES = [tenth / 10 for tenth in range(11)]
_SHORTEST_REPLY = 64  # tokens
_LONGEST_REPLY = 4096


class ChatJudge:
    def __init__(self, model: Model, pause: Callable[[], None]) -> None:
        self._tokenize = model.tokenize
        self._verdict = Verdict(model)
        self._engine = Decoder(model, pause)
        self._room = self._engine.window - len(self._engine.opening) - len(self._engine.closing)

    def log_odds(self, checks: Sequence[Check]) -> list[float]:
        sharing: dict[tuple[str, ...], list[Check]] = defaultdict(list)
        for check in checks:
            sharing[check.contexts].append(check)
        odds: dict[Check, float] = {}
        for contexts, group in sharing.items():
            odds |= self._forked(contexts, group)
        return [odds[check] if check in odds else self._alone(check) for check in checks]

    def complete(self, prompt: str, schema: Mapping[str, Any] | None) -> str:
        engine = self._engine
        message = self._tokenize(prompt)
        left = self._room - len(message)
        if left < _SHORTEST_REPLY:
            raise JudgeError(
                f"The prompt has {len(message)} tokens, and the judge's context holds "
                f"{engine.window} with the reply. Raise --context-size or shorten the prompt."
            )
        if schema is not None:
            grammar = bounded_grammar(schema, min(left - 1, _LONGEST_REPLY))
            engine.read(engine.opening + message)
            return engine.write(engine.closing, grammar)
        engine.read(engine.opening + message + engine.closing)
        score = self._expected_score()
        if '"reasoning"' not in prompt:
            return json.dumps({"score": score})
        # The space before the string is left to the grammar, since models spell ` "` as one token.
        start = self._tokenize(f'{{"score": {score:.1f}, "reasoning":')
        grammar = bounded_grammar({"type": "string"}, left - len(start) - 2, prefix=" ")
        return json.dumps({"score": score, "reasoning": json.loads(engine.write(start, grammar))})

    def close(self) -> None:
        self._engine.close()

    def _forked(self, contexts: tuple[str, ...], checks: list[Check]) -> dict[Check, float]:
        """Judge, after one reading of `contexts`, those checks that fit the window with them."""
        shared = self._tokenize("".join(wording.CHAT_CONTEXT.format(text=t) for t in contexts))
        endings = {}
        for check in checks:
            words = wording.CHAT_CLAIM if contexts else wording.CHAT[check.kind]
            ending = self._tokenize(words.format(subject=check.subject, text=check.text))
            if len(shared) + len(ending) <= self._room:
                endings[check] = ending
        return dict(zip(endings, self._verdicts(shared, list(endings.values())), strict=True))

    def _alone(self, check: Check) -> float:
        """On its selected evidence, and in pieces if even that is too long."""
        return in_pieces(
            check,
            wording.CHAT[check.kind],
            self._room,
            self._tokenize,
            lambda message: self._verdicts([], [message])[0],
        )

    def _verdicts(self, shared: list[int], endings: list[list[int]]) -> list[float]:
        engine = self._engine
        if endings:
            engine.read(engine.opening + shared)
        return [*map(self._verdict, engine.logits_after([e + engine.closing for e in endings]))]

    def _expected_score(self) -> float:
        """The mean of the scores that a reply may give, each weighed by its probability.

        A small model's likeliest score is often the same for every prompt; its doubt is not.
        """
        replies = [tuple(self._tokenize(f'{{"score": {score:.1f}')) for score in _SCORES]
        choices: dict[tuple[int, ...], set[int]] = defaultdict(set)
        for reply in replies:
            for at, token in enumerate(reply):
                choices[reply[:at]].add(token)
        forks = [start for start, tokens in choices.items() if len(tokens) > 1]
        weights = np.zeros(len(replies))
        for start, logits in zip(forks, self._engine.logits_after(forks), strict=True):
            total = np.logaddexp.reduce(logits[sorted(choices[start])])
            for index, reply in enumerate(replies):
                if reply[: len(start)] == start:
                    weights[index] += logits[reply[len(start)]] - total
        return round(float(np.average(_SCORES, weights=np.exp(weights))), 6)
