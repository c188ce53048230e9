"""The command group. Commands import what is heavy when they run, so that `--help` is quick."""

from importlib import import_module
from typing import Any

import click

from airjudge.errors import AirjudgeError
from airjudge.version import __version__

_COMMANDS = ("eval", "inspect", "report", "compare", "agreement", "models", "cache", "doctor")


class _BadInput(click.ClickException):
    exit_code = 2


class _Group(click.Group):
    """Finds each command in the module of its name, and turns our errors into exit statuses."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"airjudge.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except AirjudgeError as error:
            raise _BadInput(str(error)) from error
        except KeyboardInterrupt:
            ctx.exit(130)


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="airjudge")
def main() -> None:
    """Score RAG answers with a judge model that runs on this machine."""
