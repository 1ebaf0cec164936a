import click

from evaluation.site.cli.startup import set_up_background_process
from evaluation.site.cli.worker import ping_option


@click.command()
@ping_option
def beat(ping: bool) -> None:
    """Keep time and send mail, for a site on PostgreSQL and Redis.

    Opens and closes campaigns and requeues lost jobs. It does no long work, so no run holds up
    a deadline or a sign-in link. One is enough, and a second does no harm.
    """
    set_up_background_process()
    from evaluation.site.serving.sweep import sweep_for_ever
    from evaluation.site.serving.workers import (
        answers_here,
        leave_at_once_when_told,
        start_worker_threads,
    )
    from surveys.base.jobs import MAIL_QUEUE

    if ping:
        raise SystemExit(0 if answers_here("beat") else "No beat answers.")
    leave_at_once_when_told()
    start_worker_threads("beat", MAIL_QUEUE, 1)
    click.echo("Keeping time.")
    sweep_for_ever()
