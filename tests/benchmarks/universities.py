"""The made-up universities that are timed, and their office's work. Call through `site.call`."""

from dataclasses import replace

from django.db import connection

from evaluation.reports.archive import start_archive
from evaluation.reports.comments.bulk import release_clear_comments
from evaluation.reports.comments.screening import screen_comments
from evaluation.reports.dashboards.exporting import start_export
from evaluation.reports.dashboards.scope import scope_for
from evaluation.reports.publishing import publish_run
from evaluation.scoring.runs import finished_runs
from evaluation.site.demo.build import Demo
from evaluation.site.demo.university import Size
from surveys.base.models import Job, StoredFile
from surveys.campaigns.completion import start_completion_export
from surveys.campaigns.launching import start_opening
from surveys.campaigns.models import Campaign
from surveys.campaigns.rosters import uploads
from surveys.indicators.presets import LABORATORY
from surveys.roster.importing import Mode
from surveys.roster.models import Enrolment, Person
from tests.csv_files import write_csv

#: About 2,000 teachings, 10,000 students, 50,000 enrolments and 31,000 ballots.
MIDDLE = Size(
    24, 700, 10_000, 1920, 25, (150,) * 5, turnout=0.6, comment_share=0.15, laboratory_every=0
)
#: About 10,000 teachings, 30,000 students and 300,000 ballots, with one section of 3,000.
LARGE = replace(
    MIDDLE,
    teachers=2000,
    students=30_000,
    sections=9600,
    class_size=38,
    large_classes=(3000,),
    turnout=0.78,
)

story = None


def found_university(size):
    """People, and a questionnaire of 20 items, an overall rating and two comments."""
    global story
    story = Demo(size, "en")
    story.lectures.definition = LABORATORY.layout.to_data()
    story.lectures.save()


def office():
    return Person.objects.get(number="office")


def add_draft_campaign(terms_ago):
    campaign = story.draft_campaign(terms_ago)
    refresh_statistics()
    return campaign.pk


def add_closed_campaign(terms_ago):
    campaign = story.closed_campaign(terms_ago)
    screen_comments(campaign)
    refresh_statistics()
    return campaign.pk


def fill_boxes(campaign, turnout):
    story.raters.vote(Campaign.objects.get(pk=campaign), turnout)
    refresh_statistics()


def refresh_statistics():
    """What autovacuum would have done in the days that a real term takes."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")


def size_of(campaign):
    boxes = list(Campaign.objects.get(pk=campaign).boxes.values_list("invited", "ballots"))
    invited, ballots = map(sum, zip(*boxes, strict=True))
    return f"{len(boxes):,} teachings, {invited:,} invitations, {ballots:,} ballots"


def latest_run(campaign):
    return finished_runs(Campaign.objects.get(pk=campaign))[0]


def publish(campaign):
    run = latest_run(campaign)
    screen_comments(run.campaign)
    release_clear_comments(run.campaign, office())
    publish_run(run, office())
    refresh_statistics()


def opening(campaign):
    return start_opening(Campaign.objects.get(pk=campaign), office()).pk


def completion_export(campaign):
    return start_completion_export(Campaign.objects.get(pk=campaign), office()).pk


def results_export(campaign, extension="xlsx"):
    return start_export(scope_for(office(), latest_run(campaign).pk, None, None), extension).pk


def reports_archive(campaign):
    return start_archive(latest_run(campaign), office(), None, "en").pk


def latest_archive():
    return Job.objects.filter(outcome__has_key="parts").latest("pk").outcome


def roster_file(campaign):
    """A term as a registrar's CSV, with everybody under a new ID."""
    rows = Enrolment.objects.filter(section__term__campaigns=campaign).values_list(
        *("section__teachings__teacher__number", "student__number"),
        *("section__teachings__teacher__name", "student__name", "section__department__name"),
        *("section__course_code", "section__course_name", "section__code"),
    )
    header = ["教工号", "学号", "任课教师", "姓名", "开课学院", "课程代码", "课程名称", "教学班"]
    return write_csv(header, [(f"N{teacher}", f"N{student}", *r) for teacher, student, *r in rows])


def roster_check(content):
    return uploads.upload_roster([("roster.csv", content)], "Next term", office()).pk


def roster_import():
    preview = StoredFile.objects.filter(name=uploads.PREVIEW).latest("expires_at")
    return uploads.start_import(uploads.preview_of(office(), preview.pk), Mode.ADD, office()).pk
