"""`airjudge models`."""

from pathlib import Path

import click

from airjudge.cli import check
from airjudge.errors import SetupError


@click.group(name="models")
def command() -> None:
    """Install, list, verify and carry judges."""


command.add_command(check.command)


@command.command(name="list")
def list_() -> None:
    """Show the catalogue and what is installed."""
    from airjudge.models.catalogue import default_judge
    from airjudge.models.listing import listing
    from airjudge.models.progress import in_units

    default = default_judge()
    rows = [("NAME", "STATUS", "SIZE", "QUANTIZATION", "LICENCE", "MEASURED", "NOTE")]
    for judge in listing():
        entry = judge.entry
        rows.append(
            (
                judge.name + (" (default)" if judge.name == default else ""),
                judge.status,
                in_units(judge.size) if judge.size else "",
                judge.quantization,
                entry.licence if entry else "",
                "yes" if entry and entry.measured else "no",
                entry.note if entry else "",
            )
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())
    click.echo("\nSIZE is on disk for an installed judge, and the download for the others.")


@command.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
def pull(names: tuple[str, ...]) -> None:
    """Download, verify and install judges.

    Without a name, the default judge. An interrupted pull resumes.
    """
    from airjudge.models import install
    from airjudge.models.catalogue import default_judge

    for name in names or [default_judge()]:
        model = install.pull(name)
        click.echo(f"{model.name} is ready: {model.path}", err=True)


@command.command()
@click.argument("name", required=False)
def path(name: str | None) -> None:
    """Print the path of a judge's GGUF file.

    Without a name, the default judge's.
    """
    from airjudge.models.catalogue import default_judge
    from airjudge.models.store import locate

    click.echo(locate(name or default_judge()).path)


@command.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
def verify(names: tuple[str, ...]) -> None:
    """Hash installed judges again, in full.

    Without a name, all of them.
    """
    from airjudge.models.store import folder_of, installed, open_folder

    problems = []
    chosen = names or tuple(installed())
    if not chosen:
        raise SetupError("No judge is installed. Run: airjudge models pull")
    for name in chosen:
        try:
            click.echo(f"{name}  ok  sha256 {open_folder(folder_of(name), afresh=True).sha256}")
        except SetupError as error:
            problems.append(str(error))
    if problems:
        raise SetupError("\n".join(problems))


@command.command(name="import")
@click.argument("source", type=click.Path(exists=True, path_type=Path))
@click.option("--name", help="The name for a model that is not in the catalogue.")
@click.option("--quantization", help="For safetensors not in the catalogue.  [default: Q8_0]")
@click.option(
    "--licence",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A licence text to keep with the weights.",
)
def import_(source: Path, name: str | None, quantization: str | None, licence: Path | None) -> None:
    """Install from a bundle, a GGUF file or a folder of safetensors.

    Uses no network. `airjudge models export` makes a bundle on a machine that has the judges.
    Files with the hashes of a catalogue entry are installed as that entry.
    """
    from airjudge.models.catalogue import catalogue
    from airjudge.models.importing import import_path

    for model in import_path(source, name, quantization, licence):
        click.echo(f"{model.name} is ready: {model.path}", err=True)
        if model.entry is None and model.name in catalogue():
            click.echo("It is not the edition in this catalogue, so it is uncalibrated.", err=True)


@command.command()
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
@click.option(
    "-o", "--output", required=True, type=click.Path(path_type=Path), help="The bundle to write."
)
def export(names: tuple[str, ...], output: Path) -> None:
    """Write installed judges to one bundle, for a machine with no network.

    Prints the bundle's SHA-256, in the form that `sha256sum --check` reads.
    """
    from airjudge.models.bundle import export_bundle
    from airjudge.models.digests import sha256_of

    export_bundle(names, output)
    if output.is_file():
        click.echo(f"{sha256_of(output)}  {output}")


@command.command()
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
def remove(names: tuple[str, ...]) -> None:
    """Delete judges, and unfinished downloads of them."""
    from airjudge.models import staging

    for name in names:
        staging.remove(name)
        click.echo(f"Removed {name}", err=True)
