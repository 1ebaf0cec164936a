import io
import logging
import secrets

import pytest
from django.db import IntegrityError

from evaluation.site.logs import DiscreetFormatter


@pytest.fixture
def log():
    handler = logging.StreamHandler(io.StringIO())
    handler.setFormatter(DiscreetFormatter())
    logging.getLogger().addHandler(handler)
    yield handler.stream.getvalue
    logging.getLogger().removeHandler(handler)


def test_a5_an_error_that_quotes_a_ballot_is_logged_without_it(cast, client_of, log, monkeypatch):
    def fail(invitation, student, ballot):
        try:
            raise ValueError(ballot.comments)
        except ValueError as error:
            raise RuntimeError(ballot.comments) from error

    monkeypatch.setattr("surveys.campaigns.student.views.cast_ballot", fail)
    cast.open()
    client = client_of(cast.student)
    client.raise_request_exception = False
    form = {f"q{n}": "5" for n in range(5)} | {"c0": "zebra"}
    assert client.post(f"/rate/{cast.unused_invitations()[0].pk}/", form).status_code == 500
    assert log().index("ValueError: (text left") < log().index("RuntimeError: (text left")
    assert "in fail" in log()
    assert "zebra" not in log()


def test_a_job_s_error_keeps_its_text_but_not_the_database_s_row(log):
    row = secrets.token_hex(4)
    logging.getLogger("job").error("Failed", exc_info=IntegrityError(f"no good\nDETAIL: {row}"))
    assert log().endswith("django.db.utils.IntegrityError: no good\n")


def test_tokens_in_addresses_are_hidden(log):
    token = secrets.token_hex(20)
    logging.getLogger("web").error(
        "At /link/%s/?key=%s", token, token, exc_info=OSError(f"/{token}")
    )
    assert "At /link/[hidden]/?key=[hidden]\n" in log()
    assert token not in log()
