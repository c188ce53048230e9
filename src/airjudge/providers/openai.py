"""A judge behind the OpenAI chat API, through the user's own client. Never a default."""

import asyncio
import inspect
import json
import math
import re
from collections.abc import Sequence
from typing import Any

from airjudge.checks import Check
from airjudge.errors import JudgeError, SetupError
from airjudge.providers.wording import plain_prompt

_VERDICT = re.compile(r'\A\W*(yes|no)\b|"verdict"\s*:\s*"(yes|no)"', re.IGNORECASE)
_OPTIONS = {  # each, and the words by which a server that lacks it says so
    "response_format": ("response_format", "json_schema"),
    "logprobs": ("logprobs",),
    "top_logprobs": ("logprobs",),
    "temperature": ("temperature",),
}


class OpenAIProvider:
    """Wraps an `OpenAI`, `AzureOpenAI` or async client, whose address and retries it keeps.

    Sample text goes wherever the client points. Its probabilities are not calibrated.
    """

    name = "openai"

    def __init__(self, client: Any, model: str) -> None:
        self.model = model
        self._client = client
        self._refused: set[str] = set()

    def fingerprint(self) -> str:
        return str(self._client.base_url)

    async def complete(self, prompt: str) -> str:
        reply: dict[str, Any] = {"score": {"type": "number", "minimum": 0, "maximum": 1}}
        if '"reasoning"' in prompt:
            reply["reasoning"] = {"type": "string"}
        return (await self._choice(prompt, reply)).message.content or ""

    async def check(self, checks: Sequence[Check]) -> list[str]:
        return [json.dumps({"score": await self._probability(check)}) for check in checks]

    async def _probability(self, check: Check) -> float:
        choice = await self._choice(
            f'{plain_prompt(check)}\nReply with {{"verdict": "yes"}} or {{"verdict": "no"}}.',
            {"verdict": {"type": "string", "enum": ["yes", "no"]}},
            logprobs=True,
            top_logprobs=5,
        )
        verdict = _VERDICT.search(choice.message.content or "")
        if not verdict:
            raise JudgeError("The judge's reply holds no yes or no.")
        said = (verdict[1] or verdict[2]).lower()
        for token in reversed(getattr(choice.logprobs, "content", None) or ()):
            if _word(token.token) == said:
                odds = {"yes": 0.0, "no": 0.0}
                for other in token.top_logprobs or ():
                    if _word(other.token) in odds:
                        odds[_word(other.token)] += math.exp(other.logprob)
                if total := sum(odds.values()):
                    return odds["yes"] / total
                break
        return float(said == "yes")

    async def _choice(self, prompt: str, reply: dict[str, Any], **options: Any) -> Any:
        schema = {
            "type": "object",
            "properties": reply,
            "required": list(reply),
            "additionalProperties": False,
        }
        shape = {"name": "judgement", "strict": True, "schema": schema}
        options |= {
            "temperature": 0,
            "response_format": {"type": "json_schema", "json_schema": shape},
        }
        while True:
            options = {name: value for name, value in options.items() if name not in self._refused}
            try:
                response = await asyncio.to_thread(
                    self._client.chat.completions.create,
                    model=self.model,
                    messages=[{"role": "user", "content": prompt}],
                    **options,
                )
                return (await response if inspect.isawaitable(response) else response).choices[0]
            except Exception as error:
                self._refused |= self._lacking(error, options)

    def _lacking(self, error: Exception, options: dict[str, Any]) -> set[str]:
        """The options that the server has just turned down. Any other error is raised."""
        status = getattr(error, "status_code", None)
        named = {name for name in options if any(word in str(error) for word in _OPTIONS[name])}
        if named and status in (400, 403, 422, 500, 501):
            return named
        if status in (401, 403, 404) or type(error).__name__ == "APIConnectionError":
            raise SetupError(f"Cannot use {self.model} at {self.fingerprint()}: {error}") from error
        # The server's own message may quote the prompt.
        raise JudgeError(f"The request failed: {type(error).__name__}, status {status}.") from error


def _word(token: str) -> str:
    return token.strip(' "\n').lower()
