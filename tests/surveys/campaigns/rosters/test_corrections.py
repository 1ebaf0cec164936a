import pytest

from surveys.base.errors import Refused
from surveys.campaigns.lifecycle import close_campaign, mark_answers_seen
from surveys.campaigns.rosters import corrections
from surveys.campaigns.rosters.imports import import_roster
from surveys.roster.departments import delete_department, department_tree, save_department
from surveys.roster.importing import Mode
from surveys.roster.models import Department, Person, Section, SignOff, Teaching, Term
from surveys.roster.sign_offs import list_digest, sign_off, standings
from surveys.roster.terms import delete_term, save_term
from tests.rosters import csv, roster_of


@pytest.fixture
def cross_listed(cast):
    return cast.add_teaching("ST101-01", cast.teacher).section


def test_merged_sections_are_rated_as_one_class(cast, cross_listed):
    corrections.merge_section(cross_listed, cast.teaching.section, cast.office)
    cast.open()
    assert cast.box().invited == 12
    assert not cast.campaign.boxes.filter(teaching__section=cross_listed).exists()


def test_a_merge_can_be_undone(cast, cross_listed):
    corrections.merge_section(cross_listed, cast.teaching.section, cast.office)
    corrections.unmerge_section(cross_listed, cast.office)
    cast.open()
    assert cast.box().invited == 6


def test_merges_stay_put_until_no_student_can_be_invited_again(cast, cross_listed):
    main = cast.teaching.section
    corrections.merge_section(cross_listed, main, cast.office)
    another = cast.add_teaching("PH101-01", cast.teacher).section
    cast.open()
    cast.vote(cast.teaching, [[4, 4, 4, 4, 4]])
    with pytest.raises(Refused, match="twice"):
        corrections.merge_section(another, main, cast.office)
    close_campaign(cast.campaign, cast.office)
    with pytest.raises(Refused, match="twice"):
        corrections.unmerge_section(cross_listed, cast.office)
    mark_answers_seen(cast.campaign)
    corrections.unmerge_section(cross_listed, cast.office)
    assert not main.merged.exists()


def test_merges_make_no_chains_and_lose_no_teacher(cast, cross_listed):
    main, third = cast.teaching.section, cast.add_teaching("PH101-01", cast.teacher).section
    corrections.merge_section(cross_listed, main, cast.office)
    for section, into, cause in (
        (third, cross_listed, "already merged"),
        (main, third, "already merged"),
        (third, third, "another section"),
        (cast.outsider_teaching.section, main, "would not be rated"),
    ):
        with pytest.raises(Refused, match=cause):
            corrections.merge_section(section, into, cast.office)


def test_an_open_campaign_follows_corrections(cast):
    cast.open()
    section = cast.teaching.section
    corrections.add_teacher(section, cast.observer, cast.office)
    corrections.drop_student(section, cast.student, cast.office)
    boxes = cast.campaign.boxes.filter(teaching__section=section)
    assert [box.invited for box in boxes] == [5, 5]
    assert Person.objects.get(pk=cast.observer.pk).is_teacher
    corrections.leave_out_section(section, True, cast.office)
    assert not boxes.all()


def test_what_has_ballots_is_never_deleted(cast):
    cast.open()
    cast.vote(cast.teaching, [[4, 4, 4, 4, 4]])
    corrections.remove_teacher(cast.teaching, cast.office)
    assert Teaching.objects.get(pk=cast.teaching.pk).left_out
    with pytest.raises(Refused, match="Leave it out instead"):
        corrections.delete_section(cast.teaching.section, cast.office)
    with pytest.raises(Refused, match="has a campaign"):
        delete_term(cast.term, cast.office)
    assert cast.box().ballots == 1


