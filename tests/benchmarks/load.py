"""Concurrent HTTP clients, light enough to share two cores with the server. Loopback only."""

import asyncio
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
    slowest_ms: float


def request(path, session, form=None):
    body = urlencode(form | {"csrfmiddlewaretoken": CSRF_TOKEN}) if form else ""
    return (
        f"{'POST' if form else 'GET'} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n"
        f"Cookie: sessionid={session}; csrftoken={CSRF_TOKEN}\r\n"
        f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(body)}\r\n\r\n"
        f"{body}"
    ).encode()


def send_all(port, requests, clients=8):
    """Send each request once, over a connection of its own."""
    waiting, replies = iter(requests), []

    async def client():
        for message in waiting:
            started = time.perf_counter()
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write(message)
            reply = await reader.read()
            writer.close()
            replies.append((int(reply[9:12] or 0), len(reply), time.perf_counter() - started))

    async def crowd():
        await asyncio.wait_for(asyncio.gather(*(client() for _ in range(clients))), LONGEST_SECONDS)

    started = time.perf_counter()
    asyncio.run(crowd())
    seconds = time.perf_counter() - started
    statuses, sizes, waits = zip(*replies, strict=True)
    return Load(len(replies) / seconds, Counter(statuses), max(sizes) / 1000, max(waits) * 1000)
