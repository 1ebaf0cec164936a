"""Concurrent HTTP clients, light enough to share two cores with the server. Loopback only."""

import selectors
import socket
import time
from collections import Counter
from dataclasses import dataclass
from urllib.parse import urlencode

from tests.processes.visitors import CSRF_TOKEN

LONGEST_SECONDS = 900


@dataclass
class Load:
    per_second: float
    statuses: Counter
    largest_kb: float


def request(path, session, form=None):
    body = urlencode(form | {"csrfmiddlewaretoken": CSRF_TOKEN}) if form else ""
    return (
        f"{'POST' if form else 'GET'} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n"
        f"Cookie: sessionid={session}; csrftoken={CSRF_TOKEN}\r\n"
        f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(body)}\r\n\r\n"
        f"{body}"
    ).encode()


def send_all(port, requests, clients=8):
    """Send each request once, over a connection of its own, `clients` at a time."""
    waiting, replies = iter(requests), []
    selector, started = selectors.DefaultSelector(), time.perf_counter()

    def send_next():
        if message := next(waiting, None):
            connection = socket.socket()
            connection.connect(("127.0.0.1", port))
            connection.sendall(message)
            selector.register(connection, selectors.EVENT_READ, bytearray())

    for _ in range(clients):
        send_next()
    while selector.get_map():
        assert time.perf_counter() - started < LONGEST_SECONDS
        for key, _ in selector.select(1):
            if part := key.fileobj.recv(65536):
                key.data.extend(part)
                continue
            selector.unregister(key.fileobj).fileobj.close()
            replies.append((int(key.data[9:12] or 0), len(key.data)))
            send_next()
    seconds = time.perf_counter() - started
    statuses, sizes = zip(*replies, strict=True)
    return Load(len(replies) / seconds, Counter(statuses), max(sizes) / 1000)
