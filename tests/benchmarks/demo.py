"""Every route at the demo's size, on PostgreSQL."""

from evaluation.site.demo.build import build_demo
from tests.benchmarks.measuring import production_site, wait_until_idle
from tests.benchmarks.routes import time_routes
from tests.benchmarks.universities import refresh_statistics


def main():
    with production_site() as site:
        site.worker.stop()  # the demo does its own runs
        site.call(build_demo)
        site.worker.start()
        wait_until_idle(site)
        site.call(refresh_statistics)
        site.worker.stop()
        time_routes(site)
