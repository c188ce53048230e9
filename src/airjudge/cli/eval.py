"""`airjudge eval`."""

from pathlib import Path

import click

from airjudge.cli.dataset_options import dataset_options
from airjudge.cli.judge_options import Judging, built_in_name, judge_options
from airjudge.cli.outputs import Outputs, output_options
from airjudge.errors import InputError, ThresholdError


@click.command(name="eval")
@click.argument("dataset", required=False)
@click.option("-d", "--dataset", "named", metavar="FILE", help="Another way to give DATASET.")
@click.option("--samples", type=click.IntRange(1), metavar="N", help="Score only the first N.")
@click.option("--reasoning", is_flag=True, help="Add text that explains each score.")
@click.option(
    "--threshold",
    "thresholds",
    multiple=True,
    metavar="METRIC=MIN",
    help="Exit with 1 if the metric's mean, or `overall`, is under MIN. Repeatable.",
)
@output_options
@judge_options
@dataset_options
def command(
    dataset: str | None,
    named: str | None,
    samples: int | None,
    reasoning: bool,
    thresholds: tuple[str, ...],
    outputs: Outputs,
    judging: Judging,
    columns: dict[str, str],
    encoding: str,
    input_format: str | None,
) -> None:
    """Score a dataset.

    DATASET is a JSON, JSONL, CSV, TSV, xlsx or Parquet file, or - for standard input.

    Exit status: 0 done, 1 a threshold was missed, 2 bad input or set-up, 3 some scores failed
    (the reports are still written), 130 interrupted.
    """
    from itertools import islice

    from airjudge.datasets.loading import open_dataset
    from airjudge.metrics.protocol import required_fields
    from airjudge.runs.evaluation import evaluate
    from airjudge.runs.record import Record

    path = dataset or named
    if not path or (dataset and named):
        raise click.UsageError("Name one dataset.")
    metrics = judging.metrics()
    names = [metric.name for metric in metrics]
    least = dict(_threshold(given, names) for given in thresholds)
    Record(names, least)  # refuses a wrong name before any download
    outputs.check([Path(path), *judging.files])
    rows = open_dataset(
        path,
        columns=columns,
        encoding=encoding,
        format=input_format,
        require=required_fields(metrics),
    )
    with judging.run() as options:
        try:
            result = evaluate(
                islice(rows, samples) if samples else rows,
                metrics=metrics,
                include_reasoning=reasoning,
                thresholds=least,
                **options,
            )
        except ThresholdError as error:
            result = error.result
    outputs.write(result)
    if result.threshold_failures:
        raise SystemExit(1)
    if any(counts.failed for counts in result.counts.values()):
        raise SystemExit(3)


def _threshold(given: str, metrics: list[str]) -> tuple[str, float]:
    name, _, least = (part.strip() for part in given.rpartition("="))
    try:
        if name:
            return name if name in metrics else built_in_name(name), float(least)
    except ValueError:
        pass
    raise InputError(f"--threshold {given!r} is not METRIC=MIN, such as faithfulness=0.8.")
