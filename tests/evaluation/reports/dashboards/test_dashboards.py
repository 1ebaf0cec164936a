import re

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from evaluation.reports.charts import plots
from evaluation.reports.charts.drawing import draw
from evaluation.reports.charts.theme import NARROW
from evaluation.reports.models import Chart
from evaluation.scoring.campaign_policy import choose_policy
from evaluation.scoring.models import TeachingResult
from evaluation.scoring.policies import create_policy
from evaluation.scoring.runs import start_trial
from evaluation.scoring.voiding import void_teaching
from surveys.roster.models import Department
from tests.cast import work_off
from tests.evaluation.reports.dashboards.scored import (
    add_teachers,
    ballots,
    get,
    run_again,
    score,
    summary_text,
    words,
    workbook,
)

PAGES = ("dashboard", "dashboard-teachings", "dashboard-teachers")


def stats(response):
    return {stat.label: stat.value for stat in response.context["overview"].stats}


def tables(response):
    return {f.table.title: f.table.texts() for f in response.context["overview"].figures}


def test_the_overview_gives_means_distributions_and_departments(cast, client_of):
    page = get(client_of(cast.office), "dashboard", run := score(cast))
    assert stats(page) == {
        "Mean score": "3.18",
        "Teachings scored": "3",
        "Teachers": "3",
        "Response rate": "94%",
    }
    shown = tables(page)
    assert [row[1] for row in shown["Grades"]] == ["1", "0", "1", "1", "0"]
    assert sum(int(row[2]) for row in shown["Scores"]) == 3
    assert [row[:2] for row in shown["Departments compared"]] == [
        ["Mathematics", "3.85"],
        ["Arts", "1.83"],
    ]
    assert shown["Response rates"][0] == ["Mathematics", "11", "12", "92%"]
    heat = page.context["overview"].heat_map.rows
    assert [row[1].shade for row in heat[:2]] == [7, 1]
    assert f"department={cast.maths.pk}" in heat[0][0].href
    assert reverse("campaign-publish", args=[run.campaign_id]) in page.text


def test_a_department_leads_down_to_teachers_and_those_worth_a_visit(cast, client_of):
    run = score(cast, {cast.colleague_teaching: ballots(1, 1, 1, 1, 1)})
    page = get(client_of(cast.office), "dashboard", run, department=cast.maths.pk)
    assert [row[:2] for row in tables(page)["Teachers compared"]] == [
        ["Person teacher", "4.50"],
        ["Person colleague", "2.00"],
    ]
    assert page.context["overview"].heat_map.texts()[0] == ["Person teacher", *["4.50"] * 4]
    (visit,) = page.context["overview"].visits
    assert (visit["teacher"], visit["visit"]) == (
        "Person colleague",
        "Clearly below its department",
    )
    assert reverse("report", args=[visit["pk"]]) in page.text
    assert reverse("dossier", args=[cast.colleague.pk]) in page.text


def test_a_head_sees_only_published_results_of_their_own_departments(cast, client_of):
    run, head = (
        score(cast, {cast.outsider_teaching: ballots(3, 3, 3, 3, 2, 3)}),
        client_of(cast.head),
    )
    for route in PAGES:
        assert head.get(reverse(route, args=[run.pk])).status_code == 404
    assert not head.get(reverse("dashboards")).context["page"]

    run = run_again(cast, publish=True)
    everything = " ".join(words(get(head, route, run)) for route in PAGES)
    everything += str([f.spec for f in get(head, "dashboard", run).context["overview"].figures])
    everything += str(workbook(head, run))
    assert "Person colleague" in everything
    for secret in ("outsider", "Arts", "AR101", "3.83", "University"):
        assert secret not in everything
    # In the university the colleague is third, which would say where the outsider lies.
    assert [row["rank"].place for row in get(head, "dashboard-teachings", run).context["rows"]] == [
        1,
        2,
    ]
    assert not get(head, "dashboard-teachings", run, teacher=cast.outsider.pk).context["rows"]
    theirs = f"?department={cast.arts.pk}"
    for route in (*PAGES, "run-models"):
        assert head.get(reverse(route, args=[run.pk]) + theirs).status_code == 404
    for route in ("dashboard-workbook", "dashboard-summary"):
        assert head.post(reverse(route, args=[run.pk]) + theirs).status_code == 404
    assert client_of(cast.teacher).get(reverse("dashboard", args=[run.pk])).status_code == 404


