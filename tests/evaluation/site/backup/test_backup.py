import gzip
import io
import json
import re

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.scoring.runs import start_run
from evaluation.site.backup import contents
from evaluation.site.backup.restoring import restore_backup
from evaluation.site.backup.writing import write_backup
from surveys.base.errors import Refused
from surveys.base.models import Mail, StoredFile
from surveys.campaigns.lifecycle import close_campaign
from surveys.roster.models import Department, Person
from surveys.roster.sign_in.links import mail_link
from tests.cast import Cast, make_person, work_off
from tests.evaluation.site.backup.files import read_tables


def backup():
    file = io.BytesIO()
    write_backup(file)
    return file.getvalue()


def everything():
    return {name: list(contents.rows_of(t).values()) for name, t in contents.tables().items()}


def constraints():
    with connection.cursor() as cursor:
        read = connection.introspection.get_constraints
        return {name: read(cursor, name) for name in contents.tables()}


def empty_the_site():
    call_command("flush", interactive=False, verbosity=0, inhibit_post_migrate=True)


def edited(file, change):
    return gzip.compress(b"\n".join(change(gzip.decompress(file).splitlines())) + b"\n")


def test_a_restored_site_has_the_same_rows_and_goes_on_numbering(transactional_db):
    cast = Cast()
    cast.open()
    cast.vote(cast.teaching, [[n % 5, 4, 3, 2, 1] for n in range(6)], ["第一行\n\t'%s\\ \u2028😀"])
    close_campaign(cast.campaign, cast.office)
    start_run(cast.campaign, cast.office)
    work_off()
    StoredFile.objects.create(name="all bytes", content=bytes(range(256)) * 9000)
    before, file = everything(), backup()
    assert len(before["scoring_teachingresult"]) == 3
    empty_the_site()
    guards = constraints()
    assert restore_backup(io.BytesIO(file)) == sum(map(len, before.values()))
    assert (everything(), constraints()) == (before, guards)
    assert make_person("newcomer").pk > max(row["id"] for row in before["roster_person"])


def test_a_backup_does_not_tell_who_answered_first_or_signed_in(cast, client_of):
    cast.open()
    for invitation in reversed(cast.unused_invitations()):
        type(invitation).objects.filter(pk=invitation.pk).update(state="used")
    client_of(cast.student)
    mail_link(cast.student.number)
    assert Mail.objects.filter(to=cast.student.email, urgent=True).exists()
    StoredFile.objects.create(owner=cast.office, name="Who has finished.xlsx", content=b"PK")
    tables = read_tables(backup())
    ids = [row["id"] for row in tables["campaigns_invitation"]]
    assert (len(ids), ids) == (18, sorted(ids))
    assert tables["base_mail"] == tables["roster_signintoken"] == tables["base_storedfile"] == []
    assert not {"django_session", "roster_ratecounter"} & set(tables)


def test_no_table_is_left_out_by_oversight():
    left_out = {m._meta.db_table for m in apps.get_models()} - set(contents.tables())
    assert {name for name in left_out if not name.startswith(("auth_", "django_"))} == {
        "reports_chart",
        "roster_ratecounter",
    }


def test_a_site_with_data_is_left_alone(cast):
    before = everything()
    with pytest.raises(Refused, match="already holds data"):
        restore_backup(io.BytesIO(backup()))
    assert everything() == before


@pytest.fixture
def small_backup(db):
    """Of a site with three people, who are then deleted."""
    for number in "abc":
        make_person(number)
    file = backup()
    Person.objects.all().delete()
    return file


def test_a_backup_that_is_cut_short_or_altered_restores_nothing(small_backup):
    @settings(max_examples=12)
    @given(st.integers(0, len(small_backup) - 1), st.integers(10, len(small_backup) - 2))
    def refuses(length, at):
        altered = small_backup[:at] + bytes([small_backup[at] ^ 0xFF]) + small_backup[at + 1 :]
        for file in (small_backup[:length], altered):
            with pytest.raises(Refused):
                restore_backup(io.BytesIO(file))
            assert not Person.objects.exists()

    refuses()


def from_a_later_release(lines):
    header = json.loads(lines[0]) | {"pingjiao": "9.0", "schema": ["site.0002_later"]}
    return [json.dumps(header).encode(), *lines[1:]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda lines: lines[:-1], "damaged or cut short"),
        (lambda lines: [line for line in lines if b"Person b" not in line], "damaged"),
        (lambda lines: [*lines, b"[]"], "damaged"),
        (lambda lines: [line.replace(b'"b"', b'"a"') for line in lines], "refused a row"),
        (lambda lines: [b"name,score"], "not a Pingjiao backup"),
        (from_a_later_release, "made by Pingjiao 9.0, which is later"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(small_backup, change, message):
    with pytest.raises(Refused, match=message):
        restore_backup(io.BytesIO(edited(small_backup, change)))
    assert not Person.objects.exists()


def test_a_row_that_points_at_nothing_restores_nothing(transactional_db):
    make_person("a", department=Department.objects.create(name="Physics"))
    file = edited(backup(), lambda lines: [re.sub(rb'\d+(,"Physics")', rb"0\1", x) for x in lines])
    empty_the_site()
    with pytest.raises(Refused, match="refused a row"):
        restore_backup(io.BytesIO(file))
    assert not Person.objects.exists()
