"""The listening socket. It is opened first, so that a port in use is reported before any work."""

import socket

from surveys.base.errors import Refused

LOOPBACK = "127.0.0.1"


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        reason = str(error.strerror or error).partition(" (while")[0].rstrip(".")
        raise Refused(
            f"Cannot listen on {host}, port {port}: {reason}. Choose another with --port."
        ) from error


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
