import os
import sys
import tempfile
from pathlib import Path

import click

from evaluation.site.cli.startup import set_up_existing_site
from surveys.base.errors import Refused


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
def backup(file: Path) -> None:
    """Write the whole site, as of one moment, to a new FILE ("-" for standard output).

    The site can go on running. The file holds personal data: keep it as safe as the database.
    """
    set_up_existing_site()
    from evaluation.site.backup.writing import write_backup

    if str(file) == "-":
        click.echo(f"Wrote {write_backup(sys.stdout.buffer):,} rows.", err=True)
        return
    if file.exists():
        raise Refused(f"{file} exists already. Give the backup a new name.")
    try:
        # Readable only by its owner, and under its own name only once it is whole.
        handle, name = tempfile.mkstemp(".partial", f"{file.name}.", file.parent)
        try:
            with os.fdopen(handle, "wb") as partial:
                rows = write_backup(partial)
                partial.flush()
                os.fsync(handle)
            Path(name).rename(file)
        finally:
            Path(name).unlink(missing_ok=True)
    except OSError as error:
        raise Refused(f"{file} cannot be written: {error.strerror}.") from error
    click.echo(f"Wrote {rows:,} rows to {file}.")
