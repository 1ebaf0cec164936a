import click
from django.conf import settings

from evaluation.site.cli.startup import refuse_missing_site, set_up_site


@click.command("sign-in-link")
@click.argument("person", metavar="ID")
def sign_in_link(person: str) -> None:
    """Print a one-time sign-in link for the person with this ID or e-mail address.

    For an administrator who is locked out. It is recorded in the audit trail.
    """
    refuse_missing_site()
    set_up_site()
    from surveys.roster.sign_in.links import one_time_link

    click.echo(settings.SITE_URL + one_time_link(person))
