import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from surveys.base.models import AuditEvent, Job, StoredFile
from surveys.roster.models import Section, SignOff
from tests.cast import make_person, work_off
from tests.rosters import HEADER, ROWS, csv, enrolments, load

GERMAN = csv("Kurs,Matrikel,Telefon,Dozent", "X-1,S1,555-0100,T1")


@pytest.fixture
def office(cast, client_of):
    return client_of(cast.office)


def last_job():
    work_off()
    return Job.objects.latest("pk")


def upload(client, content, term="Spring"):
    data = {"files": SimpleUploadedFile("list.csv", content), "term": term}
    client.post(reverse("roster-import"), data)
    return last_job().outcome["url"]


def test_an_upload_is_previewed_then_imported(office):
    preview = upload(office, csv(HEADER, *ROWS, "Arts,AR1,Drawing,AR1-01,T3,Dora,S4,<script>"))
    page = office.get(preview).text
    assert "Into a new term, Spring" in page
    assert "S4 &lt;script&gt;" in page
    assert enrolments() == set()
    office.post(preview, {"action": "import"})
    assert "Enrolments: 5" in last_job().outcome["message"]
    assert len(enrolments()) == 5
    assert "it was imported" in office.get(preview, follow=True).text


def test_a_mapping_is_remembered_and_other_columns_are_not_kept(office):
    preview = upload(office, GERMAN)
    assert "Found no list with a section column" in office.get(preview).text
    office.post(preview, {"action": "import"})
    assert last_job().kind == "check-roster"
    columns = {"0-section": "0", "0-student_id": "1", "0-teacher_id": "3", "0-term": "99"}
    office.post(preview, {"action": "check", "term": "Spring", **columns})
    office.post(last_job().outcome["url"], {"action": "import"})
    assert last_job().state == "done"
    assert enrolments() == {("X-1", "S1")}
    assert not StoredFile.objects.exists()
    assert "555-0100" not in str(list(Job.objects.values()))
    assert "already has everything" in office.get(upload(office, GERMAN)).text


def test_nothing_is_dropped_unless_chosen_and_previewed(office):
    load(HEADER, *ROWS)
    late = csv("Section,Student ID", "MA1-01,S3")
    office.post(upload(office, late), {"action": "import"})
    assert (last_job().state, len(enrolments())) == ("done", 5)
    preview = upload(office, late)
    assert "enrolments dropped: 2" in office.get(preview).text
    load("Section,Student ID", "MA1-01,S7")
    office.post(preview, {"action": "import", "mode": "replace"})
    assert "changed since the preview" in last_job().error
    assert len(enrolments()) == 6
    office.post(upload(office, late), {"action": "import", "mode": "replace"})
    assert (last_job().state, len(enrolments())) == ("done", 3)


def test_an_unreadable_or_discarded_upload_is_not_kept(office, client_of):
    preview = upload(office, GERMAN)
    colleague = client_of(make_person("second", is_office=True))
    assert "555-0100" not in colleague.get(preview, follow=True).text
    office.post(preview, {"action": "discard"})
    assert not StoredFile.objects.exists()
    assert "list.csv: " in office.get(upload(office, b"PK\x03\x04broken"), follow=True).text
    assert not StoredFile.objects.filter(name="list.csv").exists()
    assert "Choose a file" in office.post(reverse("roster-import")).text


def test_every_page_is_the_offices_alone(cast, office, client_of):
    head = client_of(cast.head)
    for key, routes in (
        (None, "terms term-new roster-import roster-template departments department-new"),
        (cast.term.pk, "term term-edit term-delete term-sign-offs section-new"),
        (cast.teaching.section_id, "section section-edit section-merge section-delete"),
        (cast.maths.pk, "department department-delete"),
    ):
        for route in routes.split():
            address = reverse(route, args=[key] if key else [])
            odd = {"q": "\0%", "page": "x", "sort": "-?", "department": "9" * 30, "state": "?"}
            assert office.get(address, odd, follow=True).status_code == 200, route
            assert head.get(address).status_code == head.post(address).status_code == 404, route


def test_sections_are_searched_filtered_and_sorted(cast, office):
    cast.add_teaching("MA102-01", cast.teacher, students=0)
    cast.outsider_teaching.delete()

    def codes(**query):
        page = office.get(reverse("term", args=[cast.term.pk]), query).context["page"]
        return [section.code for section in page]

    assert codes(q="person COLL") == ["MA101-02"]
    assert codes(state="no-teacher") == codes(department=cast.arts.pk) == ["AR101-01"]
    assert codes(state="no-students") == codes(sort="students")[:1] == ["MA102-01"]
    assert codes(state="team") == codes(state="merged") == []


def test_the_list_of_sections_takes_a_fixed_number_of_queries(cast, office):
    def count():
        with CaptureQueriesContext(connection) as queries:
            office.get(reverse("term", args=[cast.term.pk]))
        return len(queries)

    before = count()
    for n in range(5):
        cast.add_teaching(f"X{n}-01", cast.teacher, students=1)
    assert count() <= before


def test_a_section_is_added_and_filled_by_hand(cast, office):
    new = reverse("section-new", args=[cast.term.pk])
    details = {"code": "01", "course_code": "LA1", "course_name": "Law", "department": cast.arts.pk}
    office.post(new, details)
    assert "already has this section" in office.post(new, {**details, "code": "1"}).text
    section = Section.objects.get(course_code="LA1")

    def change(action, which=""):
        data = {"action": action, "which": which}
        return office.post(reverse("section-change", args=[section.pk]), data, follow=True)

    change("add-teacher", " TEACHER ")
    change("enrol", cast.student.number)
    assert "Nobody has the ID" in change("enrol", "nobody\0").text
    assert change("merge", "x").status_code == 404
    assert "This section is merged" in change("merge", cast.teaching.section_id).text
    assert section.teachings.get().teacher == cast.teacher
    assert section.enrolments.get().student == cast.student


def test_a_term_is_deleted_by_a_job_once_it_has_no_campaign(cast, office):
    page = reverse("term-delete", args=[cast.term.pk])
    assert "has a campaign" in office.post(page, follow=True).text
    cast.campaign.delete()
    office.post(page)
    office.post(page)
    assert last_job().outcome == {"url": reverse("terms")}
    assert not Section.objects.exists()
    assert AuditEvent.objects.get().subject == "2026 autumn"


def test_a_head_signs_off_their_own_list_only(cast, office, client_of):
    head = client_of(cast.head)
    own, other = (reverse("sign-off", args=[cast.term.pk, d.pk]) for d in (cast.maths, cast.arts))
    listing = head.get(reverse("sign-offs")).text
    assert (own in listing, other in listing) == (True, False)
    assert head.get(other).status_code == head.post(other).status_code == 404
    digest = {"digest": head.get(own).context["digest"]}
    office.post(own, digest)
    assert not SignOff.objects.exists()
    head.post(own, digest)
    assert SignOff.objects.get().by == cast.head
    assert "Signed off</span>" in office.get(reverse("term-sign-offs", args=[cast.term.pk])).text
