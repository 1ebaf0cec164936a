import json
import re

import pytest
from django.urls import reverse

from evaluation.reports.pdf import chinese_font_problem
from evaluation.scoring.models import TeachingResult
from evaluation.scoring.voiding import void_teaching
from models_engine.scales import MISSING
from surveys.base.bulk import insert_rows
from surveys.base.models import AuditEvent, Job
from surveys.roster.models import Department, Person, Section, Teaching
from tests.cast import work_off
from tests.evaluation.reports.dashboards.scored import (
    get,
    read_workbook,
    records,
    run_again,
    score,
    summary_text,
    words,
    workbook,
)


def test_the_workbook_has_every_table_and_is_audited(cast, client_of):
    book = workbook(client_of(cast.office), score(cast, learners=True))
    assert {"Teachers", "Departments", "Grades", "Indicator heat map", "Held-out errors"} < set(
        book
    )
    best = records(book["Teachings"])[0]
    assert [best[k] for k in ("Teacher", "Score", "Grade", "Rank", "A1", "Outcomes")] == [
        "Person teacher", 4.5, "Excellent", 1, 4.5, 4.5
    ]  # fmt: skip
    assert [(row["Department"], row["Score"]) for row in records(book["Departments"])] == [
        ("Arts", 1.83),
        ("Mathematics", 3.85),
    ]
    event = AuditEvent.objects.get(action="Exported results")
    assert (event.actor, event.subject) == (cast.office, "End of term #1: Whole university")


def test_no_weighted_score_has_enough_digits_to_spell_out_a_ballot(cast, client_of):
    skipping = [[MISSING, 1, 4, 2, 3], *[[n % 5, 4, 3, n % 3, 3] for n in range(5)]]
    run, office = score(cast, {cast.outsider_teaching: skipping}), client_of(cast.office)
    row = records(workbook(office, run)["Teachings"])[1]
    assert (row["Section"], row["Weighted mean"]) == ("AR101-01", 3.43)
    overview = get(office, "dashboard", run, department=cast.arts.pk).context["overview"]
    assert not re.search(r"\d\.\d{3}", str(overview.comparison.scores().spec))


def test_f10_names_stay_text_in_page_chart_workbook_and_pdf(cast, client_of):
    name = '=1+1 <script>x</script>\n#read("x")\x01'
    Department.objects.filter(pk=cast.maths.pk).update(name=name)
    Person.objects.filter(pk=cast.teacher.pk).update(name=name)
    Section.objects.update(course_name=name)
    run, office = score(cast), client_of(cast.office)
    for route in ("dashboard", "dashboard-teachings", "dashboard-teachers"):
        page = get(office, route, run, draw=1).text
        assert "<script>x" not in page
        assert "&lt;script&gt;x" in page
    assert ">=1+1 &lt;script&gt;x" in get(office, "dashboard", run).text.partition("<svg")[2]
    assert records(workbook(office, run)["Teachings"])[0]["Teacher"].startswith(name[:-1])
    assert "=1+1 <script>x</script>" in summary_text(office, run)


def test_s10_page_workbook_and_pdf_agree_on_each_version(cast, client_of):
    first, head = score(cast, publish=True), client_of(cast.head)
    void_teaching(cast.campaign, cast.colleague_teaching, "Wrong teacher", cast.office)
    second = run_again(cast, publish=True, reason="A teaching was voided")
    for run, version, mean in ((first, 1, "3.85"), (second, 2, "4.50")):
        page, book, pdf = (
            words(get(head, "dashboard", run)),
            workbook(head, run),
            summary_text(head, run),
        )
        assert f"Mean score {mean}" in page
        assert records(book["Departments"])[0]["Score"] == float(mean)
        assert ["Publication", f"Version {version}"] in book["About"]
        assert mean in pdf and f"Version {version}" in pdf and "Arts" not in pdf
        assert ("See version 2" in page) == (version == 1)
    assert list(head.get(reverse("dashboards")).context["page"]) == [second]


def test_the_summary_comes_in_the_language_asked_for(cast, client_of):
    if problem := chinese_font_problem():
        pytest.skip(problem)
    text = summary_text(client_of(cast.office), score(cast), "zh-hans")
    assert "问题 A1" in text and "优秀" in text
    assert AuditEvent.objects.filter(action="Exported a summary", actor=cast.office).count() == 1


def test_s11_ten_thousand_teachings_give_one_workbook_by_a_job(cast, client_of):
    run, office = score(cast), client_of(cast.office)
    sections = ((cast.term.pk, f"S{n}", cast.maths.pk) for n in range(9997))
    insert_rows(Section, ("term_id", "code", "department_id"), sections)
    new = Section.objects.filter(teachings=None).values_list("pk", flat=True)
    insert_rows(Teaching, ("section_id", "teacher_id"), ((pk, cast.teacher.pk) for pk in new))
    model = TeachingResult.objects.get(teaching=cast.teaching)
    fields = (
        "analysis_id",
        "teacher_id",
        "department_id",
        "status",
        "n",
        "invited",
        "score",
        "exact",
    )
    detail = json.dumps({"item_means": model.detail["item_means"]})
    copied = [getattr(model, field) for field in fields]
    new = Teaching.objects.filter(results=None).values_list("pk", flat=True)
    insert_rows(
        TeachingResult, ("teaching_id", "detail", *fields), ((pk, detail, *copied) for pk in new)
    )

    started = office.post(reverse("dashboard-workbook", args=[run.pk]))
    job = Job.objects.get(kind="export-results")
    assert started.url == reverse("job", args=[job.pk])
    work_off()
    book = read_workbook(office.get(reverse("job-file", args=[job.pk])))
    assert len({row["Section"] for row in records(book["Teachings"])}) == 10_000