def test_a_head_gets_the_university_mean_once_the_others_are_a_crowd(cast, client_of):
    others = add_teachers(cast, cast.arts, 4)
    run = score(cast, dict.fromkeys(others, ballots(3, 3, 3, 3, 3)), publish=True)
    assert stats(get(client_of(cast.head), "dashboard", run))["University mean"] == "3.65"
    assert "University mean" not in stats(get(client_of(cast.other_head), "dashboard", run))


def test_a_faculty_head_sees_the_departments_under_it(cast, client_of):
    faculty = Department.objects.create(name="Sciences")
    Department.objects.exclude(pk=faculty.pk).update(parent=faculty)
    cast.head.heads.add(faculty)
    run = score(cast, publish=True)
    for viewer in (cast.head, cast.office):
        compared = tables(get(client_of(viewer), "dashboard", run))["Departments compared"]
        assert [row[0] for row in compared] == ["Mathematics", "Arts"]
    assert "Sciences" not in words(get(client_of(cast.other_head), "dashboard", run))


def test_means_follow_departments_that_move_after_the_run(cast, client_of):
    old, new = (Department.objects.create(name=name) for name in ("Old", "New"))
    Department.objects.filter(pk__in=[cast.maths.pk, cast.arts.pk]).update(parent=old)
    run, office = score(cast, publish=True), client_of(cast.office)

    def seen(department):
        page = get(office, "dashboard", run, department=department.pk)
        return page.context["overview"] and (stats(page), tables(page))

    before = seen(old)
    Department.objects.filter(pk=cast.arts.pk).update(parent=new)
    assert [seen(faculty)[0]["Mean score"] for faculty in (old, new)] == ["3.85", "1.83"]
    Department.objects.filter(pk=cast.maths.pk).update(parent=new)
    assert (seen(old), seen(new)) == (None, before)
    report = get(office, "report", TeachingResult.objects.get(teaching=cast.teaching))
    assert "Old: 3.18" in words(report)  # as it was published


def test_a3_a_withheld_ballot_changes_no_page_chart_workbook_or_summary(cast, client_of):
    small, office = cast.add_teaching("MA101-03", cast.teacher), client_of(cast.office)
    run = score(cast, {small: ballots(4)}, learners=True)

    def seen(run):
        pages = [get(office, route, run) for route in (*PAGES, "run-models")]
        figures = [*pages[0].context["overview"].figures]
        figures += [f for section in pages[-1].context["sections"] for f in section.figures]
        book = workbook(office, run)
        del book["About"]
        texts = [*map(words, pages), summary_text(office, run)]
        texts = [re.sub(r"Run:? \d", "", text) for text in texts]
        return texts, [figure.spec for figure in figures], book

    before = seen(run)
    cast.campaign.boxes.filter(teaching=small).update(answers=bytes(5))
    assert seen(run_again(cast, learners=True)) == before
    best = get(office, "dashboard-teachers", run).context["page"][0]
    assert (best.score, best.teachings, best.ballots) == (4.5, 1, 6)


def test_a_voided_teaching_is_listed_but_enters_no_figure(cast, client_of):
    score(cast)
    void_teaching(cast.campaign, cast.outsider_teaching, "Wrong teacher", cast.office)
    run, office = run_again(cast), client_of(cast.office)
    assert stats(get(office, "dashboard", run))["Mean score"] == "3.85"
    (row,) = get(office, "dashboard-teachings", run, flag="voided").context["rows"]
    assert (row["unscored"], row["score"], row["rank"]) == ("Voided", None, None)
    assert "No teaching here was scored" in words(
        get(office, "dashboard", run, department=cast.arts.pk)
    )


def test_a_trial_has_no_dashboard(cast, client_of):
    trial = start_trial(score(cast), cast.office, None, "shrunken")
    work_off()
    assert client_of(cast.office).get(reverse("dashboard", args=[trial.pk])).status_code == 404


