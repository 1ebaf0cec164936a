"""A whole site as real processes, in a temporary folder. Use one as a context manager.

with ProductionSite() as site:
    campaign = site.call(make_campaign)    # a module-level function, run on the site's database
    site.visitor("office").get("/campaigns/")
"""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import requests
from django.core.management import call_command

from tests.processes.console import CHECKOUT, Console
from tests.processes.programs import PATIENCE, Program, free_port, wait_until
from tests.processes.services import MailServer, PostgreSQL, Redis
from tests.processes.visitors import Visitor, sign_in

PINGJIAO = (sys.executable, "-m", "evaluation.site.cli")
SECRET = "only-for-tests-" + "0123456789" * 4


def clean_environment(**variables):
    """This process's environment, without anything that names a site."""
    ours = ("PINGJIAO_", "DATABASE_URL", "REDIS_URL", "DJANGO_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return kept | {"OPENBLAS_NUM_THREADS": "1"} | {k: str(v) for k, v in variables.items()}


def pingjiao(*arguments, env, check=True):
    """Run a command to its end."""
    done = subprocess.run(
        [*PINGJIAO, *map(str, arguments)],
        env=env,
        cwd=CHECKOUT,
        capture_output=True,
        text=True,
        timeout=10 * PATIENCE,
    )
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


def is_healthy(url):
    try:
        with Visitor(url) as visitor:
            return visitor.get("/healthz").ok
    except requests.ConnectionError:
        return False


class Site:
    """`variables` go into the environment. `mail=False` leaves the site with no mail server."""

    def __init__(self, mail=True, **variables):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.mail = MailServer()
        self.programs = []
        self.env = clean_environment(
            **{"PINGJIAO_URL": self.url, "PINGJIAO_SWEEP_SECONDS": 0.5} | variables
        )
        if mail:
            self.env.update(
                PINGJIAO_SMTP_HOST="127.0.0.1",
                PINGJIAO_SMTP_PORT=str(self.mail.port),
                PINGJIAO_SMTP_SECURITY="none",
            )

    def __enter__(self):
        with ExitStack() as self._stack:
            self.folder = Path(tempfile.mkdtemp(prefix="pingjiao-site-"))
            self._stack.callback(shutil.rmtree, self.folder, ignore_errors=True)
            self.env.setdefault("PINGJIAO_HOME", str(self.folder / "home"))
            self._stack.callback(self.mail.stop)
            self.mail.start()
            self._start()
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *error):
        self._stack.close()

    def _open_console(self):
        self._console = Console(self.env)
        self._stack.callback(self._console.close)

    def _add(self, program, ending):
        self.programs.append(program)
        self._stack.callback(ending)
        return program

    def add_command(self, name, arguments, is_ready):
        """A `pingjiao` command that stays running, and ends with the site. Not yet started."""
        log = self.folder / f"{name}.log"
        program = Program([*PINGJIAO, *arguments], log, is_ready, env=self.env, cwd=CHECKOUT)
        return self._add(program, program.kill)

    def add_web(self, arguments=("serve",)):
        arguments = [*arguments, "--port", self.port]
        return self.add_command("web", arguments, lambda: is_healthy(self.url))

    def mend(self):
        """Start again whatever a test has stopped or frozen."""
        self.mail.start()
        for program in self.programs:
            program.thaw()
            program.start()

    def call(self, function, *arguments, **keywords):
        """Run a module-level function on the site's database. Its result must pickle."""
        return self._console.call(function, *arguments, **keywords)

    def run(self, *arguments, check=True):
        """Run a `pingjiao` command on the site."""
        return pingjiao(*arguments, env=self.env, check=check)

    def cookies(self, *numbers):
        """{ID: {cookie's name: value}} of these people, signed in."""
        return self.call(sign_in, numbers)

    def visitor(self, number=None):
        """An HTTP session, signed in as the person with this ID."""
        return Visitor(self.url, self.cookies(number)[number] if number else None)

    def sign_in_browser(self, context, number):
        """Sign a Playwright browser context in."""
        cookies = self.cookies(number)[number].items()
        context.add_cookies([{"name": k, "value": v, "url": self.url} for k, v in cookies])

    @property
    def logs(self):
        return "\n".join(program.log for program in self.programs)


class EmbeddedSite(Site):
    """`pingjiao serve` as `web`, on SQLite."""

    def _start(self):
        self.home = Path(self.env["PINGJIAO_HOME"])
        self.web = self.add_web().start(wait=False)
        wait_until(lambda: (self.home / "pingjiao.sqlite3-wal").exists() or self.web.log, "a start")
        self._open_console()  # the secret is made by now
        self.web.start()


class ProductionSite(Site):
    """`postgres`, `redis`, `web` (gunicorn), `worker` and `beat`."""

    def _start(self):
        self.env.setdefault("PINGJIAO_SECRET_KEY", SECRET)
        self._start_services()
        self._open_console()
        self.call(call_command, "migrate", verbosity=0, skip_checks=True)
        self.web = self.add_web()
        self.worker = self.add_command("worker", ["worker"], lambda: "Waiting" in self.worker.log)
        self.beat = self.add_command("beat", ["beat"], lambda: "Keeping" in self.beat.log)
        for program in (self.web, self.worker, self.beat):
            program.start(wait=False)
        self.mend()

    def _start_services(self):
        self.redis, self.postgres = Redis(self.folder), PostgreSQL(self.folder)
        self._add(self.redis, self.redis.kill).start()
        self._add(self.postgres, self.postgres.stop).start()
        self.env.update(DATABASE_URL=self.postgres.create_database(), REDIS_URL=self.redis.url)
