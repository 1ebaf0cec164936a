from datetime import timedelta

from django.utils import timezone

from evaluation.scoring.policies import create_policy
from surveys.base.campus import describe_campus
from surveys.campaigns.lifecycle import close_campaign
from surveys.campaigns.models import Campaign
from surveys.roster.models import Department
from tests.evaluation.site.api.calling import Api

LAYOUT = {
    "scale": {"name": "four-level"},
    "indicators": [{"wording": {"en": "Teaching"}, "children": [{"wording": {"zh": "讲解清楚"}}]}],
}


def in_days(days):
    return f"{timezone.now() + timedelta(days=days):%Y-%m-%d}T23:59"


def test_a_questionnaire_is_made_edited_and_deleted(office):
    made = office("POST", "questionnaires/", {"name": "Labs", "layout": LAYOUT}, 201)
    path, layout = f"questionnaires/{made['id']}/", made["layout"]
    assert [option["points"] for option in layout["scale"]["options"]] == [45, 60, 75, 90]
    assert layout["indicators"][0]["children"][0]["code"] == "Q1"
    edit = {"name": "Labs II", "layout": layout, "stamp": office.get(path)["stamp"]}
    assert office("PUT", path, edit)["layout"] == layout
    assert office("PUT", path, edit, 409)["error"]["code"] == "conflict"
    office("DELETE", path, status=204)
    office.get(path, 404)


def test_a_layouts_faults_are_the_editors(office):
    twice = {**LAYOUT, "indicators": [{"code": "A", "wording": {"en": "Clear"}}] * 2}
    error = office("POST", "questionnaires/", {"name": "Labs", "layout": twice}, 422)["error"]
    assert error["details"] == [
        {"field": "layout", "message": "The code A is used more than once."}
    ]


def test_b5_editing_a_questionnaire_in_use_makes_a_version(cast, office):
    cast.open()
    path = f"questionnaires/{cast.questionnaire.pk}/"
    before = office.get(path)
    assert office("PUT", path, {"name": "Lectures", "layout": before["layout"]})["version"] == 1
    assert office("PUT", path, {"name": "Lectures", "layout": LAYOUT})["version"] == 2
    assert office.get(path) == before
    assert [row["version"] for row in office.rows("questionnaires/?frozen=false")] == [2]
    assert [row["version"] for row in office.rows("questionnaires/?sort=-version")] == [2, 1]


def test_a_campaign_goes_from_draft_to_closed_and_back(cast, office):
    describe_campus("Test", "Asia/Shanghai", "en")
    new = {"term": cast.term.pk, "name": "Mid", "opens_at": in_days(1), "closes_at": in_days(9)}
    made = office("POST", "campaigns/", new, 201)
    assert made["closes_at"] == f"{in_days(9)}:00+08:00"
    path = f"campaigns/{made['id']}/"
    assert office.get(path + "readiness/")["ready"] is False
    office("POST", path + "open/", status=422)
    choices = {"questionnaires": [{"questionnaire": cast.questionnaire.pk}]}
    named = {"id": cast.questionnaire.pk, "name": "Lectures"}
    assert office("PUT", path + "questionnaires/", choices)["questionnaires"] == [
        {"group": "student", "course_type": "", "questionnaire": named}
    ]
    assert office("POST", path + "schedule/")["state"] == "scheduled"
    assert office("DELETE", path + "schedule/")["state"] == "draft"
    assert office.finish(office("POST", path + "open/", status=202))["state"] == "done"
    assert office.get(path)["totals"] == {"teachings": 3, "invited": 18, "ballots": 0, "rate": 0}
    assert "no longer" in office("PATCH", path, {"threshold": 3}, 422)["error"]["message"]
    assert office("PATCH", path, {"name": "Mid-term"})["sends_invitations"] is True
    assert office("POST", path + "remind/", status=202)["kind"] == "send-digests"
    office("DELETE", path, status=422)
    assert office("POST", path + "close/")["state"] == "closed"
    assert office("POST", path + "reopen/", {"closes_at": in_days(3)})["state"] == "open"


