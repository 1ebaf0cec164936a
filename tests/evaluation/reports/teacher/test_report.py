import json
from dataclasses import asdict, replace
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from evaluation.reports.comments.moderation import comments_to_moderate, release_comment
from evaluation.reports.pdf import fonts
from evaluation.reports.publishing import publish_run
from evaluation.reports.teacher.building import read_report
from evaluation.scoring.voiding import void_teaching
from models_engine.scales import MISSING, PERCENT
from surveys.base.errors import Refused
from surveys.base.models import AuditEvent
from surveys.campaigns.lifecycle import close_campaign
from surveys.campaigns.models import BallotBox, Comment
from tests.cast import LAYOUT
from tests.evaluation.reports.publishing_steps import (
    BALLOTS,
    change_rules,
    page,
    pdf,
    publish,
    rate,
    result_of,
    run,
)


def report_of(cast, publication, teaching=None):
    teaching = teaching or cast.teaching
    return read_report(result_of(publication, teaching).pk, teaching.teacher)


def supervise(cast, answers, comment=""):
    cast.campaign.assignments.create(
        teaching=cast.teaching,
        rater=cast.observer,
        group="supervisor",
        questionnaire=cast.questionnaire,
        answers=bytes(answers),
        comments=[comment, ""],
        submitted_at=timezone.now(),
    )


def test_report_gives_score_answers_comparison_and_advice(cast):
    rate(cast)
    report = report_of(cast, publish(cast))
    figures = report.figures
    assert (figures.score, figures.grade, report.response_rate) == (4.17, "Good", 1)
    assert [(r.name, r.score, r.verdict) for r in figures.references] == [
        ("Whole university", 3.39, "above")  # the department has only one other teacher
    ]
    assert figures.options[0] == "Excellent"
    assert [item.counts for item in figures.items][:2] == [[5, 1, 0, 0, 0], [1, 4, 1, 0, 0]]
    assert [(g.name, g.score) for g in figures.groups] == [("Process", 4.42), ("Outcomes", 3.92)]
    assert [item.code for item in figures.strengths] == ["A1", "B2"]
    assert [(i.code, i.headroom) for i in figures.improvements] == [("B1", 0.375), ("A2", 0.25)]
    assert figures.one_answer == 1
    assert "rank" not in json.dumps(asdict(report), default=str)


def test_only_the_teacher_their_head_and_the_office_read_a_published_report(cast, client_of):
    rate(cast)
    finished = run(cast)
    pk = finished.analyses.get().results.get(teaching=cast.teaching).pk
    everyone = ("teacher", "head", "office", "colleague", "other_head", "student", "admin")
    clients = {name: client_of(getattr(cast, name)) for name in everyone}

    def readers(route, pk):
        address = reverse(route, args=[pk])
        return {name for name, each in clients.items() if each.get(address).status_code != 404}

    assert readers("report", pk) == {"office"}
    assert "Preview" in page(clients["office"], "report", pk)
    assert "MA101" not in page(clients["teacher"], "dossier", cast.teacher.pk)
    publish_run(finished, cast.office)
    for route, key in (("report", pk), ("dossier", cast.teacher.pk)):
        assert readers(route, key) == readers(f"{route}-pdf", key) == {"teacher", "head", "office"}
    listed = page(clients["teacher"], "my-reports")
    assert "MA101-01" in listed and "MA101-02" not in listed


def test_reading_anothers_report_and_exporting_are_audited(cast, client_of):
    rate(cast)
    pk = result_of(publish(cast), cast.teaching).pk
    AuditEvent.objects.all().delete()
    page(client_of(cast.teacher), "report", pk)
    page(client_of(cast.head), "report", pk)
    page(client_of(cast.head), "dossier", cast.teacher.pk)
    pdf(client_of(cast.teacher), "report-pdf", pk)
    assert list(AuditEvent.objects.order_by("pk").values_list("actor", "action", "person")) == [
        (cast.head.pk, "Read a report", cast.teacher.pk),
        (cast.head.pk, "Read a dossier", cast.teacher.pk),
        (cast.teacher.pk, "Exported a report", cast.teacher.pk),
    ]


def test_page_takes_nine_queries(cast, client_of, django_assert_max_num_queries):
    rate(cast)
    pk, client = result_of(publish(cast), cast.teaching).pk, client_of(cast.teacher)
    page(client, "report", pk)
    with django_assert_max_num_queries(10) as queries:
        page(client, "report", pk)
    assert len([query for query in queries if "base_campus" not in query["sql"]]) <= 9


