"""The API's writes, in an order in which each is accepted. Objects are `routes.add_objects`'s."""

from datetime import timedelta

from django.utils import timezone

from surveys.base.models import Job
from surveys.campaigns.models import Invitation
from surveys.indicators.presets import CLASSROOM

ROSTER_ROWS = 2000


def _in_days(days):
    return (timezone.now() + timedelta(days=days)).isoformat()


def _roster():
    section = {"department": "Made up", "course_code": "X1", "course_name": "Made up"}
    teacher = {"teacher_id": "XT", "teacher_name": "Made up"}
    return [
        {**section, **teacher, "section": f"{n // 40}", "student_id": f"X{n}", "student_name": "A"}
        for n in range(ROSTER_ROWS)
    ]


def student_writes(send, objects):
    """`send(method, route, *the address's arguments, **body)` gives the reply's JSON."""
    invitation = Invitation.objects.get(pk=objects["invitation_id"])
    layout = invitation.box.questionnaire.layout
    send("POST", "api-decline", invitation.pk)
    send("DELETE", "api-decline", invitation.pk)
    answers = {question.code: layout.scale.highest for question in layout.questions}
    send("POST", "api-ballot", invitation.pk, answers=answers)


def office_writes(send, objects):
    send("POST", "api-rosters", term="Made up", rows=_roster())
    questionnaire = {"name": "Made up", "layout": CLASSROOM.layout.to_data()}
    made = send("POST", "api-questionnaires", **questionnaire)["id"]
    send("PUT", "api-questionnaire", made, **questionnaire)
    send("DELETE", "api-questionnaire", made)

    dates = {"opens_at": _in_days(1), "closes_at": _in_days(30)}
    choices = {"questionnaires": [{"questionnaire": objects["questionnaire_id"]}]}
    term = objects["term_id"]
    draft = send("POST", "api-campaigns", name="Made up", term=term, **dates, **choices)["id"]
    send("PUT", "api-choices", draft, **choices)
    send("POST", "api-schedule", draft)
    send("DELETE", "api-schedule", draft)
    send("DELETE", "api-campaign", draft)
    job = send("POST", "api-open", objects["draft"])["id"]
    Job.objects.filter(pk=job).update(state=Job.State.FAILED)
    send("POST", "api-job-retry", job)
    send("POST", "api-job-cancel", job)

    current, section = objects["open_campaign"], objects["section_id"]
    send("PATCH", "api-campaign", current, closes_at=_in_days(31))
    send("PUT", "api-window", current, section, **dates)
    send("DELETE", "api-window", current, section)
    send("POST", "api-remind", current)
    send("POST", "api-close", current)
    send("POST", "api-reopen", current, closes_at=_in_days(30))

    run = send("POST", "api-runs", campaign=objects["campaign_id"])["id"]
    send("POST", "api-run-cancel", run)
    correction = {"run": objects["unpublished"], "reason": "Made up", "visible_from": _in_days(1)}
    send("DELETE", "api-publication", send("POST", "api-publications", **correction)["id"])
