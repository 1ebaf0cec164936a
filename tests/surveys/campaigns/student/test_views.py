import pytest
from django.test import Client
from lxml import html

from surveys.campaigns.ballot_box import unpack_comments
from surveys.campaigns.invitations import changing_roster
from surveys.campaigns.lifecycle import close_campaign

ANSWERS = {"q0": "5", "q1": "na", "q2": "1", "q3": "4", "q4": "4", "c0": "Clear\r\n<b>notes</b>"}


@pytest.fixture
def address(cast):
    cast.open()
    return f"/rate/{cast.student.invitations.get().pk}/"


@pytest.fixture
def browser_of_student(cast):
    client = Client(enforce_csrf_checks=True)
    client.force_login(cast.student)
    return client


def fields_of(response):
    return dict(html.fromstring(response.content).find_class("rating")[0].form_values())


def test_a_ballot_is_counted_once_and_leads_to_the_next_form(cast, client_of):
    second = cast.add_teaching("MA102-01", cast.colleague, students=0)
    second.section.enrolments.create(student=cast.student)
    cast.open()
    first, following = (f"/rate/{i.pk}/" for i in cast.student.invitations.order_by("pk"))
    client = client_of(cast.student)
    assert client.post(first, ANSWERS).url == following
    assert "already answered" in client.post(first, ANSWERS, follow=True).text
    assert bytes(cast.box().answers) == bytes([4, 255, 0, 3, 3])
    assert unpack_comments(cast.box().comments) == [(0, "Clear\n<b>notes</b>")]
    assert "1 of 2 done" in client.get("/rate/").text


def test_b7_a_student_rates_only_their_own_section(cast, address, client_of):
    client = client_of(cast.students_of(cast.colleague_teaching)[0])
    listing = client.get("/rate/").text
    assert cast.colleague.name in listing
    assert cast.teacher.name not in listing
    assert client.get(address).status_code == client.post(address, ANSWERS).status_code == 404
    assert cast.box().ballots == 0


def test_b4_a_missed_item_counts_nothing_and_keeps_the_rest(cast, address, client_of):
    given = {name: value for name, value in ANSWERS.items() if name != "q2"}
    response = client_of(cast.student).post(address, given)
    kept = fields_of(response)
    assert {name: kept[name] for name in given} == given | {"c0": "Clear\n<b>notes</b>"}
    assert html.fromstring(response.content).xpath("//*[@autofocus]/@name") == ["q2"]
    assert (response.status_code, cast.box().ballots) == (422, 0)


def test_a_ballot_sent_after_closing_gets_the_reason_and_no_form(cast, address, client_of):
    close_campaign(cast.campaign, cast.office)
    page = client_of(cast.student).post(address, ANSWERS, follow=True)
    assert "not open, so your answers were not counted" in page.text
    assert (page.redirect_chain, cast.box().ballots) == ([("/rate/", 302)], 0)
    assert address not in page.text  # which would tell the browser to forget its draft


def test_b3_answers_outlive_the_sign_in_but_not_a_change_of_user(cast, address, browser_of_student):
    client = browser_of_student
    filled = fields_of(client.get(address)) | ANSWERS
    del client.cookies["sessionid"]
    expired = client.post(address, filled)
    assert (fields_of(expired)["q2"], expired["Cache-Control"]) == ("1", "no-store")
    assert cast.box().ballots == 0

    client.cookies["csrftoken"] = "x" * 32  # as any sign-in or sign-out does
    assert client.post(address, filled).url.startswith("/sign-in/")
    client.force_login(cast.student)
    again = fields_of(client.post(address, fields_of(expired)))
    assert cast.box().ballots == 0
    assert client.post(address, again).status_code == 302
    assert bytes(cast.box().answers) == bytes([4, 255, 0, 3, 3])


def test_a_visitor_learns_nothing_by_posting_to_an_invitation(cast, address, browser_of_student):
    assert Client().post(address, ANSWERS | {"ticket": "guess"}).url.startswith("/sign-in/")
    filled = fields_of(browser_of_student.get(address)) | ANSWERS
    del browser_of_student.cookies["sessionid"]
    before = browser_of_student.post(address, filled)
    assert cast.teacher.name not in before.text
    assert "data-draft" not in before.text
    cast.vote(cast.teaching, [[4] * 5])
    assert browser_of_student.post(address, filled).status_code == before.status_code
    assert cast.box().ballots == 1


def test_a_student_who_can_no_longer_rate_is_not_told_that_they_have(cast, address, client_of):
    client = client_of(cast.student)
    filled = fields_of(client.get(address)) | ANSWERS
    client.post(f"{address}decline/")
    declined = client.post(address, filled)
    assert ("Undo that" in declined.text, fields_of(declined)["q2"]) == (True, "1")
    with changing_roster(cast.term.pk):
        cast.student.enrolments.all().delete()
    assert "not on your list" in client.post(address, filled, follow=True).text
    assert client.post(f"{address}restore/").status_code == 404
    assert cast.box().ballots == 0


def test_the_form_and_a_submission_keep_to_their_query_budgets(
    cast, address, client_of, django_assert_max_num_queries
):
    client = client_of(cast.student)
    client.get(address)
    with django_assert_max_num_queries(4):
        assert client.get(address).status_code == 200
    with django_assert_max_num_queries(8 + 2):  # BEGIN and COMMIT show up as savepoints here
        assert client.post(address, ANSWERS).status_code == 302


def test_did_not_teach_me_after_rating_does_not_claim_to_take_the_ballot_back(
    cast, address, client_of
):
    client = client_of(cast.student)
    client.post(address, ANSWERS | {"q0": "05.0"})  # as a browser may post a typed number
    page = client.post(f"{address}decline/", follow=True).text
    assert ("already answered" in page, "Noted" in page) == (True, False)
    assert (bytes(cast.box().answers)[0], cast.box().invited) == (4, 6)


def test_did_not_teach_me_can_be_undone(cast, address, client_of):
    client = client_of(cast.student)
    assert "Did not teach me" in client.post(f"{address}decline/", follow=True).text
    assert client.get(address).url == "/rate/"
    assert client.post(f"{address}restore/").url == address
    assert client.get(address).status_code == 200
