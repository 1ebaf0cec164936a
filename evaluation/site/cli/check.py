import click

from evaluation.site.cli.startup import set_up_existing_site


@click.command()
def check() -> None:
    """Verify the ballot boxes against the invitations, and try each service.

    Changes nothing and sends no mail. Exits with 1 if anything is a FAULT.
    """
    set_up_existing_site()
    from evaluation.site.checks.findings import FAULT
    from evaluation.site.checks.site import check_site

    is_faulty = False
    for subject, finding in check_site():
        click.echo(f"{finding.level:<6}{subject:<10}{finding.text}")
        is_faulty |= finding.level == FAULT
    raise SystemExit(int(is_faulty))