def test_a_refused_campaign_leaves_nothing_behind(cast, office):
    new = {"term": cast.term.pk, "name": "Mid", "opens_at": in_days(1), "closes_at": in_days(9)}
    exception = {"questionnaire": cast.questionnaire.pk, "course_type": "Lab"}
    office("POST", "campaigns/", {**new, "questionnaires": [exception]}, 422)
    office("POST", "campaigns/", {**new, "threshold": 2}, 422)
    office("POST", "campaigns/", {**new, "closes_at": "9999-12-31T23:59"}, 400)
    assert Campaign.objects.count() == 1


def test_a_section_gets_and_loses_its_own_dates(cast, office):
    path = f"campaigns/{cast.campaign.pk}/windows/"
    own = f"{path}{cast.teaching.section_id}/"
    window = office("PUT", own, {"opens_at": in_days(2), "closes_at": in_days(20)})
    assert office.rows(path) == [window]
    office("DELETE", own, status=204)
    assert office.rows(path) == []


def test_who_has_finished_is_paged_filtered_and_hidden_from_their_teacher(cast, office):
    cast.open()
    cast.vote(cast.teaching, [[4] * 5] * 2)
    path = f"campaigns/{cast.campaign.pk}/completion/"
    finished = [row["number"] for row in office.rows(path + "?finished=true")]
    assert finished == ["MA101-01-s0", "MA101-01-s1"]
    cast.student.home_class = "1B"
    cast.student.save()
    for query in ("?home_class=1b", "?q=1b"):
        [row] = office.rows(path + query)
        assert (row["number"], row["home_class"]) == (cast.student.number, "1B")
    numbers, link = [], path + "?page_size=7&sort=-number"
    while link:
        page = office.get(link.rpartition("/api/v1/")[2])
        numbers, link = numbers + [row["number"] for row in page["results"]], page["next"]
    assert numbers == sorted(set(numbers), reverse=True) and len(numbers) == page["count"] == 18

    cast.teacher.is_office = True
    cast.teacher.save()
    teacher = Api(cast.teacher)
    assert teacher.rows(path + "?finished=true") == []
    assert [row["finished"] for row in teacher.rows(path + "?number=ma101-01-s0")] == [None]


def test_a_head_counts_only_their_departments(cast):
    cast.open()
    cast.vote(cast.teaching, [[4] * 5] * 3)
    rows = Api(cast.head).rows(f"campaigns/{cast.campaign.pk}/response-rates/?sort=-rate")
    assert [(row["teacher"]["number"], row["rate"]) for row in rows] == [
        ("teacher", 0.5),
        ("colleague", 0),
    ]


def test_a_department_filter_takes_in_the_departments_under_it(cast, office):
    faculty = Department.objects.create(name="Science")
    Department.objects.filter(pk=cast.maths.pk).update(parent=faculty)
    rows = office.rows(f"terms/{cast.term.pk}/teachings/?department={faculty.pk}")
    assert [row["teacher"]["number"] for row in rows] == ["teacher", "colleague"]
    [maths] = office.rows(f"departments/?q={cast.maths.name}")
    assert maths["part_of"] == {"id": faculty.pk, "name": "Science"}


def test_only_the_office_gets_the_counts_of_imported_ratings_as_on_the_pages(cast, office):
    cast.open()
    close_campaign(cast.campaign, cast.office)
    Campaign.objects.update(fingerprint="f")
    path = f"campaigns/{cast.campaign.pk}/response-rates/"
    assert len(office.rows(path)) == 3
    Api(cast.head).get(path, 404)


def test_a_policy_is_read_and_chosen_and_needs_a_reason_after_opening(cast, office):
    create_policy("Trimmed", {"trim": 0.1}, cast.office)
    [policy] = office.rows("policies/?q=trim")
    assert (policy, policy["rules"]["trim"]) == (office.get(f"policies/{policy['id']}/"), 0.1)
    path = f"campaigns/{cast.campaign.pk}/policy/"
    assert office.get(path) == {"policy": None, "reason": ""}
    assert office("PUT", path, {"policy": policy["id"]}) == {"policy": policy, "reason": ""}
    cast.open()
    office("PUT", path, {"policy": None}, 422)
    office("PUT", path, {"policy": None, "reason": "x" * 2001}, 400)
    change = {"policy": None, "reason": "The senate's decision"}
    assert office("PUT", path, change) == change
