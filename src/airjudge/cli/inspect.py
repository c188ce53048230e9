"""`airjudge inspect`."""

import click

from airjudge.cli.dataset_options import dataset_options
from airjudge.errors import InputError


@click.command("inspect")
@click.argument("dataset")
@click.option("--json", "as_json", is_flag=True, help="Print every sample, as a JSON array.")
@dataset_options
def command(
    dataset: str, as_json: bool, columns: dict[str, str], encoding: str, input_format: str | None
) -> None:
    """Show how DATASET is read. Loads no model.

    DATASET is a JSON, JSONL, CSV, TSV, xlsx or Parquet file, or - for standard input.
    """
    from airjudge.datasets.describing import describe, json_lines
    from airjudge.datasets.loading import open_dataset
    from airjudge.reports.text import printable

    samples = open_dataset(
        dataset, columns=columns, encoding=encoding, format=input_format, require=()
    )
    if as_json:
        for line in json_lines(samples):
            click.echo(line)
    else:
        for line in describe(samples):
            click.echo(printable(line))
    try:
        samples.require(("answer", "contexts"))
    except InputError as error:
        click.echo(f"Warning: {error}", err=True)
