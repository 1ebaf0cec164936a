import io
import re
from collections import Counter

import openpyxl
import pytest
import segno
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from surveys.base.models import AuditEvent, Job
from surveys.campaigns.casting import decline_invitation
from surveys.campaigns.completion import students_visible_to
from surveys.campaigns.invitations import changing_roster
from surveys.campaigns.lifecycle import close_campaign
from surveys.campaigns.models import BallotBox, Campaign, Invitation
from surveys.campaigns.response_rates import Totals, campaign_totals
from surveys.roster.models import Enrolment, Person
from tests.cast import work_off

FOURS = [[4] * 5]
PAGES = [
    f"campaign{name}"
    for name in (
        *("", "-edit", "-questionnaires", "-windows", "-window-add", "-observers", "-assign"),
        *("-rates", "-completion", "-qr", "-close", "-reopen", "-open", "-delete"),
    )
]


def addresses(campaign):
    others = ["campaigns", "response-rates", "my-assignments"]
    return [reverse(page, args=[campaign.pk]) for page in PAGES] + [*map(reverse, others)]


def everything_seen_by(clients, campaign):
    pages = [client.get(address) for client in clients for address in addresses(campaign)]
    return [(page.status_code, re.sub(r'value="\w{64}"', "", page.text)) for page in pages]


def test_a2_pages_show_the_same_whatever_a_ballot_says(cast, client_of):
    clients = [client_of(person) for person in (cast.office, cast.head, cast.teacher)]
    cast.open()
    cast.vote(cast.teaching, FOURS * 5)
    before, invitation = cast.box(), cast.unused_invitations()[0]
    seen = []
    for answers, comment in [([0] * 5, "Dreadful"), ([3] * 5, "Splendid")]:
        before.save()
        invitation.save()
        cast.vote(cast.teaching, [answers], [comment])
        seen.append(everything_seen_by(clients, cast.campaign))
    assert seen[0] == seen[1]
    assert sum(status == 200 for status, _ in seen[0]) == 18


def test_a2_an_office_member_cannot_tell_which_of_their_own_students_answered(cast, client_of):
    Person.objects.filter(pk=cast.teacher.pk).update(is_office=True)
    client = client_of(cast.teacher)
    cast.open()
    page = reverse("campaign-completion", args=[cast.campaign.pk])

    def lists():
        queries = ["", "?status=finished", "?status=unfinished", "?sort=finished"]
        return [[(s.pk, s.finished) for s in client.get(page + q).context["rows"]] for q in queries]

    before = lists()
    cast.vote(cast.teaching, FOURS)
    assert lists() == before
    assert [len(rows) for rows in before] == [18, 0, 12, 18]


def test_a_dropped_student_looks_the_same_to_their_teacher_whether_or_not_they_answered(cast):
    cast.teacher.is_office = True
    answered, silent, also_answered, also_silent = cast.students_of(cast.teaching)[:4]
    for student in (answered, silent):
        Enrolment.objects.create(section=cast.outsider_teaching.section, student=student)
    cast.open()
    cast.teaching.boxes.get().invitations.filter(student__in=[answered, also_answered]).update(
        state="used"
    )
    with changing_roster(cast.term.pk):
        cast.teaching.section.enrolments.all().delete()
    seen = {s: s.finished for s in students_visible_to(cast.teacher, cast.campaign)}
    assert (seen[answered], seen[silent]) == (False, False)
    assert not {also_answered, also_silent} & seen.keys()


def test_finished_means_that_nothing_is_left(cast):
    Enrolment.objects.create(section=cast.outsider_teaching.section, student=cast.student)
    cast.open()
    cast.vote(cast.teaching, FOURS * 2)
    students = students_visible_to(cast.office, cast.campaign)
    assert list(students.filter(finished=True)) == [cast.students_of(cast.teaching)[1]]
    decline_invitation(Invitation.objects.get(student=cast.student, state="open"))
    assert students.filter(finished=True).count() == 2
    for finished in (True, False):
        selected = students_visible_to(cast.office, cast.campaign, finished)
        assert set(selected) == set(students.filter(finished=finished))
    assert not students_visible_to(cast.head, cast.campaign).exists()


