"""The outbox against a real SMTP server on loopback."""

import email
import email.policy
import socket
from datetime import timedelta

import pytest
import time_machine
from aiosmtpd.controller import Controller
from django.utils import timezone

from surveys.base.models import Mail
from surveys.base.outbox import MAX_ATTEMPTS, queue_mail, retry_failed_mail, send_due_mail_soon
from tests.cast import work_off


class Server:
    def __init__(self):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.controller = None
        self.received = []
        self.per_connection = self.quota = 1000

    def start(self):
        self.controller = Controller(self, "127.0.0.1", self.port, server_hostname="localhost")
        self.controller.start()

    def stop(self):
        if self.controller:
            self.controller.stop()
            self.controller = None

    async def handle_MAIL(self, server, session, envelope, address, options):
        session.count = getattr(session, "count", 0) + 1
        if session.count > self.per_connection or len(self.received) >= self.quota:
            return "421 Too many messages"
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody"):
            return "550 No such user"
        if address.startswith("hang-up"):
            server.transport.close()
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.received.append((envelope.rcpt_tos, message))
        return "250 OK"

    @property
    def recipients(self):
        return [to.partition("@")[0] for everyone, _ in self.received for to in everyone]


@pytest.fixture
def server(db, settings):
    server = Server()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
    settings.EMAIL_USE_TLS = settings.EMAIL_USE_SSL = False
    server.start()
    yield server
    server.stop()


def letter(name, **fields):
    return Mail(**{"to": f"{name}@example.edu", "subject": "Hello", "body": "Text"} | fields)


def sweep(after=timedelta()):
    with time_machine.travel(timezone.now() + after):
        send_due_mail_soon()
        work_off()


def test_mail_arrives_once_per_key_urgent_first_and_its_body_is_forgotten(server):
    subject = "提醒：" + "期末教学评价" * 12
    queue_mail([letter("a", key="k", subject=subject, body="请评价"), letter("b", urgent=True)])
    queue_mail([letter("a", key="k")])
    sweep()
    sweep(timedelta(hours=1))
    assert server.recipients == ["b", "a"]
    message = server.received[1][1]
    assert (message["Subject"].strip(), message.get_content().strip()) == (subject, "请评价")
    assert set(Mail.objects.values_list("state", "body")) == {("sent", "")}


def test_mail_waits_while_the_server_is_away_and_arrives_once_it_is_back(server):
    server.stop()
    queue_mail(letter(n) for n in range(5))
    sweep()
    assert set(Mail.objects.values_list("state", "attempts")) == {("waiting", 1)}
    server.start()
    sweep()
    assert server.recipients == []
    sweep(timedelta(minutes=2))
    assert server.recipients == list("01234")


def test_mail_fails_after_its_last_attempt_and_can_be_retried(server):
    server.stop()
    queue_mail([letter("a")])
    for n in range(MAX_ATTEMPTS):
        sweep(timedelta(days=n))
    assert Mail.objects.get().state == "failed"
    assert "refused" in Mail.objects.get().error
    server.start()
    assert retry_failed_mail() == 1
    work_off()
    assert server.recipients == ["a"]


@pytest.mark.parametrize("bad", ["nobody", "hang-up", "a\nBcc: b"])
def test_one_bad_address_holds_up_no_other_mail(server, bad):
    queue_mail([letter(bad), letter("good")])
    sweep()
    assert server.recipients == ["good"]
    assert Mail.objects.exclude(error="").get().attempts == 1


def test_a_limit_per_connection_is_met_by_connecting_again(server):
    server.per_connection = 4
    queue_mail(letter(n) for n in range(10))
    sweep()
    assert len(server.recipients) == 8
    sweep(timedelta(minutes=2))
    assert sorted(server.recipients) == list("0123456789")


def test_a_long_queue_outlasts_an_hourly_quota(server):
    count = MAX_ATTEMPTS + 8
    queue_mail(letter(n) for n in range(count))
    for n in range(count):
        server.quota = n + 1
        sweep(timedelta(hours=n))
    assert sorted(map(int, server.recipients)) == list(range(count))


def test_f10_a_line_break_in_a_subject_adds_no_header(server):
    queue_mail([letter("a", subject="Hi\r\nBcc: spy@example.edu")])
    sweep()
    [(recipients, message)] = server.received
    assert (recipients, message["Bcc"]) == (["a@example.edu"], None)
    assert message["Subject"] == "Hi Bcc: spy@example.edu"
