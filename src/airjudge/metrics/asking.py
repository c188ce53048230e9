"""The one path from checks to probabilities, for any provider."""

import asyncio
from collections.abc import Sequence

from airjudge.checks import Check
from airjudge.metrics.parser import json_instruction, parse_llm_score
from airjudge.providers.protocol import LlmProvider
from airjudge.providers.wording import plain_prompt


async def ask(provider: LlmProvider, checks: Sequence[Check]) -> list[float]:
    """The probability of "yes" for each check. Identical checks are asked once."""
    distinct = list(dict.fromkeys(checks))
    if not distinct:
        return []
    if hasattr(provider, "check"):
        replies = await provider.check(distinct)
    else:
        replies = await _complete_all(provider, [_prompt(check) for check in distinct])
    scores = {c: parse_llm_score(reply).score for c, reply in zip(distinct, replies, strict=True)}
    return [scores[check] for check in checks]


async def _complete_all(provider: LlmProvider, prompts: list[str]) -> list[str]:
    """Let every call end before raising, so that none is left running and each can be saved."""
    replies = []
    for reply in await asyncio.gather(*map(provider.complete, prompts), return_exceptions=True):
        if isinstance(reply, BaseException):
            raise reply
        replies.append(reply)
    return replies


def _prompt(check: Check) -> str:
    return f'{plain_prompt(check)} Score the probability of "yes".\n{json_instruction()}'