def test_the_export_is_audited_and_hides_the_owners_students(cast, client_of):
    Person.objects.filter(pk=cast.colleague.pk).update(is_office=True)
    Person.objects.filter(pk=cast.student.pk).update(name="=1+1", home_class="1B")
    client = client_of(cast.colleague)
    cast.open()
    cast.vote(cast.teaching, FOURS)
    cast.vote(cast.colleague_teaching, FOURS)
    client.post(reverse("campaign-completion-export", args=[cast.campaign.pk]))
    work_off()
    file = client.get(reverse("job-file", args=[Job.objects.get().pk]))
    sheet = openpyxl.load_workbook(io.BytesIO(b"".join(file.streaming_content))).active
    rows = list(sheet.iter_rows(min_row=2))
    assert Counter(row[4].value for row in rows) == {
        "No": 11,
        "Yes": 1,
        "Hidden: your own student": 6,
    }
    [(name, home_class)] = [(row[1], row[3]) for row in rows if row[4].value == "Yes"]
    assert (name.value, name.data_type, home_class.value) == ("=1+1", "s", "1B")
    assert AuditEvent.objects.get(action="Exported who has finished").actor == cast.colleague


def test_rates_count_ballots_and_declines_and_a_head_sees_only_their_own(cast, client_of):
    cast.open()
    cast.vote(cast.teaching, FOURS * 4)
    cast.vote(cast.outsider_teaching, FOURS * 3)
    decline_invitation(cast.unused_invitations()[0])
    assert campaign_totals(cast.campaign) == Totals(3, 17, 7)
    head = client_of(cast.head)
    page = head.get(reverse("response-rates"))
    assert (page.context["totals"], page.context["declined"]) == (Totals(2, 11, 4), 1)
    assert [(box.rate, n) for box, n in page.context["rows"]] == [(0, 0), (0.8, 1)]
    assert "AR101" not in page.text
    assert head.get(reverse("response-rates"), {"department": cast.arts.pk}).context["rows"] == []
    declined = head.get(reverse("response-rates"), {"only": "declined"}).context["rows"]
    assert [box.teaching for box, _ in declined] == [cast.teaching]


def test_an_imported_campaign_shows_its_ballots_and_no_rate(cast, client_of):
    Campaign.objects.update(state="closed", fingerprint="f")
    campaign = cast.campaign
    BallotBox.objects.create(
        campaign=campaign,
        teaching=cast.teaching,
        questionnaire=cast.questionnaire,
        opens_at=campaign.opens_at,
        closes_at=campaign.closes_at,
        sealed=True,
        ballots=41,
        imported=41,
    )
    office = client_of(cast.office)
    for route in ("campaign", "campaign-rates"):
        text = office.get(reverse(route, args=[campaign.pk])).text
        assert "<dd>41" in text
        assert "Response rate<" not in text
        assert "Reopen" not in text


def test_the_qr_code_leads_to_the_students_list(cast, client_of, settings):
    settings.SITE_URL = "https://rate.example.edu"
    address = reverse("campaign-qr", args=[cast.campaign.pk])
    assert client_of(cast.teacher).get(address).status_code == 404
    cast.open()
    code = segno.make_qr("https://rate.example.edu/rate/", error="m")
    shown = client_of(cast.teacher).get(address).context["code"]
    assert shown == code.svg_data_uri(omitsize=True, light="white")


@pytest.mark.parametrize("state", ["draft", "open", "closed"])
def test_every_page_answers_in_every_state_to_any_query(cast, client_of, state):
    if state != "draft":
        cast.open()
    if state == "closed":
        close_campaign(cast.campaign, cast.office)
    office = client_of(cast.office)
    nonsense = dict.fromkeys(["q", "sort", "page", "department", "status", "campaign"], "-\0²%")
    for address in [*addresses(cast.campaign)[:-1], reverse("campaign-new")]:
        assert office.get(address, nonsense).status_code in (200, 302), address
        if state != "open":  # whose plain pages the other tests here read
            assert office.get(address).status_code in (200, 302), address


def test_query_counts_do_not_grow_with_the_term(cast, client_of):
    office = client_of(cast.office)
    cast.open()

    def queries():
        with CaptureQueriesContext(connection) as captured:
            everything_seen_by([office], cast.campaign)
        return sum("base_campus" not in query["sql"] for query in captured)

    def grow(start):
        with changing_roster(cast.term.pk):
            for n in range(start, start + 3):
                teaching = cast.add_teaching(f"MA2{n}-01", cast.teacher, students=2)
                cast.campaign.assignments.create(teaching=teaching, rater=cast.head, group="peer")
                cast.campaign.windows.create(
                    section=teaching.section,
                    opens_at=cast.campaign.opens_at,
                    closes_at=cast.campaign.closes_at,
                )
        return queries()

    assert grow(0) == grow(3)
