"""The `judge` fixture. pytest imports this at every start, so it imports nothing of ours."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from airjudge.providers.llamacpp import LlamaCppProvider


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--airjudge-model", help="The `judge` fixture's model: a name or a GGUF path.")


@pytest.fixture(scope="session")
def judge(request: pytest.FixtureRequest) -> Iterator["LlamaCppProvider"]:
    """A local judge, loaded at most once for all tests."""
    from airjudge.providers.llamacpp import LlamaCppProvider

    with LlamaCppProvider(request.config.getoption("--airjudge-model")) as provider:
        yield provider
