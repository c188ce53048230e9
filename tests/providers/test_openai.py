"""`OpenAIProvider` against llama.cpp's own server, on loopback."""

import asyncio
import json
import os
import shutil
import subprocess
import urllib.request
from types import SimpleNamespace

import openai
import pytest
from fakes import row
from processes import free_port, wait_until

from airjudge import OpenAIProvider, SetupError, evaluate, json_instruction, parse_llm_score
from airjudge.checks import Check


@pytest.fixture(scope="module")
def address(smollm2_135m):
    program = shutil.which("llama-server")
    if not program and not os.environ.get("CI"):
        pytest.skip("llama-server is not on PATH")
    port = str(free_port())
    command = [program, "-m", smollm2_135m, "--host", "127.0.0.1", "--port", port, "-c", "4096"]

    def healthy():
        try:
            return urllib.request.urlopen(f"http://127.0.0.1:{port}/health").status == 200
        except OSError:
            assert server.poll() is None

    with subprocess.Popen([*command, "-n", "200", "-t", "1"], stderr=subprocess.DEVNULL) as server:
        try:
            wait_until(healthy)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


@pytest.mark.parametrize("client", [openai.OpenAI, openai.AsyncOpenAI])
def test_built_in_metrics_get_probabilities(address, client):
    result = evaluate([row()], OpenAIProvider(client(base_url=address, api_key="-"), "smol"))
    scores = result.samples[0].scores
    assert len(scores) == 5
    assert all(0 < score < 1 for score in scores.values())
    assert (result.meta.provider, result.meta.model) == ("openai", "smol")


def test_free_form_replies_are_structured(address):
    provider = OpenAIProvider(openai.OpenAI(base_url=address, api_key="-"), "smol")
    reply = asyncio.run(provider.complete(f"Is 'thank you' polite?\n{json_instruction()}"))
    assert list(json.loads(reply)) == ["score"]


def test_a_server_that_is_down_ends_the_run():
    client = openai.OpenAI(base_url=f"http://127.0.0.1:{free_port()}", api_key="-", max_retries=0)
    with pytest.raises(SetupError, match=r"127\.0\.0\.1"):
        evaluate([row()], OpenAIProvider(client, "smol"))


def test_options_that_a_server_lacks_are_dropped_once():
    class RefusalError(Exception):
        status_code = 400

    calls = []

    def create(**options):
        calls.append(options)
        for name in ("logprobs", "response_format"):
            if name in options:
                raise RefusalError(f"{name} is not supported")
        message = SimpleNamespace(content="No, it does not.")
        return SimpleNamespace(choices=[SimpleNamespace(message=message, logprobs=None)])

    client = SimpleNamespace(chat=SimpleNamespace(completions=SimpleNamespace(create=create)))
    replies = asyncio.run(OpenAIProvider(client, "m").check([Check("answer", "Why?", "So.")] * 2))
    assert [parse_llm_score(reply).score for reply in replies] == [0, 0]
    assert len(calls) == 4
