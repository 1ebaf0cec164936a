import click

from evaluation.site.cli.startup import set_up_site


@click.command()
def migrate() -> None:
    """Create or upgrade the database's tables. The embedded default does this by itself."""
    set_up_site(migrate=True)
    click.echo("The database is up to date.")
