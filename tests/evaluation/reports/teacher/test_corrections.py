"""Earlier versions stay readable, so no two versions' means may differ by one teaching."""

import pytest

from evaluation.reports.dashboards.scope import scope_for
from evaluation.reports.teacher.building import read_report
from evaluation.scoring.models import TeachingResult
from evaluation.scoring.voiding import restore_teaching, void_teaching
from surveys.campaigns.lifecycle import close_campaign
from tests.evaluation.reports.dashboards.scored import add_teachers, ballots, run_again, score
from tests.evaluation.reports.publishing_steps import change_rules, page, pdf

BOTH = ["Mathematics", "Whole university"]


@pytest.fixture
def votes(cast):
    """For four teachers in mathematics and seven in arts."""
    more = [*add_teachers(cast, cast.maths, 2, "M"), *add_teachers(cast, cast.arts, 6, "A")]
    return dict.fromkeys(more, ballots(3, 3, 3, 3, 3, 3))


def correct(cast, *, void=None, restore=None, publish=True):
    if void:
        void_teaching(cast.campaign, void, "The wrong teacher.", cast.office)
    if restore:
        restore_teaching(cast.campaign, restore, "The right one after all.", cast.office)
    return run_again(cast, publish=publish, reason="A slip.")


def result_in(run, teaching):
    return TeachingResult.objects.get(analysis__run=run, teaching=teaching).pk


def means(run, teaching, viewer=None):
    report = read_report(result_in(run, teaching), viewer or teaching.teacher)
    return [reference.name for reference in report.figures.references]


def test_a_correction_leaves_out_each_mean_that_loses_a_teaching(cast, votes, client_of):
    first = score(cast, votes, publish=True)
    preview = correct(cast, void=cast.colleague_teaching, publish=False)
    second = correct(cast)
    assert means(first, cast.teaching) == BOTH
    assert means(second, cast.teaching) == means(preview, cast.teaching, cast.office) == []
    assert means(second, cast.outsider_teaching) == ["Arts"]
    client, pk = client_of(cast.teacher), result_in(second, cast.teaching)
    for text in (page(client, "report", pk), pdf(client, "report-pdf", pk)):
        assert "This version has no comparison" in text and "Whole university" not in text
    assert means(correct(cast, restore=cast.colleague_teaching), cast.teaching) == BOTH


def test_a_restored_teacher_has_no_earlier_means_to_subtract(cast, votes):
    cast.open()
    for teaching in (cast.teaching, cast.colleague_teaching, *votes):
        cast.vote(teaching, ballots(3, 3, 3, 3, 3))
    close_campaign(cast.campaign, cast.office)
    correct(cast, void=cast.colleague_teaching)
    second = correct(cast, restore=cast.colleague_teaching)
    assert (means(second, cast.teaching), means(second, cast.colleague_teaching)) == ([], BOTH)


def test_a_change_of_rules_keeps_the_means_unless_it_withholds_a_teaching(cast, votes):
    score(cast, votes, publish=True)
    change_rules(cast, weighting="equal")
    assert means(correct(cast), cast.teaching) == BOTH
    change_rules(cast, threshold=6)  # the colleague has five ballots
    assert means(correct(cast), cast.teaching) == []


def test_a_mean_that_the_first_version_held_back_stays_out(cast):
    [third] = add_teachers(cast, cast.maths, 1)
    first = score(cast, {third: ballots(3, 3, 3, 3, 3)}, publish=True)
    assert means(first, cast.teaching) == ["Whole university"]
    assert means(correct(cast, void=cast.outsider_teaching), cast.teaching) == []


def test_a_head_loses_the_university_mean_when_a_teaching_elsewhere_is_voided(cast, votes):
    first = score(cast, votes, publish=True)
    inside = correct(cast, void=cast.colleague_teaching)
    outside = correct(cast, void=cast.outsider_teaching, restore=cast.colleague_teaching)
    shown = [bool(scope_for(cast.head, run.pk).university) for run in (first, inside, outside)]
    assert shown == [True, True, False]
    assert means(outside, cast.teaching, cast.head) == ["Mathematics"]


def test_a_corrected_report_takes_no_more_queries(
    cast, votes, client_of, django_assert_max_num_queries
):
    score(cast, votes, publish=True)
    pk = result_in(correct(cast, void=cast.outsider_teaching), cast.teaching)
    client = client_of(cast.teacher)
    page(client, "report", pk)
    with django_assert_max_num_queries(10):
        page(client, "report", pk)
