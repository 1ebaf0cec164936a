"""`pingjiao serve`: the real site."""

import ipaddress
import os

import click
from django.conf import settings

from evaluation.site.cli.startup import refuse_unfit_production, set_up_site, using_data_folder
from evaluation.site.home import home_folder, is_embedded, lock_folder, remember
from evaluation.site.serving.listening import LOOPBACK, address_of, listen
from surveys.base.errors import Refused

port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, metavar="N"
)


@click.command()
@port_option
@click.option("--host", default=LOOPBACK, show_default=True, help="The address to listen on.")
@click.option(
    "--processes",
    type=click.IntRange(1),
    default=2,
    show_default=True,
    metavar="N",
    help="Web processes, on PostgreSQL. One for each core is best.",
)
def serve(port: int, host: str, processes: int) -> None:
    """Run the site.

    By default everything runs in this process, with its data in $PINGJIAO_HOME or your user's
    data folder. With DATABASE_URL and REDIS_URL this is the web server alone: also run
    `pingjiao worker` and `pingjiao beat`.
    """
    refuse_unfit_production()
    listener = listen(host, port)
    if not os.environ.get("PINGJIAO_URL"):
        if ipaddress.ip_address(listener.getsockname()[0]).is_unspecified:
            raise Refused(
                "Set PINGJIAO_URL to the address that people will type, "
                "such as https://pingjiao.example.edu."
            )
        os.environ["PINGJIAO_URL"] = address_of(listener)
    if is_embedded():
        with using_data_folder():
            lock_folder(home_folder())
    set_up_site()
    click.echo(f"Pingjiao is at {settings.SITE_URL}/")
    _offer_first_administrator()
    if is_embedded():
        from evaluation.site.serving.embedded import serve_embedded

        with using_data_folder():
            remember("address", settings.SITE_URL)  # for the links that other commands make
        click.echo(f"Its data is in {home_folder()}. Press Ctrl+C to stop.")
        serve_embedded(listener)
    else:
        from evaluation.site.serving.production import Server

        Server(listener, processes).run()


def _offer_first_administrator() -> None:
    from surveys.roster.sign_in.first_admin import first_admin_link

    if path := first_admin_link():
        click.echo(f"Create the first administrator, once, at {settings.SITE_URL}{path}")
