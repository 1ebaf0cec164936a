import io
import json
from datetime import timedelta

import openpyxl
import pypdf
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from evaluation.reports.appeals import make_appeal
from evaluation.reports.comments.moderation import release_comment
from evaluation.reports.publishing import publish_run
from evaluation.scoring.voiding import void_teaching
from surveys.base.models import AuditEvent
from surveys.campaigns.lifecycle import close_campaign, open_campaign
from surveys.campaigns.models import BallotBox, Comment
from surveys.roster.models import Person
from tests.cast import work_off
from tests.evaluation.site.api.calling import Api, score

SIX = [[4, 4, 3, 4, 4], [3, 4, 2, 3, 3], [4, 3, 3, 2, 4]] * 2
AWKWARD = '=1+1 <script>alert(1)</script> #read("x")'


def hold(cast, comments=()):
    cast.open()
    cast.vote(cast.teaching, SIX, comments)
    cast.vote(cast.colleague_teaching, [[3, 2, 3, 2, 2], [2, 2, 3, 1, 2]] * 3)
    cast.vote(cast.outsider_teaching, [[1, 2, 1, 2, 1], [2, 1, 1, 3, 2]] * 3)


@pytest.fixture
def closed(cast):
    hold(cast)
    close_campaign(cast.campaign, cast.office)
    return cast.campaign


def pdf_text(reply):
    pages = pypdf.PdfReader(io.BytesIO(reply.getvalue())).pages
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def sheet_rows(client, run_id):
    content = client.post(reverse("dashboard-workbook", args=[run_id])).getvalue()
    header, *rows = openpyxl.load_workbook(io.BytesIO(content))["Teachings"].rows
    return [{title.value: cell for title, cell in zip(header, row, strict=True)} for row in rows]


def test_a_run_is_started_once_cancelled_and_started_again(cast, office, closed):
    new = {"campaign": closed.pk, "settings": {"seed": 7, "learners": False}}
    first = office("POST", "runs/", new, 202)
    assert office("POST", "runs/", new, 202)["id"] == first["id"]
    assert office("POST", f"runs/{first['id']}/cancel/")["job"]["state"] == "cancelled"
    office("POST", "publications/", {"run": first["id"]}, 422)
    second = office("POST", "runs/", new, 202)
    work_off()
    [done] = office.rows("runs/?state=done")
    assert done == office.get(f"runs/{second['id']}/")
    assert (done["number"], done["job"]["percent"], done["settings"]["seed"]) == (2, 100, 7)
    office("POST", f"runs/{second['id']}/cancel/", status=422)
    office("POST", "runs/", {**new, "settings": {"tiers": 99}}, 422)


def test_a2_an_open_campaign_cannot_be_run(cast, office):
    hold(cast)
    error = office("POST", "runs/", {"campaign": cast.campaign.pk}, 422)["error"]
    assert error["message"] == "Close the campaign before running the models."


def test_results_reach_teachers_and_heads_only_once_published(cast, office, closed):
    run, teacher, head = score(cast), Api(cast.teacher), Api(cast.head)
    assert (len(office.rows(f"results/?run={run.pk}")), office.rows("results/")) == (3, [])
    later = f"{timezone.now() + timedelta(days=2):%Y-%m-%dT%H:%M}"
    waiting = office("POST", "publications/", {"run": run.pk, "visible_from": later}, 201)
    assert teacher.rows(f"results/?run={run.pk}") == head.rows(f"results/?run={run.pk}") == []
    office("DELETE", f"publications/{waiting['id']}/", status=204)
    office("POST", "publications/", {"run": run.pk}, 201)
    [own] = teacher.rows("results/")
    assert (own["teacher"]["number"], own["ballots"], own["rank"]) == ("teacher", 6, None)
    for api, expected in (
        (head, [("colleague", None), ("teacher", None)]),
        (office, [("outsider", 3), ("colleague", 2), ("teacher", 1)]),
    ):
        rows = api.rows("results/?sort=score")
        assert [
            (r["teacher"]["number"], r["rank"] and r["rank"]["place"]) for r in rows
        ] == expected


def test_an_appeal_is_listed_with_its_result_but_not_to_its_own_teacher(cast, office, closed):
    publish_run(run := score(cast), cast.office)
    make_appeal(run.analyses.get().results.get(teacher=cast.teacher), "Not mine", cast.teacher)
    [appeal] = office.rows(f"appeals/?campaign={closed.pk}&state=waiting")
    [result] = office.rows("results/?teacher=teacher")
    assert (appeal["result"], appeal["grounds"]) == (result["id"], "Not mine")
    assert (result["grade"], result["grade_number"]) == ("Good", 2)
    Person.objects.filter(pk=cast.teacher.pk).update(is_office=True)
    assert Api(cast.teacher).rows("appeals/") == []


def test_reading_another_persons_figures_is_audited(cast, closed):
    publish_run(score(cast), cast.office)
    readers = Api(cast.teacher), Api(cast.head)
    AuditEvent.objects.all().delete()
    for api in readers:
        [result] = api.rows("results/?teacher=teacher")
        api.get(f"reports/{result['id']}/")
    assert list(AuditEvent.objects.order_by("pk").values_list("actor", "action", "person")) == [
        (cast.head.pk, "Fetched results through the API", None),
        (cast.head.pk, "Read a report", cast.teacher.pk),
    ]


