import re
from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth import get_user
from django.utils import timezone

from surveys.base.errors import Refused
from surveys.base.models import AuditEvent, StoredFile
from surveys.base.sheets import read_table
from surveys.roster.models import Department, Person, Section, SignInToken, Term
from surveys.roster.sign_in.codes import cancel_codes, make_code, make_codes, redeem_code
from surveys.roster.sign_in.passwords import choose_password, verify_password
from surveys.roster.sign_in.reach import without_way_in

FORM = {"who": "students", "days": 30, "only_without_password": "on"}


def numbers(batch):
    return {slip.number for slip in batch.slips}


def code_of(cast, person, **options):
    return make_code(cast.office, person, **options).slips[0].code


def test_a_student_gets_in_with_a_slip_and_again_with_a_password(cast, client, client_of):
    address = f"/people/codes/?section={cast.teaching.section_id}"
    codes = re.findall("<code>(.*?)</code>", client_of(cast.office).post(address, FORM).text)
    assert len(set(codes)) == 6
    typed = {"username": cast.student.number, "code": codes[0]}
    page = client.post("/sign-in/code/?next=/rate/", typed).url
    assert get_user(client) == cast.student
    new = {"password": "river under ice", "repeat": "river under ice"}
    assert client.post(page, new).url == "/rate/"
    assert verify_password(cast.student.number, "river under ice") == cast.student
    assert "has been used" in client.post("/sign-in/code/", typed).text


def test_a_code_is_forgiving_of_how_it_is_typed(cast, monkeypatch):
    monkeypatch.setattr("surveys.roster.sign_in.codes._new_code", lambda: "AB01CD01EF23")
    for typed in ("ab01cd01ef23", " ABOI CDol EF23 ", "ＡＢ０１－ＣＤ０１—ＥＦ２３"):
        code_of(cast, cast.student)
        assert redeem_code(cast.student.email, typed) == cast.student


def test_a_code_typed_as_the_password_works_too(cast, client):
    typed = {"username": cast.student.number, "password": code_of(cast, cast.student)}
    assert client.post("/sign-in/", typed).url == "/account/password/"
    assert get_user(client) == cast.student
    assert "is not right" in client.post("/sign-in/", typed).text


def test_a_code_works_only_for_its_owner_and_no_guess_locks_it(cast):
    code = code_of(cast, cast.student)
    for name, guess in [("teacher", code), *[(cast.student.number, "AAAA-AAAA-AAAA")] * 20]:
        with pytest.raises(Refused, match="not right"):
            redeem_code(name, guess)
    assert redeem_code(cast.student.number, code) == cast.student


def test_a_code_expires(cast):
    code = code_of(cast, cast.student, days=2)
    with time_machine.travel(timezone.now() + timedelta(days=3)), pytest.raises(Refused):
        redeem_code(cast.student.number, code)


def test_a_second_batch_leaves_the_first_good_but_a_personal_code_does_not(cast):
    first = make_codes(cast.office, cast.teaching.section).slips
    make_codes(cast.office, cast.maths)
    assert redeem_code(first[1].number, first[1].code).number == first[1].number
    code_of(cast, cast.student)
    with pytest.raises(Refused):
        redeem_code(first[0].number, first[0].code)


def test_choosing_a_password_cancels_spare_slips_and_needs_no_new_one(cast):
    make_codes(cast.office, cast.teaching.section)
    choose_password(cast.student, "river under ice")
    assert not cast.student.sign_in_tokens.exists()
    assert cast.student.number not in numbers(make_codes(cast.office, cast.teaching.section))


def test_batches_cover_merged_sections_sub_departments_and_staff(cast):
    science = Department.objects.create(name="Science")
    Department.objects.filter(pk=cast.maths.pk).update(parent=science)
    Section.objects.filter(code="MA101-02").update(merged_into=cast.teaching.section)
    assert len(make_codes(cast.office, cast.teaching.section).slips) == 12
    assert len(make_codes(cast.office, science).slips) == 12
    assert len(make_codes(cast.office, None).slips) == 18
    assert numbers(make_codes(cast.office, science, students=False)) == {"teacher", "colleague"}
    assert numbers(make_codes(cast.office, cast.teaching.section, students=False)) == {"teacher"}


def test_students_of_past_terms_get_no_slips_by_default(cast, client_of):
    cast.term = Term.objects.create(name="2027 spring")
    cast.add_teaching("MA201-01", cast.teacher, students=2)
    Term.objects.create(name="Not imported yet")
    office = client_of(cast.office)
    offered = office.get("/people/codes/").context["form"]["term"].value()
    assert office.post("/people/codes/", {**FORM, "term": offered}).context["count"] == 2
    assert office.post("/people/codes/", FORM).context["count"] == 20


def test_only_an_administrator_makes_or_cancels_codes_for_those_who_run_the_site(cast):
    assert not {"office", "admin"} & numbers(make_codes(cast.admin, None, students=False))
    for actor, person in [(cast.office, cast.admin), (cast.teacher, cast.student)]:
        with pytest.raises(Refused, match="Only"):
            make_code(actor, person)
    with pytest.raises(Refused, match="Only"):
        make_codes(cast.head, cast.maths)
    make_code(cast.admin, cast.office)
    cancel_codes(cast.office)
    assert SignInToken.objects.get().person == cast.office


def test_codes_are_audited_and_never_stored(cast, client_of):
    form = {**FORM, "department": cast.arts.pk, "excel": "1"}
    table = read_table(client_of(cast.office).post("/people/codes/", form).getvalue())
    number, code = table.column("Student or staff ID")[0], table.column("Code")[0]
    event = AuditEvent.objects.get()
    assert (event.actor, event.subject) == (cast.office, "Arts: 6")
    assert code.replace("-", "") not in str(list(SignInToken.objects.values())).upper()
    assert not StoredFile.objects.exists()
    assert redeem_code(number, code).number == number


def test_a_name_stays_text_on_a_slip(cast, client_of):
    Person.objects.filter(pk=cast.student.pk).update(name="<i>{0}</i>")
    page = client_of(cast.office).post(f"/people/{cast.student.pk}/code/").text
    assert "<b>&lt;i&gt;{0}&lt;/i&gt;</b>" in page


def test_who_has_no_way_in(cast, settings):
    students = Person.objects.filter(is_student=True)
    assert not without_way_in(students).exists()
    settings.EMAIL_HOST = ""
    make_codes(cast.office, cast.arts)
    choose_password(cast.student, "river under ice")
    assert without_way_in(students).count() == 11
    settings.CAS_URL = "https://cas.example.edu/"
    assert not without_way_in(students).exists()
