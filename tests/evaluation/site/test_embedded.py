import socket

import pytest

from tests.processes.programs import PATIENCE
from tests.processes.sites import EmbeddedSite

pytestmark = pytest.mark.sqlite


def test_an_upload_that_is_too_large_gets_the_sites_own_reply_without_being_read():
    def reply_to(path):
        head = (
            f"POST {path} HTTP/1.1\r\nHost: localhost\r\nAccept-Language: zh-CN\r\n"
            f"Content-Length: {111 * 2**20}\r\n\r\n"
        )
        with socket.create_connection(("127.0.0.1", site.port), PATIENCE) as connection:
            connection.sendall(head.encode())
            with connection.makefile(encoding="utf-8") as reply:
                return reply.read()  # ends only if the server hangs up

    with EmbeddedSite(mail=False) as site:
        page, api = reply_to("/roster/import/"), reply_to("/api/v1/rosters/")
    assert page.startswith("HTTP/1.1 413") and 'lang="zh-hans"' in page and "110 MB" in page
    assert api.startswith("HTTP/1.1 413") and '"code": "too_large"' in api
