"""The services of docker-compose.yml, as local processes that run the file's own commands."""

import re
import subprocess
import sys
from pathlib import Path

import yaml

from tests.processes.console import CHECKOUT
from tests.processes.programs import PATIENCE, Program
from tests.processes.services import PostgreSQL, Redis, find_program
from tests.processes.sites import SECRET, ProductionSite

SOURCE = (CHECKOUT / "docker-compose.yml").read_text()
DOT_ENV = {
    "PINGJIAO_URL": "https://pingjiao.example.edu",
    "PINGJIAO_SECRET_KEY": SECRET,
    "DATABASE_PASSWORD": "it's/a@password",
    "DATABASE_SUPERUSER_PASSWORD": "another",
    "REDIS_PASSWORD": "a-third",
}


def read_compose_file():
    """With `${NAME:?message}` and `${NAME:-default}` filled in from `DOT_ENV`."""

    def value(match):
        name, kind, default = match.groups()
        return DOT_ENV[name] if kind == "?" else DOT_ENV.get(name, default)

    return yaml.safe_load(re.sub(r"\$\{(\w+):([?-])([^}]*)\}", value, SOURCE))


class ComposedSite(ProductionSite):
    """Only hosts and ports differ from the file: each becomes a free port on loopback."""

    def _start(self):
        file = read_compose_file()
        self.services = file["services"]
        self.redis = Redis(self.folder, self.services["redis"]["command"][1:])
        self.postgres = PostgreSQL(self.folder, self.services["postgres"]["command"][1:])
        # As the image does, ask for passwords. The tests themselves are the superuser.
        (self.postgres.data / "pg_hba.conf").write_text(
            "host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n"
        )
        self._add(self.redis, self.redis.kill).start()
        self._add(self.postgres, self.postgres.stop).start()
        (role,) = self.services["postgres"]["configs"]
        psql = ["psql", "-X", "-v", "ON_ERROR_STOP=1", self.postgres.url("postgres", "postgres")]
        assert self._run("postgres", psql, file["configs"][role["source"]]["content"]) == 0
        assert self._run("migrate", self.services["migrate"]["command"]) == 0
        self.web, self.worker, self.beat = map(self._add_service, ["web", "worker", "beat"])
        self.env = self._environment("web")
        self._open_console()
        self.mend()

    def _add_service(self, name):
        program = Program(
            self._command(self.services[name]["command"]),
            self.folder / f"{name}.log",
            lambda: program.log and self.is_healthy(name),
            env=self._environment(name),
            cwd=self.folder,
        )
        return self._add(program, program.kill).start(wait=False)

    def is_healthy(self, service):
        kind, *command = self.services[service]["healthcheck"]["test"]
        assert kind == "CMD"
        return self._run(service, command) == 0

    def _run(self, service, command, script=""):
        return subprocess.run(
            self._command(command),
            env=self._environment(service),
            cwd=self.folder,
            input=script,
            text=True,
            timeout=PATIENCE,
        ).returncode

    def _command(self, command):
        name, *arguments = command
        installed = Path(sys.executable).with_name(name)
        return [
            installed if installed.exists() else find_program(name),
            *map(self._local, arguments),
        ]

    def _environment(self, service):
        given = self.services[service]["environment"]
        return self.env | {name: self._local(value) for name, value in given.items() if value}

    def _local(self, text):
        ports = {"8000": self.port, "5432": self.postgres.port, "6379": self.redis.port}
        text = re.sub(r"(?<=@)(postgres|redis)(?=:)|^0\.0\.0\.0$", "127.0.0.1", text)
        return re.sub(r"(?:^|(?<=:))(8000|5432|6379)\b", lambda port: str(ports[port[0]]), text)