@pytest.mark.parametrize("official", ["weighted", "shrunken"])
def test_the_working_adds_up_exactly(cast, client_of, official):
    rate(cast)
    supervise(cast, [1, 2, MISSING, 2, 2], "Face the class.")
    weights = {"student": 7, "supervisor": 2, "peer": 1}
    change_rules(cast, trim=0.2, exclude_one_answer=True, rater_weights=weights, official=official)
    report = report_of(cast, publish(cast))
    figures = report.figures

    def cents(values):
        return sum(round(100 * value) for value in values)

    assert cents(step.change for step in figures.working) == cents([figures.score])
    assert cents(rater.contribution for rater in figures.raters) == cents([figures.score])
    assert cents(item.contribution for item in figures.items) == cents([figures.working[3].total])
    assert [step.total for step in figures.working[:3]] == [4.17, 4.0, 4.0]
    assert [(r.group, r.score) for r in figures.raters[1:]] == [
        ("supervisor", 2.67),
        ("peer", None),
    ]
    client = client_of(cast.teacher)
    for text in (page(client, "report", report.id), pdf(client, "report-pdf", report.id)):
        for expected in ("The senate decided so.", "Face the class.", "Person observer"):
            assert expected in text
        assert "Plain mean of the answers: 2.67, on a scale from 1 to 5." in text


def test_a_quota_that_lowers_the_grade_is_explained(cast, client_of):
    rate(cast)
    change_rules(cast, quotas=[0, 0])
    report, client = report_of(cast, publish(cast)), client_of(cast.teacher)
    assert (report.figures.grade, report.figures.capped) == ("Average", True)
    assert "A quota limits" in page(client, "report", report.id)
    assert "Lowered by a quota" in page(client, "dossier", cast.teacher.pk)


def test_low_response_is_flagged_and_may_be_ungraded(cast, client_of):
    large = cast.add_teaching("MA900-01", cast.teacher, students=13)
    rate(cast, close=False)
    cast.vote(large, BALLOTS)
    close_campaign(cast.campaign, cast.office)
    change_rules(cast, low_response="ungraded")
    report = report_of(cast, publish(cast), large)
    text = page(client_of(cast.teacher), "report", report.id)
    assert report.figures.grade == ""
    assert "Fewer than 50% of the students" in text and "no grade" in text


def test_a_percent_scale_is_shown_in_ranges(cast):
    cast.questionnaire.definition = replace(LAYOUT, scale=PERCENT).to_data()
    cast.questionnaire.save()
    cast.open()
    cast.vote(cast.teaching, [[n, MISSING, 80, 80, 80] for n in (100, 90, 89, 60, 59)])
    close_campaign(cast.campaign, cast.office)
    figures = report_of(cast, publish(cast)).figures
    assert figures.options == ["90–100", "80–89", "70–79", "60–69", "0–59"]
    assert figures.items[0].counts == [2, 1, 0, 1, 1]
    assert (figures.items[1].mean, figures.items[1].unanswered) == (None, 5)
    assert figures.references == []


def test_a3_a_withheld_ballot_changes_no_figure(cast, client_of):
    small = cast.add_teaching("MA200-01", cast.teacher)
    rate(cast, close=False)
    cast.vote(small, [[0, 0, 0, 0, 0]])
    close_campaign(cast.campaign, cast.office)
    client, seen = client_of(cast.office), []
    for answers in ([0] * 5, [4] * 5):
        BallotBox.objects.filter(teaching=small).update(answers=bytes(answers))
        results = run(cast).analyses.get().results.filter(teacher=cast.teacher).order_by("teaching")
        pages = [page(client, "report", result.pk) for result in results]
        seen.append(
            [text[text.index("Preview") :] for text in pages]
            + [pdf(client, "report-pdf", result.pk) for result in results]
        )
    assert seen[0] == seen[1]
    assert "<svg" in seen[0][0]
    assert all("no adverse finding" in text for text in seen[0][1::2])


def test_a7_nobody_sees_a_withheld_teachings_comment(cast, client_of):
    cast.open()
    cast.vote(cast.teaching, BALLOTS[:2], ["Recognisable words"])
    close_campaign(cast.campaign, cast.office)
    with pytest.raises(Refused, match="at least 5"):
        change_rules(cast, threshold=3)
    pk = result_of(publish(cast), cast.teaching).pk
    office = client_of(cast.office)
    assert not comments_to_moderate(cast.campaign, cast.office).exists()
    for text in (page(office, "report", pk), pdf(office, "report-pdf", pk)):
        assert "too few answers" in text and "Recognisable" not in text


def test_a_stricter_policy_or_voiding_takes_released_comments_away(cast, client_of):
    rate(cast, ["Recognisable words"], ["Meant for another"])
    Comment.objects.update(state="released")
    first = publish(cast)
    assert len(report_of(cast, first, cast.colleague_teaching).comments) == 1
    change_rules(cast, threshold=7)
    void_teaching(cast.campaign, cast.colleague_teaching, "The wrong teacher.", cast.office)
    publication = publish(cast, reason="A slip.")
    assert report_of(cast, first, cast.colleague_teaching).comments == []
    withheld = report_of(cast, publication)
    voided = report_of(cast, publication, cast.colleague_teaching)
    assert (withheld.comments, voided.comments, voided.figures) == ([], [], None)
    assert "The wrong teacher." in page(client_of(cast.colleague), "report", voided.id)
    assert not comments_to_moderate(cast.campaign, cast.office).exists()


