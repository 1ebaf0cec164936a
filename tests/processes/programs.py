"""Starting, stopping and waiting for real processes on loopback."""

import os
import signal
import socket
import subprocess
import time
from contextlib import suppress

PATIENCE = 240  # seconds; only a failing test waits this long


def wait_until(condition, what, seconds=PATIENCE):
    """Poll until `condition()` is true, and return its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Waited {seconds} s for {what}"
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Program:
    """A process and its children, with their output in one log. It can be started again."""

    stop_signal = signal.SIGTERM

    def __init__(self, command, log_file, is_ready, **options):
        self.command = [str(part) for part in command]
        self.log_file, self.is_ready, self.options = log_file, is_ready, options
        self.process = None

    @property
    def log(self):
        return self.log_file.read_text(errors="replace") if self.log_file.exists() else ""

    @property
    def is_running(self):
        return self.process is not None and self.process.poll() is None

    def start(self, wait=True):
        if not self.is_running:
            with self.log_file.open("ab") as log:
                self.process = subprocess.Popen(
                    self.command,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                    **self.options,
                )
        if wait:
            self.wait_for(self.is_ready, f"{self.command} to start")
        return self

    def wait_for(self, condition, what):
        """Fails at once, with the log, if the program ends first."""

        def while_running():
            assert self.is_running, f"{self.command} ended:\n{self.log[-4000:]}"
            return condition()

        wait_until(while_running, what)

    def send(self, number):
        """Signal the process and all its children."""
        if self.process is not None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, number)

    def freeze(self):
        self.send(signal.SIGSTOP)

    def thaw(self):
        self.send(signal.SIGCONT)

    def kill(self):
        """kill -9."""
        if self.process is not None:
            self.send(signal.SIGKILL)
            self.process.wait()
            self.process = None

    def stop(self):
        """Ask it to end, as a service manager would. Returns its exit code."""
        if not self.is_running:
            return None
        self.thaw()
        self.process.send_signal(self.stop_signal)
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.kill()
