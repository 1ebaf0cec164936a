from typing import IO

import click

from evaluation.site.cli.startup import set_up_site


@click.command()
@click.argument("file", type=click.File("rb"))
def restore(file: IO[bytes]) -> None:
    """Load a backup ("-" for standard input) into an empty site, on either database."""
    set_up_site(migrate=True)
    from evaluation.site.backup.restoring import restore_backup

    click.echo(f"Restored {restore_backup(file):,} rows.")
