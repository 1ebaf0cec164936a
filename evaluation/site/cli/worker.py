import click

from evaluation.site.cli.startup import set_up_background_process

ping_option = click.option(
    "--ping", is_flag=True, help="Start nothing; exit with 0 if one answers on this machine."
)


@click.command()
@ping_option
@click.option(
    "--processes",
    type=click.IntRange(1),
    default=2,
    show_default=True,
    metavar="N",
    help="How many jobs to do at once.",
)
def worker(processes: int, ping: bool) -> None:
    """Do imports, runs and exports, for a site on PostgreSQL and Redis. Run as many as you like."""
    set_up_background_process()
    from evaluation.site.serving.workers import answers_here, run_worker_processes

    if ping:
        raise SystemExit(0 if answers_here("worker") else "No worker answers.")
    click.echo("Waiting for jobs.")
    raise SystemExit(run_worker_processes(processes))
