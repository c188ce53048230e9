"""`airjudge report`"""

from pathlib import Path

import click

from airjudge.cli.outputs import Outputs, output_options


@click.command("report")
@click.argument("result", type=click.Path(path_type=Path))
@output_options
def command(result: Path, outputs: Outputs) -> None:
    """Write reports from a saved RESULT, without judging again.

    RESULT is the JSON file of `airjudge eval -o result.json`.
    """
    from airjudge.reports.json import load_result

    outputs.check([result])
    outputs.write(load_result(result))
