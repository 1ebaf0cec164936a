import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from surveys.base.errors import Refused
from surveys.base.models import AuditEvent
from surveys.roster.models import Person, Role, Term
from surveys.roster.people.editing import Details, add_person, correct_person, set_roles
from surveys.roster.sign_in.codes import make_code
from surveys.roster.sign_in.passwords import choose_password
from tests.cast import make_person


def actions():
    return list(AuditEvent.objects.order_by("pk").values_list("action", "subject"))


def listed(client, query):
    return [person.number for person in client.get(f"/people/?{query}").context["page"]]


def test_the_list_is_searched_filtered_and_sorted(cast, client_of):
    client = client_of(cast.office)
    Person.objects.filter(number="colleague").update(is_active=False)
    assert listed(client, "q=ｍａ101-01+student+3") == ["MA101-01-s3"]
    assert listed(client, "q=Outsider@") == ["outsider"]
    assert listed(client, "role=teacher&sort=-name") == ["teacher", "outsider", "colleague"]
    assert listed(client, f"department={cast.maths.pk}&state=active") == ["teacher"]
    assert listed(client, "state=deactivated") == ["colleague"]
    assert len(listed(client, "q=%00&role=x&department=x&state=x&sort=password&page=-1")) == 26


def test_the_list_takes_the_same_queries_however_long(cast, client_of):
    client, counts = client_of(cast.admin), []
    client.get("/people/")
    for code in ("MA102-01", "MA103-01"):
        cast.add_teaching(code, cast.teacher, students=20)
        with CaptureQueriesContext(connection) as queries:
            client.get("/people/")
        counts.append(len(queries))
    assert counts == [6, 6]


def test_only_the_office_and_administrators_see_people(cast, client_of):
    paths = ["", "new/", "codes/", "codes/cancel/"] + [
        f"{cast.student.pk}/{end}" for end in ("", "code/", "erase/", "deactivate/", "reactivate/")
    ]
    for person in (cast.student, cast.teacher, cast.head, cast.observer):
        client = client_of(person)
        assert {client.post(f"/people/{path}").status_code for path in paths} == {404}


def test_the_office_adds_a_head(cast, client_of):
    form = {"name": " New  Dean ", "number": "Ｔ９", "email": "Dean@Example.edu", "teacher": "on"}
    response = client_of(cast.office).post("/people/new/", {**form, "heads": [cast.arts.pk]})
    dean = Person.objects.get(number="T9", name="New Dean", email="dean@example.edu")
    assert response.url == f"/people/{dean.pk}/"
    assert dean.roles == [Role.TEACHER, Role.HEAD]
    assert actions() == [
        ("Added a person", ""),
        ("Gave the teacher role", ""),
        ("Made a department head", "Arts"),
    ]


@pytest.mark.parametrize(
    "details", [Details("TEACHER", "Twin"), Details("\u200b", "Blank"), Details("N1", "Bad", "x@")]
)
def test_a_taken_id_or_bad_details_store_nothing(cast, details):
    with pytest.raises(Refused):
        add_person(cast.office, details)
    with pytest.raises(Refused):
        correct_person(cast.office, cast.colleague, details)
    assert not Person.objects.filter(name=details.name).exists()
    assert actions() == []


def test_a_head_of_nothing_is_no_head(cast):
    assert set_roles(cast.office, cast.head, [Role.HEAD]).roles == []
    assert actions() == [("Removed a department head", "Mathematics")]


def test_the_office_cannot_raise_anyone_or_take_over_an_administrator(cast):
    for attempt in (
        lambda: set_roles(cast.office, cast.office, [Role.OFFICE, Role.ADMIN]),
        lambda: set_roles(cast.office, cast.teacher, [Role.OFFICE]),
        lambda: set_roles(cast.office, cast.admin, []),
        lambda: add_person(cast.office, Details("N1", "New"), [Role.ADMIN]),
        lambda: correct_person(cast.office, cast.admin, Details("admin", "A", "me@example.edu")),
        lambda: correct_person(cast.office, cast.admin, Details("mine", "A", cast.admin.email)),
        lambda: set_roles(cast.head, cast.head, [], [cast.arts]),
    ):
        with pytest.raises(Refused, match="Only"):
            attempt()
    assert actions() == []


def test_the_form_ignores_what_the_office_may_not_change(cast, client_of):
    form = {"name": "Renamed", "number": "x", "email": "me@example.edu", "office": "on"}
    client_of(cast.office).post(f"/people/{cast.admin.pk}/", form)
    admin = Person.objects.get(number="admin", email="admin@example.edu")
    assert (admin.name, admin.roles) == ("Renamed", [Role.ADMIN])


def test_promotion_or_a_new_address_cancels_codes_that_others_have_seen(cast):
    for person in (cast.teacher, cast.colleague):
        make_code(cast.office, person)
    set_roles(cast.admin, cast.teacher, [Role.ADMIN])
    correct_person(cast.office, cast.colleague, Details("colleague", "C", "new@example.edu"))
    assert not Person.objects.exclude(sign_in_tokens=None).exists()


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ({}, ""),
        ({"address_checked": "on"}, "teacher@example.edu"),
        ({"email": "new@example.edu"}, "new@example.edu"),
    ],
)
def test_promotion_leaves_the_office_no_way_into_the_account(cast, client_of, typed, address):
    teacher = cast.teacher
    choose_password(teacher, "river under ice")
    signed_in_earlier = client_of(teacher)
    teacher.api_tokens.create(name="Made earlier")
    form = {"name": teacher.name, "number": "teacher", "email": teacher.email, "admin": "on"}
    client_of(cast.admin).post(f"/people/{teacher.pk}/", form | typed)
    with pytest.raises(Refused, match="just changed"):
        choose_password(teacher, "from a request under way")
    teacher.refresh_from_db()
    assert (teacher.is_admin, teacher.email) == (True, address)
    assert not (teacher.has_usable_password() or teacher.api_tokens.exists())
    assert signed_in_earlier.get("/people/").status_code == 302


def test_someone_whom_the_office_could_not_reach_keeps_their_way_in(cast):
    choose_password(cast.office, "river under ice")
    promoted = set_roles(cast.admin, cast.office, [Role.OFFICE, Role.ADMIN])
    added = add_person(cast.admin, Details("N1", "New", "new@example.edu"), [Role.OFFICE])
    assert promoted.check_password("river under ice")
    assert (promoted.email, added.email) == ("office@example.edu", "new@example.edu")


def test_the_last_active_administrator_stays(cast):
    make_person("former", is_admin=True, is_active=False)
    with pytest.raises(Refused, match="last administrator"):
        set_roles(cast.admin, cast.admin, [Role.OFFICE])
    set_roles(cast.admin, cast.office, [Role.OFFICE, Role.ADMIN])
    assert set_roles(cast.admin, cast.admin, []).roles == []


def test_a_students_page_is_the_same_before_and_after_they_rate(cast, client_of):
    def page():
        text = client.get(f"/people/{cast.student.pk}/").text
        return [line for line in text.splitlines() if "csrfmiddlewaretoken" not in line]

    client = client_of(cast.office)
    cast.open()
    before = page()
    cast.vote(cast.teaching, [[4, 4, 4, 4, 4]] * 6)
    assert page() == before
    assert "Course MA101" in "".join(before)


def test_a_teachers_page_lists_their_newest_term_first(cast, client_of):
    cast.term = Term.objects.create(name="2027 spring")
    newer = cast.add_teaching("MA201-01", cast.teacher)
    page = client_of(cast.office).get(f"/people/{cast.teacher.pk}/")
    assert list(page.context["teachings"]) == [newer, cast.teaching]
