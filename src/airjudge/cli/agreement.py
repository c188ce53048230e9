"""`airjudge agreement`."""

from pathlib import Path

import click

from airjudge.cli.dataset_options import dataset_options
from airjudge.cli.judge_options import Judging, judge_options
from airjudge.cli.outputs import STDOUT, announce, require_separate, write_text


@click.command(name="agreement")
@click.argument("files", nargs=-1, required=True, metavar="LABELLED...")
@click.option("--by", metavar="KEY", help="Also measure each value of this metadata key apart.")
@click.option(
    "--save",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Fit a calibration to the labels, for `eval --calibration`.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of a table.")
@judge_options
@dataset_options
def command(
    files: tuple[str, ...],
    by: str | None,
    save: Path | None,
    as_json: bool,
    judging: Judging,
    columns: dict[str, str],
    encoding: str,
    input_format: str | None,
) -> None:
    """Measure a judge against people's labels.

    Each file is a dataset whose rows have `labels`: for each metric, a number from 0 to 1.
    """
    from airjudge.datasets.loading import open_dataset
    from airjudge.reports.agreement import agreement_json, agreement_text
    from airjudge.runs.labelled import agreement

    metrics = judging.metrics()
    require_separate([save] if save else [], [*map(Path, files), *judging.files])
    datasets = [
        open_dataset(path, columns=columns, encoding=encoding, format=input_format, require=())
        for path in files
    ]
    with judging.run() as options:
        measured = agreement(*datasets, metrics=metrics, by=by, fit=bool(save), **options)
    write_text(STDOUT, [(agreement_json if as_json else agreement_text)(measured)])
    if save and measured.calibration:
        measured.calibration.save(save)
        announce(save)
