"""Throw-away PostgreSQL, Redis and SMTP servers."""

import email
import email.policy
import os
import shutil
import signal
import subprocess
from contextlib import closing
from pathlib import Path

import psycopg2
import pytest
from aiosmtpd.controller import Controller

from tests.processes.programs import PATIENCE, Program, free_port, is_listening


def find_program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    found = debian[-1] if debian else shutil.which(name)
    if not found:
        pytest.skip(f"{name} is not installed")
    return found


class PostgreSQL(Program):
    """A cluster of its own in `folder`, whose superuser is `postgres`."""

    stop_signal = signal.SIGQUIT  # no checkpoint: the next start recovers as after a crash
    DISCREET = (
        "--log_min_error_statement=panic",
        "--log_error_verbosity=terse",
        "--wal_recycle=off",
    )

    def __init__(self, folder, arguments=DISCREET):
        self.port, self.data = free_port(), folder / "postgresql"
        self.data.mkdir()
        options = {"cwd": "/"}
        if os.geteuid() == 0:  # which PostgreSQL refuses to be
            options["user"] = "nobody"
            folder.chmod(0o711)
            shutil.chown(self.data, "nobody")
        subprocess.run(
            [
                *(find_program("initdb"), "-D", self.data, "--no-sync", "--auth=trust"),
                *("--username=postgres", "--encoding=UTF8", "--locale=C"),
            ],
            check=True,
            capture_output=True,
            **options,
        )
        command = [find_program("postgres"), "-D", self.data, "-p", self.port, *arguments]
        command += ["-c", "listen_addresses=127.0.0.1", "-c", "unix_socket_directories="]
        super().__init__(command, folder / "postgresql.log", self._answers, **options)

    def url(self, database="pingjiao", role="pingjiao"):
        return f"postgres://{role}@127.0.0.1:{self.port}/{database}"

    def connect(self, database="pingjiao", role="postgres"):
        return closing(psycopg2.connect(self.url(database, role)))

    def sql(self, statement, database="postgres"):
        """Run one statement as the superuser."""
        with self.connect(database) as connection:
            connection.autocommit = True
            cursor = connection.cursor()
            cursor.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def create_database(self, name="pingjiao"):
        """An empty database, owned by an ordinary role. Returns its URL."""
        if not self.sql("SELECT 1 FROM pg_roles WHERE rolname = 'pingjiao'"):
            self.sql("CREATE ROLE pingjiao LOGIN")
        self.sql(f"CREATE DATABASE {name} OWNER pingjiao")
        return self.url(name)

    def _answers(self):
        try:
            return self.sql("SELECT 1")
        except psycopg2.OperationalError:
            return False


class Redis(Program):
    def __init__(self, folder, arguments=("--save", "")):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        command = [find_program("redis-server"), *arguments, "--port", self.port]
        super().__init__(
            [*command, "--bind", "127.0.0.1"],
            folder / "redis.log",
            lambda: is_listening(self.port),
            cwd=folder,
        )


class MailServer:
    """Keeps what it is sent in `messages`, as `email.message.EmailMessage`s."""

    def __init__(self):
        self.port, self.messages, self._controller = free_port(), [], None

    async def handle_DATA(self, server, session, envelope):
        content = envelope.content
        self.messages.append(email.message_from_bytes(content, policy=email.policy.default))
        return "250 OK"

    def to(self, address):
        return [message for message in self.messages if message["To"] == address]

    def start(self):
        if self._controller is None:
            self._controller = Controller(
                self, "127.0.0.1", self.port, server_hostname="localhost", ready_timeout=PATIENCE
            )
            self._controller.start()
        return self

    def stop(self):
        if self._controller is not None:
            self._controller.stop()
            self._controller = None
