"""`airjudge models check`."""

from typing import Any

import click

from airjudge.checks import Kind
from airjudge.cli.judge_options import engine_options, with_options

_USES: dict[Kind, str] = {
    "support": "faithfulness, contextRecall",
    "passage": "contextRelevance, contextPrecision",
    "answer": "answerRelevance",
    "criterion": "criteria",
    "freeform": "custom metrics that call complete()",
}


@click.command(name="check")
@click.argument("model", required=False)
@with_options(engine_options)
def command(model: str | None, **settings: Any) -> None:
    """Test whether a judge tells true from false.

    It runs the built-in, model-labelled cases of each kind of check, and remembers the results.
    Exits with 1 if the judge is refused for any kind.
    """
    import asyncio

    from airjudge.providers.llamacpp import LlamaCppProvider

    refused = False
    with LlamaCppProvider(model, **settings) as judge:
        for kind, uses in _USES.items():
            proof = asyncio.run(judge.prove(kind))
            if proof is None:
                click.echo(f"{kind} ({uses}): not offered by this style of judge")
            else:
                click.echo(f"{kind} ({uses}): {'passed' if proof.passed else 'REFUSED'}\n  {proof}")
                refused |= not proof.passed
    if refused:
        raise SystemExit(1)
