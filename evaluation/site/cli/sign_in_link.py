import click
from django.conf import settings

from evaluation.site.cli.startup import set_up_existing_site


@click.command("sign-in-link")
@click.argument("person", metavar="ID")
def sign_in_link(person: str) -> None:
    """Print a one-time sign-in link for the person with this ID or e-mail address.

    For an administrator who is locked out. It is recorded in the audit trail.
    """
    set_up_existing_site()
    from surveys.roster.sign_in.links import one_time_link

    click.echo(settings.SITE_URL + one_time_link(person))