def test_f10_names_and_comments_stay_text(cast, client_of):
    odd = '=1+1 <script>x</script> #read("x")'
    cast.teacher.name = f"{odd}\nBcc: a"
    cast.teacher.save()
    for named in (cast.term, cast.maths):
        named.name = f"{odd}\x0b&"
        named.save()
    first = cast.campaign
    first.closes_at -= timedelta(days=1)
    first.save()
    rate(cast)
    publish(cast)
    cast.campaign = cast.add_campaign(odd)
    rate(cast, [f"{odd}\nsecond line"])
    release_comment(Comment.objects.get(), cast.office)
    pk, client = result_of(publish(cast), cast.teaching).pk, client_of(cast.teacher)
    text = page(client, "report", pk)
    assert "<script>x" not in text
    assert "&lt;script&gt;x&lt;/script&gt; #read(&quot;x&quot;) &amp;</text>" in text  # the chart
    assert f"{odd} second line" in pdf(client, "report-pdf", pk)
    assert odd in pdf(client, "dossier-pdf", cast.teacher.pk)


def test_s10_page_and_pdf_agree_and_the_old_version_is_kept(cast, client_of):
    rate(cast)
    first = publish(cast)
    change_rules(cast, exclude_one_answer=True)
    second = publish(cast, reason="One ballot was a test.")
    client = client_of(cast.teacher)
    for publication, score in ((first, "4.17"), (second, "4.00")):
        report = report_of(cast, publication)
        assert [version.number for version in report.versions] == [1, 2]
        for text in (page(client, "report", report.id), pdf(client, "report-pdf", report.id)):
            assert f"This teaching scored {score}" in text
            assert f"between {report.figures.low:.2f} and {report.figures.high:.2f}" in text
            assert "One ballot was a test." in text and "score from 4.17 to 4.00" in text
            assert ("It was replaced" in text) == (publication == first)
    for text in (page(client, "my-reports"), page(client, "dossier", cast.teacher.pk)):
        assert "4.00" in text and "4.17" not in text


def test_trend_is_the_teachers_mean_as_published_and_marks_changes(cast, client_of):
    elsewhere = cast.add_teaching("AR300-01", cast.teacher)
    elsewhere.section.department = cast.arts
    elsewhere.section.save()
    rate(cast, close=False)
    cast.vote(elsewhere, [[2] * 5] * 6)
    close_campaign(cast.campaign, cast.office)
    first = publish(cast)
    cast.campaign = cast.add_campaign("Second")
    rate(cast)
    change_rules(cast, exclude_one_answer=True)
    publish(cast)
    cast.questionnaire.pk, cast.questionnaire.version = None, 2
    cast.questionnaire.save()
    cast.campaign = cast.add_campaign("Third")
    rate(cast)
    report = report_of(cast, publish(cast))
    assert [(point.score, point.change) for point in report.trend] == [
        (3.58, ""),
        (4.0, "rules"),
        (4.17, "questionnaire"),
    ]
    assert len(report_of(cast, first).trend) == 1
    for_head = read_report(report.id, cast.head)
    assert (for_head.trend[0].score, for_head.trend_is_partial) == (4.17, True)
    assert "AR300" not in page(client_of(cast.head), "dossier", cast.teacher.pk)
    dossier = page(client_of(cast.teacher), "dossier", cast.teacher.pk)
    assert all(words in dossier for words in ("3.58", "AR300", "Questionnaire changed"))


def test_pdf_is_in_the_language_asked_for(cast, client_of):
    if problem := fonts.chinese_font_problem():
        pytest.skip(problem)
    rate(cast)
    pk, client = result_of(publish(cast), cast.teaching).pk, client_of(cast.teacher)
    assert "过程" in pdf(client, "report-pdf", pk, language="zh-hans")
    assert "Process" in pdf(client, "report-pdf", pk, language="nonsense")


def test_without_a_chinese_font_the_package_is_named(cast, client_of, monkeypatch):
    rate(cast)
    pk, client = result_of(publish(cast), cast.teaching).pk, client_of(cast.teacher)
    monkeypatch.setattr(fonts, "CHINESE", ("No such font",))
    refused = client.get(reverse("report-pdf", args=[pk]), {"language": "zh-hans"}, follow=True)
    assert "fonts-noto-cjk" in refused.content.decode()
    assert "4.17" in pdf(client, "report-pdf", pk)


def test_a_named_rating_that_counts_is_listed_whatever_its_clock_said(cast):
    rate(cast)
    supervise(cast, [2] * 5)
    cast.campaign.assignments.update(submitted_at=timezone.now() + timedelta(minutes=5))
    report = report_of(cast, publish(cast))
    assert (report.figures.raters[1].ratings, len(report.named_ratings)) == (1, 1)
