"""The options of every command that reads a dataset."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from airjudge.datasets.formats import FORMATS

_Command = TypeVar("_Command", bound=Callable[..., Any])


def _pairs(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    columns = {}
    for pair in given:
        field, equals, name = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"{pair!r} is not FIELD=NAME, such as answer=bot_reply.")
        if field in columns:
            raise click.BadParameter(f"{field!r} is mapped twice.")
        columns[field] = name
    return columns


def dataset_options(command: _Command) -> _Command:
    """Give a command the arguments `columns`, `encoding` and `input_format`."""
    column = click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="FIELD=NAME",
        callback=_pairs,
        help="Read column NAME as question, answer, contexts, groundTruth, id, tenantId or "
        "labels.METRIC. Repeatable.",
    )
    encoding = click.option(
        "--encoding",
        default="utf-8",
        show_default=True,
        metavar="NAME",
        help="The dataset's text encoding, such as cp1252 or utf-16.",
    )
    input_format = click.option(
        "--input-format",
        type=click.Choice(FORMATS, case_sensitive=False),
        help="The dataset's format, where its ending does not say.",
    )
    return column(encoding(input_format(command)))
