import pytest

from surveys.base.errors import Refused
from surveys.base.models import AuditEvent, Mail
from surveys.campaigns.lifecycle import close_campaign, mark_answers_seen
from surveys.campaigns.models import Invitation
from surveys.campaigns.rosters.corrections import drop_student
from surveys.roster.models import Person, SignInToken
from surveys.roster.people.editing import Details, correct_person
from surveys.roster.people.leaving import deactivate_person, erase_person, reactivate_person
from surveys.roster.sign_in.codes import make_code
from surveys.roster.sign_in.links import mail_link
from surveys.roster.sign_in.passwords import choose_password
from tests.cast import work_off


def test_deactivating_ends_sessions_and_codes_for_good(cast, client_of):
    student, office = client_of(cast.student), client_of(cast.office)
    make_code(cast.office, cast.student)
    office.post(f"/people/{cast.student.pk}/deactivate/")
    assert not Person.objects.get(pk=cast.student.pk).is_active
    office.post(f"/people/{cast.student.pk}/reactivate/")
    assert Person.objects.get(pk=cast.student.pk).is_active
    assert student.get("/account/").status_code == 302
    assert not SignInToken.objects.exists()


def test_erasing_blanks_the_person_and_changes_no_count(cast, client_of):
    cast.open()
    cast.vote(cast.teaching, [[4, 3, 2, 1, 0]] * 5)
    close_campaign(cast.campaign, cast.office)
    mark_answers_seen(cast.campaign)
    box, student = cast.box(), cast.student
    choose_password(student, "river under ice")
    signed_in = client_of(student)
    mail_link(student.number)
    office, page = client_of(cast.office), f"/people/{student.pk}/erase/"
    assert "cannot be undone" in office.get(page).text
    assert office.post(page).status_code == 200
    assert office.post(page, {"understood": "on"}).url == "/people/"

    erased = Person.objects.get(pk=student.pk)
    assert (erased.name, erased.email, str(erased)) == ("", "", "Erased person")
    assert not (erased.is_active or erased.has_usable_password())
    assert not (Mail.objects.exists() or SignInToken.objects.exists())
    assert signed_in.get("/account/").status_code == 302
    kept = str([*Person.objects.values(), *AuditEvent.objects.values()])
    assert student.number not in kept and student.name not in kept
    work_off()
    after = cast.box()
    assert (after.ballots, after.invited, bytes(after.answers)) == (5, 6, bytes(box.answers))
    assert Invitation.objects.get(student=student).state == "used"
    assert "has been erased" in office.get(f"/people/{student.pk}/").text


def test_nobody_is_erased_while_a_new_import_could_give_a_second_ballot(cast):
    cast.open()
    cast.vote(cast.teaching, [[4, 4, 4, 4, 4]])
    answered, silent, enrolled = cast.students_of(cast.teaching)[:3]
    for student in (answered, silent):
        drop_student(cast.teaching.section, student, cast.office)
    for is_closed in (False, True):
        if is_closed:
            close_campaign(cast.campaign, cast.office)
        for person in (answered, silent, enrolled, cast.teacher):
            with pytest.raises(Refused, match="or could reopen"):
                erase_person(cast.office, person)
    assert not Person.objects.filter(is_active=False).exists()


def test_an_erased_head_has_no_roles_and_cannot_be_brought_back(cast):
    erase_person(cast.office, cast.head)
    assert Person.objects.get(pk=cast.head.pk).roles == []
    assert not cast.maths.heads.exists()
    with pytest.raises(Refused, match="erased"):
        reactivate_person(cast.admin, cast.head)
    with pytest.raises(Refused, match="erased"):
        correct_person(cast.admin, cast.head, Details("head", "Back again"))


@pytest.mark.parametrize("remove", [deactivate_person, erase_person])
def test_only_another_administrator_removes_one(cast, remove):
    with pytest.raises(Refused, match="Only an administrator"):
        remove(cast.office, cast.admin)
    with pytest.raises(Refused, match="yourself"):
        remove(cast.admin, cast.admin)
    remove(cast.admin, cast.office)
    assert Person.objects.get(is_active=False) == cast.office
