import click

from evaluation.site.cli.startup import set_up_background_process


@click.command()
@click.option(
    "--processes",
    type=click.IntRange(1),
    default=2,
    show_default=True,
    metavar="N",
    help="How many jobs to do at once.",
)
def worker(processes: int) -> None:
    """Do imports, runs and exports, for a site on PostgreSQL and Redis. Run as many as you like."""
    set_up_background_process()
    from evaluation.site.serving.workers import run_worker_processes

    click.echo("Waiting for jobs.")
    raise SystemExit(run_worker_processes(processes))
