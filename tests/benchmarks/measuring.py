"""Timing jobs and pages on a site of real processes, and printing the figures."""

import os
import re
import statistics
import time
from contextlib import suppress
from pathlib import Path

from tests.benchmarks.load import request, send_all
from tests.processes import seeds
from tests.processes.programs import wait_until
from tests.processes.sites import ProductionSite

LONGEST_JOB = 1800


def production_site():
    """PostgreSQL, Redis, two gunicorn processes, a worker and beat, with default settings."""
    return ProductionSite(mail=False, PINGJIAO_SWEEP_SECONDS=10)


def table(*headers):
    print("\n| " + " | ".join(headers) + " |\n" + "|---" * len(headers) + "|", flush=True)


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def verdict(is_met):
    return "met" if is_met else "**missed**"


def timed(function, *arguments, **keywords):
    started = time.perf_counter()
    function(*arguments, **keywords)
    return time.perf_counter() - started


def posted(site, path):
    assert site.visitor("office").post(path).ok, path


def median_ms(site, number, path, turns=50):
    """One client's wait, over HTTP, for this person's page."""
    message = request(path, site.cookies(number)[number]["sessionid"])
    loads = [send_all(site.port, [message]) for _ in range(turns)]
    assert all(load.statuses == {200: 1} for load in loads), path
    return 1000 / statistics.median(load.per_second for load in loads)


def wait_until_idle(site):
    """Gives the worker's peak MB meanwhile: a process that grew large is replaced afterwards."""
    peaks = []

    def is_idle():
        time.sleep(0.3)
        peaks.append(peak_mb(site.worker))
        return site.call(seeds.is_idle)

    wait_until(is_idle, "the jobs", LONGEST_JOB)
    return max(peaks)


def job_figures(site, start, *arguments):
    """Seconds from queueing a job to its end, and the peak MB of the worker's largest process."""
    wait_until_idle(site)
    forget_peak(site.worker)
    job_id = site.call(start, *arguments)
    mb = wait_until_idle(site)
    job = site.call(seeds.job_of, job_id)
    assert job.state == "done", job.error
    return (job.finished_at - job.created_at).total_seconds(), mb


def _processes(program):
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(ProcessLookupError):
            if os.getpgid(int(folder.name)) == program.process.pid:
                yield folder


def forget_peak(program):
    for folder in _processes(program):
        with suppress(OSError):
            (folder / "clear_refs").write_text("5")


def peak_mb(program):
    """Resident memory, from Linux's /proc; 0 elsewhere."""
    peaks = []
    for folder in _processes(program):
        with suppress(OSError):
            peaks += re.findall(r"VmHWM:\s+(\d+)", (folder / "status").read_text())
    return max(map(int, peaks), default=0) // 1024
