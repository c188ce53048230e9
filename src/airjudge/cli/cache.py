"""`airjudge cache`."""

import click


@click.group(name="cache")
def command() -> None:
    """Show or clear the saved judgements."""


@command.command()
def info() -> None:
    """Show where the cache is and how much it holds."""
    from contextlib import closing

    from airjudge.runs.cache import Cache, default_path

    path, count, size = default_path(), 0, 0
    if path.exists():
        with closing(Cache(path)) as cache:
            count = len(cache)
        size = path.stat().st_size
    click.echo(f"Path        {path}\nJudgements  {count:,}\nSize        {size / 1e6:.1f} MB")


@command.command()
def clear() -> None:
    """Delete the cache. Checkpoint files and judges stay."""
    from airjudge.runs import cache

    cache.clear()
    click.echo("The cache is empty.", err=True)
