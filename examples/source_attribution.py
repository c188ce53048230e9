"""A custom metric with its own prompt, which needs a chat judge.

airjudge eval support-bot.jsonl -m qwen3-4b --metrics source_attribution:SourceAttribution
"""

from airjudge import LlmProvider, MetricInput, MetricOutput, json_instruction, parse_llm_score


class SourceAttribution:
    name = "sourceAttribution"
    description = "Whether the answer says which context its facts come from."

    async def score(
        self, input: MetricInput, provider: LlmProvider, include_reasoning: bool = False
    ) -> MetricOutput:
        contexts = "\n".join(input.contexts)
        reply = await provider.complete(
            "Score whether the answer cites its sources.\n\n"
            f"CONTEXT: {contexts}\nANSWER: {input.answer}\n\n{json_instruction(include_reasoning)}"
        )
        parsed = parse_llm_score(reply)
        return MetricOutput(parsed.score, parsed.reasoning)