def test_lists_search_sort_and_survive_nonsense(cast, client_of):
    second = cast.add_teaching("MA102-01", cast.teacher)
    run, office = score(cast, {second: ballots(2, 2, 2, 2, 2)}), client_of(cast.office)

    def scores(**query):
        return [
            r["score"] for r in get(office, "dashboard-teachings", run, **query).context["rows"]
        ]

    assert scores() == [4.5, 3.2, 3.0, 1.83]
    assert scores(sort="score") == [1.83, 3.0, 3.2, 4.5]
    assert scores(q="ma101 COLLEAGUE") == [3.2]
    assert scores(grade=2) == [3.2, 3.0]
    assert scores(tier="9" * 18) == []
    assert scores(sort="x", page="x", flag="?", grade="²", q="\0") == scores()
    teachers = get(office, "dashboard-teachers", run, sort="-teachings").context["page"]
    assert [(t.name, t.score) for t in teachers][:2] == [
        ("Person teacher", 3.75),
        ("Person colleague", 3.2),
    ]
    assert len(get(office, "dashboard-teachers", run, q="OUTSIDER").context["page"]) == 1
    assert office.get(reverse("dashboard", args=[run.pk]), {"questionnaire": 0}).status_code == 404


def test_quota_luck_and_ties_are_shown(cast, client_of):
    choose_policy(cast.campaign, create_policy("Half", {"quotas": [0.5]}, cast.office), cast.office)
    run = score(cast, {cast.colleague_teaching: ballots(4, 4, 4, 3, 3, 3)})
    office = client_of(cast.office)
    assert "2 teachings tie at the edge of a quota" in words(get(office, "dashboard", run))
    page = get(office, "dashboard-teachings", run, flag="tie")
    assert [row["rank"].place for row in page.context["rows"]] == [1, 1]
    assert f"{page.context['rows'][0]['quota_luck']:.0%}" in words(page)


def test_the_trend_follows_published_terms_and_marks_changed_rules(cast, client_of):
    score(cast, publish=True)
    for name in ("Never published", "Resits"):
        cast.campaign = cast.add_campaign(name)
        policy = create_policy(name, {"weighting": "equal"}, cast.office)
        choose_policy(cast.campaign, policy, cast.office)
        run = score(cast, {cast.teaching: ballots(4, 4, 4, 4, 4)})
    trend = tables(get(client_of(cast.office), "dashboard", run, department=cast.maths.pk))["Trend"]
    assert [row[:2] for row in trend] == [["End of term", "3.85"], ["Resits *", "4.10"]]


def test_charts_are_drawn_after_the_first_page_and_then_kept(cast, client_of):
    run, office = score(cast), client_of(cast.office)
    first = get(office, "dashboard", run)
    assert (first.text.count("hx-get"), Chart.objects.count()) == (1, 0)
    follow_up = office.get(reverse("dashboard", args=[run.pk]), headers={"HX-Request": "true"})
    assert follow_up.text.count("hx-swap-oob") == 4
    assert Chart.objects.count() == 8  # wide and for a phone
    again = get(office, "dashboard", run).text
    assert again.count('class="marks"') == 8
    assert "hx-get" not in again and " style=" not in again


def test_a_long_name_is_cut_short_in_a_chart():
    spec = plots.bars(["Arts", "Electrical and Electronic Engineering"], {"": [1, 2]}, "Score")
    assert "Engineering<" in draw(spec)
    assert re.search(r">Electrical[^<]*…<", draw(spec | NARROW))


def test_query_counts_do_not_grow_with_rows(cast, client_of):
    def counts(run):
        found = []
        for viewer in (cast.office, cast.head):
            client = client_of(viewer)
            get(client, "dashboard", run)
            for route in PAGES:
                with CaptureQueriesContext(connection) as queries:
                    get(client, route, run)
                # The campus is read again now and then, whatever the page.
                found.append(sum("base_campus" not in query["sql"] for query in queries))
        return found

    few = counts(score(cast, publish=True))
    more = add_teachers(cast, cast.maths, 3) + [
        add_teachers(cast, Department.objects.create(name=name), 1, name)[0] for name in "PQR"
    ]
    cast.campaign = cast.add_campaign("Larger")
    many = counts(score(cast, dict.fromkeys(more, ballots(0, 1, 2, 3, 4)), publish=True))
    assert many == few
    assert max(many) <= 22
