"""The `pingjiao` command. Each subcommand is the click command of the module with its name."""

import os
from importlib import import_module
from typing import Any

import click

from evaluation.site import __version__
from surveys.base.errors import Refused

# Written out here, so that `pingjiao --help` imports none of them.
COMMANDS = {
    "demo": "Try a made-up university.",
    "serve": "Run the site.",
    "analyze": "Score a file of ratings, with no database.",
    "import-roster": "Load the registrar's roster.",
    "import-ratings": "Load existing ratings as a closed campaign.",
    "sign-in-link": "Print a one-time sign-in link for a person.",
    "check": "Verify the ballot boxes and the services.",
    "backup": "Write the whole site to one file.",
    "restore": "Load a backup into an empty site.",
    "migrate": "Create or upgrade the database's tables.",
    "worker": "Do jobs, for a site on PostgreSQL and Redis.",
    "beat": "Keep time and send mail, for a site on PostgreSQL and Redis.",
}

BLAS_THREADS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        # The matrices are small, so threads only fight. This must precede NumPy's import.
        os.environ.update(dict.fromkeys(BLAS_THREADS, "1"))
        name = cmd_name.replace("-", "_")
        command: click.Command = getattr(import_module(f"{__name__}.{name}"), name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refused as refusal:
            raise click.ClickException(str(refusal)) from refusal


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Pingjiao: anonymous teaching evaluation, with scores that can be explained."""
