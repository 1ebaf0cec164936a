from datetime import timedelta

import pytest
import time_machine
from django.urls import reverse

from evaluation.reports.appeals import answer_appeal, make_appeal
from evaluation.reports.models import Appeal, Reply
from evaluation.reports.replies import write_reply
from evaluation.scoring.voiding import void_teaching
from surveys.base.errors import Refused
from surveys.base.models import Mail
from tests.evaluation.reports.publishing_steps import page, pdf, publish, rate, result_of


@pytest.fixture
def result(cast):
    rate(cast)
    return result_of(publish(cast), cast.teaching)


def test_an_appeal_leads_to_an_answer_and_a_corrected_report(cast, client_of, result):
    teacher, office = client_of(cast.teacher), client_of(cast.office)
    teacher.post(reverse("report-appeal", args=[result.pk]), {"grounds": "I never taught it."})
    appeal = Appeal.objects.get()
    assert f"/appeals/{appeal.pk}/" in Mail.objects.get(to=cast.office.email).body
    assert "Person teacher" in page(office, "appeals")
    assert "I never taught it." in page(office, "appeal", appeal.pk)
    assert "I never taught it." not in page(client_of(cast.head), "report", result.pk)

    void_teaching(cast.campaign, cast.teaching, "The wrong teacher.", cast.office)
    corrected = result_of(publish(cast, reason="One teaching was voided."), cast.teaching)
    office.post(reverse("appeal", args=[appeal.pk]), {"decision": "upheld", "answer": "Quite so."})
    link = reverse("report", args=[corrected.pk])
    assert link in Mail.objects.get(to=cast.teacher.email).body
    assert f'<a href="{link}">Read the corrected report' in page(teacher, "report", result.pk)
    assert "Quite so." in page(teacher, "report", corrected.pk)
    with pytest.raises(Refused, match="already been answered"):
        answer_appeal(appeal, "No.", cast.office, upheld=False)
    with pytest.raises(Refused, match="replaced"):
        make_appeal(result, "Again", cast.teacher)


def test_only_the_teacher_appeals_once_and_in_time(cast, result):
    with pytest.raises(Refused, match="your own"):
        make_appeal(result, "Unfair", cast.colleague)
    with pytest.raises(Refused, match="what you think"):
        make_appeal(result, " ", cast.teacher)
    deadline = result.analysis.run.publication.appeals_until
    with time_machine.travel(deadline + timedelta(seconds=1)), pytest.raises(Refused, match="over"):
        make_appeal(result, "Unfair", cast.teacher)
    appeal = make_appeal(result, "Unfair", cast.teacher)
    with pytest.raises(Refused, match="waiting"):
        make_appeal(result, "Unfair", cast.teacher)
    answer_appeal(appeal, "It stands.", cast.office, upheld=False)
    with pytest.raises(Refused, match="already appealed"):
        make_appeal(result, "Unfair", cast.teacher)


def test_nobody_answers_their_own_appeal(cast, client_of, result):
    cast.teacher.is_office = True
    cast.teacher.save()
    appeal = make_appeal(result, "Unfair", cast.teacher)
    for person in (cast.teacher, cast.head):
        with pytest.raises(Refused, match="other than the teacher"):
            answer_appeal(appeal, "Agreed.", person, upheld=True)
        assert client_of(person).get(reverse("appeal", args=[appeal.pk])).status_code == 404
    assert list(Mail.objects.values_list("to", flat=True)) == [cast.office.email]


def test_a_reply_goes_with_every_version_and_into_the_dossier(cast, client_of, result):
    teacher, address = client_of(cast.teacher), reverse("report-reply", args=[result.pk])
    assert client_of(cast.colleague).post(address, {"reply": "Mine"}).status_code == 404
    too_long = teacher.post(address, {"reply": "x" * 5001}).content.decode()
    assert "within 5000" in too_long and "x" * 5001 in too_long
    teacher.post(address, {"reply": "I will add examples."})
    corrected = result_of(publish(cast, reason="A slip."), cast.teaching)
    assert "I will add examples." in pdf(client_of(cast.head), "report-pdf", corrected.pk)
    assert "I will add examples." in page(teacher, "dossier", cast.teacher.pk)
    write_reply(corrected, "", cast.teacher)
    assert not Reply.objects.exists()