def everything_about(api, run):
    """A run's results and reports, without what differs from run to run."""
    rows = api.rows(f"results/?run={run.pk}")
    reports = [api.get(f"reports/{row['id']}/") for row in rows]
    return [{**one, "id": 0, "run": 0} for one in rows + reports]


def test_a3_a7_a_withheld_teaching_enters_nothing_and_its_comment_reaches_nobody(cast, office):
    small = cast.add_teaching("MA102-01", cast.teacher)
    hold(cast)
    cast.vote(small, [[0] * 5, [1] * 5], ["Only two of us"])
    close_campaign(cast.campaign, cast.office)
    before = everything_about(office, score(cast))
    BallotBox.objects.filter(teaching=small).update(answers=bytes([1] * 5 + [4] * 5))
    assert everything_about(office, score(cast)) == before

    [row] = [one for one in before if one.get("teaching") == small.pk]
    figures = [row[name] for name in ("score", "low", "high", "grade", "tier", "rank")]
    assert (row["status"], figures) == ("withheld", [None] * 6)
    assert before[-1]["figures"] is None and "Only two of us" not in json.dumps(before)
    office("POST", "runs/", {"campaign": cast.campaign.pk, "settings": {"threshold": 2}}, 400)
    office("PATCH", f"campaigns/{cast.campaign.pk}/", {"threshold": 3}, 422)


def test_f10_peoples_text_stays_text(cast, office, client_of):
    Person.objects.filter(pk=cast.teacher.pk).update(name=AWKWARD)
    hold(cast, [AWKWARD + "\nnext line", "Not released"])
    close_campaign(cast.campaign, cast.office)
    release_comment(Comment.objects.get(text__startswith="="), cast.office)
    run = score(cast)
    [row] = office.rows(f"results/?run={run.pk}&teacher=teacher")
    reply = office.send("GET", f"reports/{row['id']}/")
    assert (reply["Content-Type"], reply["X-Content-Type-Options"]) == (
        "application/json",
        "nosniff",
    )
    assert row["teacher"]["name"] == reply.json()["teacher"] == AWKWARD
    assert [remark["text"] for remark in reply.json()["comments"]] == [AWKWARD + "\nnext line"]
    assert AWKWARD + " next line" in pdf_text(office.send("GET", f"reports/{row['id']}/pdf/"))
    cell = sheet_rows(client_of(cast.office), run.pk)[0]["Teacher"]
    assert (cell.value, cell.data_type) == (AWKWARD, "s")


def test_s10_page_pdf_excel_and_api_agree_on_both_versions(cast, office, closed, client_of):
    teacher, browser = Api(cast.teacher), client_of(cast.teacher)
    office("POST", "publications/", {"run": score(cast).pk}, 201)
    [first] = teacher.rows("results/")
    void_teaching(closed, cast.outsider_teaching, "Wrong teacher", cast.office)
    correction = {"run": score(cast).pk}
    office("POST", "publications/", correction, 422)
    [change] = office.rows(f"runs/{correction['run']}/grade-changes/")
    [old] = office.rows("results/?teacher=outsider")
    assert (change["teaching"], change["status"]) == (old["teaching"], "voided")
    assert change["before"] == {k: old[k] for k in ("status", "score", "grade", "grade_number")}
    office("POST", "publications/", {**correction, "reason": "One was voided"}, 201)
    [second] = teacher.rows("results/")
    assert teacher.rows(f"results/?run={first['run']}") == [first] != [second]

    for version, row in enumerate((first, second), 1):
        shown = [f"{row[name]:.2f}" for name in ("score", "low", "high")] + [row["grade"]]
        report = teacher.get(f"reports/{row['id']}/")
        figures = [report["figures"][name] for name in ("score", "low", "high", "grade")]
        assert figures == [row[name] for name in ("score", "low", "high", "grade")]
        assert (report["version"], len(report["versions"])) == (version, 2)
        page = browser.get(reverse("report", args=[row["id"]])).text
        pdf = pdf_text(teacher.send("GET", f"reports/{row['id']}/pdf/"))
        assert all(text in page and text in pdf for text in shown)
        cells = sheet_rows(client_of(cast.office), row["run"])[0]
        titles = ("Score", "Interval from", "Interval to", "Grade")
        assert [cells[title].value for title in titles] == figures


def test_query_counts_hold_steady_as_rows_grow(cast, office, closed):
    def counts(campaign):
        publish_run(score(cast, campaign), cast.office)
        found = {}
        for path in (
            *("results/", "runs/", "publications/", "campaigns/", "questionnaires/"),
            f"terms/{cast.term.pk}/teachings/",
            f"campaigns/{campaign.pk}/completion/",
            f"campaigns/{campaign.pk}/response-rates/",
        ):
            with CaptureQueriesContext(connection) as queries:
                assert office.rows(path)
            name = path.split("/")[-2]
            found[name] = sum("base_campus" not in query["sql"] for query in queries)
        return found

    few = counts(closed)
    for n in range(5):
        cast.add_teaching(f"MA2{n}-01", cast.colleague)
    second = cast.add_campaign("Second")
    open_campaign(second, cast.office)
    close_campaign(second, cast.office)
    assert counts(second) == few and max(few.values()) <= 8
