import pytest
from django.db import OperationalError, connection

from evaluation.site.logs import DiscreetFormatter
from surveys.campaigns import casting
from surveys.roster.models import Person
from tests.evaluation.site.api.calling import Api

ANSWERS = {"A1": 5, "A2": None, "B1": 1, "B2": 4.0, "overall": 3}
REMARK = "Speaks too softly"


@pytest.fixture
def student(cast, client_of):
    cast.open()
    return client_of(cast.student)


def path_of(cast):
    return f"/api/v1/invitations/{cast.student.invitations.get().pk}/"


def submit(cast, client, answers=ANSWERS, comments=("", REMARK)):
    ballot = {"answers": answers, "comments": comments}
    return client.post(path_of(cast) + "ballot/", ballot, "application/json")


def test_a_student_lists_reads_and_rates_once(cast, student):
    [invitation] = student.get("/api/v1/invitations/?state=open").json()["results"]
    assert (invitation["teacher"]["name"], invitation["takes_ballots"]) == ("Person teacher", True)
    assert student.get(path_of(cast)).json()["layout"]["overall"]["code"] == "overall"
    assert [submit(cast, student).status_code for _ in range(2)] == [204, 409]
    box = cast.box()
    assert (box.ballots, bytes(box.answers)) == (1, bytes([4, 255, 0, 3, 2]))
    assert box.comments == f"B{REMARK}\x1e"
    assert student.get(path_of(cast)).json()["state"] == "used"


def test_a_ballot_writes_to_its_invitation_and_box_and_nowhere_else(cast, student):
    words = []

    def note(execute, sql, *rest):
        words.append(sql.split())
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        submit(cast, student)
    written = [sql[:2] for sql in words if sql[0] in ("INSERT", "UPDATE", "DELETE")]
    assert written == [["UPDATE", "campaigns_invitation"], ["UPDATE", "campaigns_ballotbox"]]


@pytest.mark.parametrize(
    "answers, comments, status, field",
    [
        ({**ANSWERS, "A1": 7}, [], 400, "answers.A1"),
        ({**ANSWERS, "A1": True}, [], 400, "answers.A1"),
        ({**ANSWERS, "Z": 1}, [], 400, "answers.Z"),
        ({code: 3 for code in ANSWERS if code != "A2"}, [], 400, "answers.A2"),
        (dict.fromkeys(ANSWERS), [], 422, None),
        (ANSWERS, ["a", "b", "c"], 422, None),
        (ANSWERS, ["x" * 2001], 422, None),
    ],
)
def test_a_bad_ballot_counts_nothing(cast, student, answers, comments, status, field):
    reply = submit(cast, student, answers, comments)
    assert reply.status_code == status
    assert [d["field"] for d in reply.json()["error"]["details"]] == ([field] if field else [])
    assert (cast.box().ballots, cast.student.invitations.get().state) == (0, "open")


def test_nobody_else_and_no_token_can_rate(cast, student, client_of):
    for person in (cast.office, cast.admin, cast.students_of(cast.teaching)[1]):
        assert submit(cast, client_of(person)).status_code == 404
    Person.objects.filter(pk=cast.student.pk).update(is_teacher=True)
    cast.student.refresh_from_db()
    own_token = Api(cast.student)
    assert submit(cast, own_token.client).status_code == 403
    own_token.get("invitations/", 403)
    assert cast.box().ballots == 0


def test_declining_can_be_undone(cast, student):
    assert student.post(path_of(cast) + "decline/").json()["state"] == "declined"
    assert cast.box().invited == 5
    assert student.delete(path_of(cast) + "decline/").json()["state"] == "open"


@pytest.mark.parametrize("kind", [RuntimeError, OperationalError])
def test_a5_an_error_puts_no_answer_in_the_log_or_the_reply(
    cast, student, monkeypatch, caplog, kind
):
    def fail(packed, comments):
        raise kind(list(comments))

    monkeypatch.setattr(casting, "with_comments", fail)
    student.raise_request_exception = False
    reply = submit(cast, student)
    assert (reply.status_code, reply.json()["error"]["code"]) == (500, "server_error")
    [logged] = map(DiscreetFormatter().format, caplog.records)
    assert kind.__name__ in logged and REMARK not in logged + reply.text
    assert cast.student.invitations.get().state == "open"
