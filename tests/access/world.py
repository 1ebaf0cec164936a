"""One of everything that an address can name."""

from django.utils import timezone

from evaluation.reports.appeals import make_appeal
from evaluation.reports.archive import start_archive
from evaluation.reports.dashboards.exporting import EXPORT_RESULTS
from evaluation.reports.publishing import publish_run
from evaluation.scoring.experts.panels import invite_outsider, invite_person, open_panel
from evaluation.scoring.models import TeachingResult
from evaluation.scoring.policies import create_policy
from evaluation.scoring.runs import start_run, start_trial
from evaluation.scoring.studies.studies import check_study, start_study
from evaluation.scoring.tables import plan_table
from evaluation.site.api.tokens import make_token
from models_engine.rules import ModelSettings, Rules
from surveys.base.models import Job, StoredFile
from surveys.base.sheets import read_table
from surveys.campaigns.assignments import assign_teachings
from surveys.campaigns.lifecycle import close_campaign, open_campaign
from surveys.campaigns.models import Campaign, Comment, Invitation
from surveys.campaigns.planning import set_window
from surveys.campaigns.rosters.uploads import PREVIEW, upload_roster
from surveys.roster.models import Enrolment, Teaching
from surveys.roster.sign_in.links import one_time_link
from tests.cast import make_person, work_off

QUICK = ModelSettings(learners=False)


def people(cast):
    return {
        "student": cast.student,
        "teacher": cast.teacher,
        "observer": cast.observer,
        "head": cast.head,
        "office": cast.office,
        "admin": cast.admin,
        "other_student": cast.students_of(cast.teaching)[1],
        "other_teacher": cast.colleague,
        "other_observer": make_person("other-observer", is_observer=True),
        "other_head": cast.other_head,
        "other_office": make_person("other-office", is_office=True),
    }


def objects(cast):
    """By the name of the address's parameter, or by a name that `declared.OBJECTS` uses."""
    # With a second course left to rate, one ballot puts nobody on the list of who has finished.
    Enrolment.objects.bulk_create(
        Enrolment(section=cast.outsider_teaching.section, student=student)
        for student in cast.students_of(cast.teaching)
    )
    make_token(cast.teacher, "Mine")
    export = StoredFile.objects.create(owner=cast.head, name="mine.csv", content=b"a,b")
    job = Job.objects.create(
        kind=EXPORT_RESULTS, owner=cast.head, state="done", outcome={"file": str(export.pk)}
    )
    imported = cast.add_campaign("Imported")
    Campaign.objects.filter(pk=imported.pk).update(
        fingerprint="f", state="closed", opened_at=timezone.now(), closed_at=timezone.now()
    )
    return {
        "term_id": cast.term.pk,
        "department_id": cast.maths.pk,
        "section_id": cast.teaching.section_id,
        "teaching_id": cast.teaching.pk,
        "person_id": cast.teacher.pk,
        "questionnaire_id": cast.questionnaire.pk,
        "token_id": cast.teacher.api_tokens.get().pk,
        "job_id": job.pk,
        "draft": cast.add_campaign("Draft").pk,
        "imported": imported.pk,
        "sign_in_secret": _secret_in(one_time_link(cast.student.number)),
        "rest": "no/such/thing/",
        **_published_campaign(cast),
        **_open_campaign(cast),
        **experts(cast),
        **uploads(cast),
    }


def _secret_in(link):
    return link.rstrip("/").rpartition("/")[2]


def _published_campaign(cast):
    cast.open()
    for n, teaching in enumerate((cast.teaching, cast.colleague_teaching, cast.outsider_teaching)):
        cast.vote(teaching, [[4, 3, 4 - n, 2, 4], [3, 3 - n, 4, 4, 3]] * 3, ["Clear examples"])
    close_campaign(cast.campaign, cast.office)
    runs = []
    for settings in (QUICK, ModelSettings()):
        runs.append(start_run(cast.campaign, cast.office, settings))
        work_off()
        runs[-1].refresh_from_db()
    earlier, run = runs
    publication = publish_run(run, cast.office)
    result = TeachingResult.objects.get(analysis__run=run, teacher=cast.teacher)
    policy = create_policy("Stricter", {}, cast.office)
    trial = start_trial(run, cast.office, policy)
    archive = start_archive(run, cast.head, cast.maths, "en")
    work_off()
    return {
        "campaign_id": cast.campaign.pk,
        "run_id": run.pk,
        "first_id": earlier.pk,
        "second_id": run.pk,
        "trial": trial.pk,
        "policy_id": policy.pk,
        "publication_id": publication.pk,
        "result_id": result.pk,
        "appeal_id": make_appeal(result, "Not my section", cast.teacher).pk,
        "comment_id": Comment.objects.get(box__teaching=cast.teaching).pk,
        "archive": archive.pk,
    }


def _open_campaign(cast):
    campaign = cast.add_campaign("Open")
    campaign.choices.create(group="supervisor", questionnaire=cast.questionnaire)
    teachings = Teaching.objects.filter(pk=cast.teaching.pk)
    assign_teachings(campaign, cast.observer, "supervisor", teachings, cast.office)
    dates = campaign.opens_at, campaign.closes_at
    set_window(campaign, [cast.teaching.section], *dates, cast.office)
    open_campaign(campaign, cast.office)
    box = campaign.boxes.get(teaching=cast.teaching)
    return {
        "open_campaign": campaign.pk,
        "box_id": box.pk,
        "assignment_id": campaign.assignments.get().pk,
        "invitation_id": Invitation.objects.get(box=box, student=cast.student).pk,
    }


def experts(cast):
    panel = open_panel(cast.questionnaire, [""], cast.office)
    link = invite_outsider(panel, "Guest", "", cast.office)
    return {
        "panel_id": panel.pk,
        "expert_id": invite_person(panel, cast.teacher, cast.office).pk,
        "secret": _secret_in(link),
        "guest": panel.experts.get(person=None).pk,
        "number": 1,
    }


def uploads(cast):
    roster = b"Section,Course name,Course department,Teacher ID\nMA9-01,Algebra,Mathematics,teacher"
    upload_roster([("roster.csv", roster)], cast.term.name, cast.office)
    rows = "".join(f"Course {n},{n % 7 + 0.5},{n * n % 11 + 0.25}\n" for n in range(12))
    table = read_table(f"Name,Hours,Papers\n{rows}".encode())
    checked = check_study(table, plan_table(table, scale="measured"), Rules())
    study = start_study("Workload", checked, QUICK, cast.office)
    work_off()
    return {"preview_id": StoredFile.objects.get(name=PREVIEW).pk, "study_id": study.pk}
