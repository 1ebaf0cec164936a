"""What logs and database files keep of a ballot."""

import sqlite3
from contextlib import closing, contextmanager, nullcontext

import pytest
from django.db import connection

from surveys.base.models import Job
from surveys.campaigns.ballot_box import END
from surveys.campaigns.scrubbing import SCRUB
from tests.processes import seeds
from tests.processes.programs import wait_until

IS_POSTGRESQL = connection.vendor == "postgresql"


def refuse_writes_to(box):
    if connection.vendor == "postgresql":  # whose error quotes the row and the statement
        seeds.sql(f"ALTER TABLE campaigns_ballotbox ADD CHECK (id <> {box}) NOT VALID")
    else:  # whose error quotes the text that it cannot decode
        seeds.sql(
            "UPDATE campaigns_ballotbox SET comments = comments || CAST(x'ff' AS TEXT)"
            f" WHERE id = {box}"
        )


def spoil_questionnaire_of(box):
    seeds.sql(
        "UPDATE indicators_questionnaire SET definition = '{}'"
        f" WHERE id = (SELECT questionnaire_id FROM campaigns_ballotbox WHERE id = {box})"
    )


@pytest.mark.parametrize("fault", [refuse_writes_to, spoil_questionnaire_of])
def test_a5_no_answer_reaches_a_log_or_a_mail_when_a_submission_fails(site, fault):
    _, voters = site.call(seeds.open_term, 1, 4)
    earlier, voter = voters[-2:]
    site.call(seeds.vote, [earlier])
    site.call(fault, voter.box)
    reply = site.visitor(voter.number).post(voter.path, voter.form)
    assert reply.status_code == 500
    assert f"Internal Server Error: {voter.path}\nTraceback" in site.web.log
    mail = "".join(message.get_content() for message in site.mail.messages)
    for trace in ("remark", voter.codes.hex(), repr(voter.codes)[2:-1], "q0", "Failing row"):
        assert trace not in site.logs + reply.text + mail
    state = site.call(
        seeds.sql, f"SELECT state FROM campaigns_invitation WHERE id = {voter.invitation}"
    )
    assert state == [("open",)]


def test_a_sign_in_link_reaches_no_log_when_its_page_fails(site):
    site.call(seeds.open_term)
    link = site.run("sign-in-link", "office").stdout.strip()
    site.call(seeds.sql, "ALTER TABLE roster_person RENAME COLUMN email TO broken")
    try:
        assert site.visitor().get(link).status_code == 500
    finally:
        site.call(seeds.sql, "ALTER TABLE roster_person RENAME COLUMN broken TO email")
    assert "Internal Server Error: /sign-in/link/[hidden]/" in site.web.log
    assert link.split("/")[-2] not in site.logs


def database_files(site):
    """All their bytes, with the write-ahead log."""
    if IS_POSTGRESQL:
        site.postgres.sql("CHECKPOINT")  # as the server does by itself every five minutes
    folder = site.postgres.data if IS_POSTGRESQL else site.home
    return [file.read_bytes() for file in folder.rglob("*") if file.is_file()]


@contextmanager
def log_left_alone(site):
    """SQLite's log is emptied by every sweep, and by the last connection to close."""
    site.web.kill()
    with closing(sqlite3.connect(site.home / "pingjiao.sqlite3")) as idle:
        idle.execute("SELECT count(*) FROM sqlite_schema").fetchall()
        yield
        site.web.start()


@contextmanager
def long_transaction(site):
    """On PostgreSQL even a writer in another database makes VACUUM keep old versions."""
    if IS_POSTGRESQL:
        with site.postgres.connect("postgres") as other:
            other.cursor().execute("SELECT pg_current_xact_id()")
            yield
    else:
        with closing(sqlite3.connect(site.home / "pingjiao.sqlite3")) as backup:
            backup.execute("BEGIN")
            backup.execute("SELECT count(*) FROM sqlite_schema").fetchall()
            yield


def scrub_was_put_off():
    return Job.objects.filter(kind=SCRUB, state="queued", attempt__gt=0, attempts_left=3).exists()


def test_a6_no_old_version_of_a_box_is_left_on_disk_after_closing(site):
    other_campaign, others_voters = site.call(seeds.open_term, 1, 3)
    campaign, voters = site.call(seeds.open_term, 1, 12)
    # The last to sort votes first, so each old version has two neighbours that the box now parts.
    last, *others = [voters[-1], *voters[:-1]]
    old_versions = [f"{voter.comment}{END}A{last.comment}".encode() for voter in others[:-1]]
    whole_box = f"{END}A".join(voter.comment for voter in voters).encode()

    def found(traces):
        files = database_files(site)
        return sum(any(trace in file for file in files) for trace in traces)

    with nullcontext() if IS_POSTGRESQL else log_left_alone(site):
        site.call(seeds.vote, [last, *others])
        # The control. The search can miss a version, as when the log splits it between pages.
        assert found(old_versions) > len(old_versions) / 2
    with long_transaction(site):
        site.call(seeds.close, campaign)
        wait_until(lambda: site.call(scrub_was_put_off), "the scrubbing to be put off")
        site.call(seeds.vote, others_voters)
    wait_until(lambda: site.call(seeds.is_idle), "the scrubbing")
    assert found(old_versions) == 0
    assert found([whole_box]) == 1
    assert site.call(seeds.box_contents, other_campaign) == seeds.contents_from(others_voters)
