"""Doing one thing in several threads at once."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from surveys.base.errors import Refused


def successes(action, count):
    """Run `action(n)` in `count` threads at once, and count those that were not turned away."""
    start = Barrier(count)

    def run(n):
        start.wait(10)
        try:
            return bool(action(n))
        except Refused:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as pool:
        return sum(pool.map(run, range(count)))