def test_a_term_is_deleted_only_without_campaigns(cast, cross_listed):
    corrections.merge_section(cross_listed, cast.teaching.section, cast.office)
    with pytest.raises(Refused, match="has a campaign"):
        delete_term(cast.term, cast.office)
    assert Section.objects.count() == 4
    with pytest.raises(Refused, match="already a term"):
        save_term(Term(), "2026 AUTUMN", cast.office)
    cast.campaign.delete()
    delete_term(cast.term, cast.office)
    assert (Term.objects.count(), Section.objects.count()) == (0, 0)


def test_the_department_tree_has_no_cycles(cast):
    science = Department()
    save_department(science, "Science", None, cast.office)
    save_department(cast.maths, "Mathematics", science, cast.office)
    assert department_tree() == [(0, cast.arts), (0, science), (1, cast.maths)]
    for parent in (science, cast.maths):
        with pytest.raises(Refused, match="part of itself"):
            save_department(science, "Science", parent, cast.office)
    with pytest.raises(Refused, match="already a department"):
        save_department(science, "ARTS", None, cast.office)
    with pytest.raises(Refused, match="Only a department with no"):
        delete_department(science, cast.office)
    save_department(cast.maths, "Mathematics", None, cast.office)
    delete_department(science, cast.office)
    assert Department.objects.count() == 2


def test_a_head_signs_the_list_they_saw_until_it_changes(cast):
    save_department(cast.arts, "Arts", cast.maths, cast.office)
    seen = {one: list_digest(cast.term, one) for one in (cast.maths, cast.arts)}
    with pytest.raises(Refused, match="Only the department's head"):
        sign_off(cast.term, cast.maths, cast.other_head, seen[cast.maths])
    for department, digest in seen.items():
        sign_off(cast.term, department, cast.head, digest)
    corrections.leave_out_teaching(cast.teaching, True, cast.office)
    assert SignOff.objects.get().department == cast.arts
    with pytest.raises(Refused, match="changed while you were reading"):
        sign_off(cast.term, cast.maths, cast.head, seen[cast.maths])


def test_a_department_with_no_active_head_is_signed_from_above(cast):
    save_department(cast.arts, "Arts", cast.maths, cast.office)
    Person.objects.filter(pk=cast.other_head.pk).update(is_active=False)
    assert [row.heads for row in standings(cast.term, cast.office)] == [[cast.head]] * 2


def test_the_merge_page_offers_no_merge_that_an_open_campaign_forbids(
    cast, cross_listed, client_of
):
    office, page = client_of(cast.office), f"/roster/sections/{cross_listed.pk}/merge/"
    assert f'name="which" value="{cast.teaching.section_id}"' in office.get(page).text
    cast.open()
    text = office.get(page).text
    assert "Merges cannot change" in text and 'name="which"' not in text


def test_nobody_takes_their_own_teaching_out_while_it_is_being_rated(cast):
    cast.open()
    by, section = cast.teacher, cast.teaching.section
    replaced = roster_of(csv("Section,Teacher ID", "MA101-01,colleague"), term=cast.term.name)
    for attempt in (
        lambda: corrections.leave_out_section(section, True, by),
        lambda: corrections.leave_out_teaching(cast.teaching, True, by),
        lambda: corrections.remove_teacher(cast.teaching, by),
        lambda: import_roster(replaced, Mode.REPLACE, by),
    ):
        with pytest.raises(Refused, match="your own teaching"):
            attempt()
    corrections.leave_out_teaching(cast.colleague_teaching, True, by)
    assert (cast.box().invited, cast.campaign.boxes.count()) == (6, 2)


def test_a_change_to_a_merged_section_reaches_the_main_ones_box(cast, cross_listed):
    corrections.merge_section(cross_listed, cast.teaching.section, cast.office)
    cast.open()
    corrections.enrol_student(cross_listed, cast.observer, cast.office)
    assert cast.box().invited == 13
    corrections.delete_section(cross_listed, cast.office)
    assert [box.invited for box in cast.campaign.boxes.all()] == [6, 6, 6]
