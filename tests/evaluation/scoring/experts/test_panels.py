from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest
import time_machine
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from evaluation.scoring.campaign_policy import check_policy, choose_policy
from evaluation.scoring.experts.adoption import adopt_weights
from evaluation.scoring.experts.forms import to_choices, to_ratio
from evaluation.scoring.experts.judging import save_judgements, type_matrix
from evaluation.scoring.experts.levels import Assessment, levels_of
from evaluation.scoring.experts.panels import (
    invite_outsider,
    invite_person,
    issue_link,
    open_panel,
    set_closed,
)
from evaluation.scoring.models import Comparison, Expert, Panel
from evaluation.scoring.policies import create_policy
from evaluation.scoring.rules import student_rules
from models_engine.scales import FIVE_GRADE
from surveys.base.errors import Refused
from surveys.base.models import Mail
from tests.cast import LAYOUT, item
from tests.evaluation.scoring.terms import MIXED, ask, close_with, flat_layout, result, run_of

THREE = flat_layout(FIVE_GRADE, 3)
CONSISTENT = "1 3 4\n1/3 1 2\n1/4 1/2 1"
CIRCULAR = "1 9 1/9\n1/9 1 9\n9 1/9 1"
HTMX = {"HX-Request": "true"}
RATIOS = [None, *range(1, 10), *(1 / n for n in range(2, 10))]


def answers(*choices):
    return {
        f"{name}-{n}": value
        for n, choice in enumerate(choices, 1)
        for name, value in zip(("side", "by"), choice, strict=True)
    }


@pytest.fixture
def panel(cast):
    ask(cast, THREE)
    return open_panel(cast.questionnaire, [""], cast.office)


@pytest.fixture
def office(cast, client_of):
    return client_of(cast.office)


@given(st.lists(st.sampled_from(RATIOS), min_size=10, max_size=10))
def test_any_answers_survive_the_form_and_a_suggestion_lowers_cr(ratios):
    assert [to_ratio(choice) for choice in to_choices(ratios)] == ratios
    [level] = levels_of(flat_layout(FIVE_GRADE, 5))
    assessment = Assessment(level, ratios)
    assert assessment.judgement.weights.sum() == pytest.approx(1)
    if worst := assessment.suggestion:
        assert worst.value == pytest.approx(ratios[assessment.place_of(worst)])
        assert worst.cr < assessment.judgement.cr


def test_cr_so_far_is_zero_until_answers_can_contradict_each_other():
    [level] = levels_of(flat_layout(FIVE_GRADE, 4))
    agreeing, circular = [2, 4, 2, None, None, None], [5, 1 / 5, 5, None, None, None]
    assert Assessment(level, agreeing).judgement.cr == pytest.approx(0, abs=1e-9)
    assert not Assessment(level, agreeing).counts
    assert not Assessment(level, circular).judgement.consistent


def test_a_group_is_shown_with_what_it_covers():
    top, group, _ = levels_of(LAYOUT)
    assert top.contents[0][1] == group.names
    assert group.contents == []


def test_a_removed_expert_saves_nothing(cast, panel):
    expert = invite_person(panel, cast.teacher, cast.office)
    Expert.objects.all().delete()
    with pytest.raises(Refused, match="no longer on this panel"):
        save_judgements(expert, "", [1, 1, 1])


def test_the_office_opens_a_panel_at_chosen_levels_and_invites_by_mail(cast, office, settings):
    settings.EMAIL_HOST = "localhost"
    office.post(reverse("panel-new", args=[cast.questionnaire.pk]), {"levels": [0, 2]})
    panel = Panel.objects.get()
    assert panel.nodes == ["", "B"]
    invite = reverse("panel-invite", args=[panel.pk])
    assert "invited by e-mail" in office.post(invite, {"person": "TEACHER"}, follow=True).text
    assert "already on this panel" in office.post(invite, {"person": "person teacher"}).text
    assert "Nobody on the roster" in office.post(invite, {"person": "nobody"}).text
    mail = Mail.objects.get()
    assert mail.to == cast.teacher.email
    assert reverse("judgements", args=[Expert.objects.get().pk]) in mail.body


def test_an_expert_sees_cr_and_takes_the_suggestion_without_javascript(cast, panel, client_of):
    expert, client = invite_person(panel, cast.teacher, cast.office), client_of(cast.teacher)
    url = reverse("compare", args=[expert.pk, 1])
    assert "To do" in client.get(reverse("my-judgements")).text
    assert f'full" href="{url}"' in client.get(reverse("judgements", args=[expert.pk])).text
    page = client.post(url, answers(("first", 2), ("first", "")), headers=HTMX).text
    assert "1 / 3" in page and "Pair 2 still needs an answer" in page
    muddled = answers(("first", 2), ("second", 4), ("first", 2))
    for headers in (HTMX, {}):
        page = client.post(url, muddled, headers=headers).text
        assert "Inconsistent · CR 0.881" in page
        assert "“Question Q2” matters more than “Question Q1” (8 out of 9)." in page
    page = client.post(url, muddled | {"accept": 1}, follow=True).text
    assert "Consistent · CR 0.000" in page
    assert Comparison.objects.get().ratios == [1 / 8, 1 / 4, 2]
    assert "Done" in client.get(reverse("my-judgements")).text


def test_nobody_answers_for_another_expert_or_after_closing(cast, panel, client_of, office):
    expert = invite_person(panel, cast.teacher, cast.office)
    url, equal = reverse("compare", args=[expert.pk, 1]), answers(*[("equal", "")] * 3)
    assert office.post(url, equal).status_code == 404
    teacher = client_of(cast.teacher)
    assert teacher.get(reverse("panel", args=[panel.pk])).status_code == 404
    assert teacher.get(reverse("compare", args=[expert.pk, 2])).status_code == 404
    set_closed(panel, True, cast.office)
    assert "panel is closed" in teacher.post(url, equal, follow=True).text
    assert not Comparison.objects.exists()


def test_an_outsiders_link_works_until_it_is_replaced_or_expires(cast, panel, office):
    shown = office.post(reverse("panel-invite-outsider", args=[panel.pk]), {"name": "Guest"})
    link, guest = shown.context["link"], Client()
    assert "No mail was sent" in shown.text
    assert link.split("/")[-2] not in str(list(Expert.objects.values()))
    page = guest.post(f"{link}1/", answers(*[("equal", "")] * 3), follow=True).text
    assert "You have finished" in page
    renewed = issue_link(Expert.objects.get(), cast.office)
    assert (guest.get(link).status_code, guest.get(renewed).status_code) == (404, 200)
    with time_machine.travel(timezone.now() + timedelta(days=31)):
        assert guest.post(f"{renewed}1/", {}).status_code == 404
    assert Comparison.objects.get().ratios == [1, 1, 1]


def test_a_typed_matrix_never_replaces_an_invited_experts_answers(cast, panel):
    invite_outsider(panel, "Guest", "", cast.office)
    with pytest.raises(Refused, match="already on this panel"):
        type_matrix(panel, "Guest", "", CONSISTENT, cast.office)


def test_s6_a_typed_matrix_is_read_as_fractions(panel, office):
    typed = {"name": "Committee", "matrix": "1 3 9\n0.33 1 3\n0.11 0.33 1"}
    page = office.post(reverse("panel-matrix", args=[panel.pk, 1]), typed, follow=True).text
    assert Comparison.objects.get().ratios == [3, 9, 3]
    assert "69.2%" in page
    assert ">0.0000<" in page


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ("1 0 9\n1 1 3\n1/9 1/3 1", "Row 1, column 2: 0 is not between 1/9 and 9."),
        ("1 3 9\n3 1 3\n1/9 1/3 1", "Row 2, column 1: 3 is opposite 3, so it should be 1/3."),
        ("1 3\n1/3 1", "must compare 3 indicators, but it compares 2"),
    ],
)
def test_s6_a_bad_matrix_is_refused_naming_the_cell(panel, office, matrix, message):
    typed = {"name": "Committee", "matrix": matrix}
    assert message in office.post(reverse("panel-matrix", args=[panel.pk, 1]), typed).text
    assert not Expert.objects.exists()


def test_only_finished_consistent_judgements_are_adopted(cast, panel, office):
    type_matrix(panel, "Muddled", "", CIRCULAR, cast.office)
    save_judgements(invite_person(panel, cast.teacher, None), "", [9, 9, None])
    with pytest.raises(Refused, match="No expert has finished a consistent"):
        adopt_weights(panel, None, cast.office)
    for name in ("Clear", "Also clear"):
        type_matrix(panel, name, "", CONSISTENT, cast.office)
    page = office.get(reverse("panel", args=[panel.pk])).text
    for words in ("Agreement: 100%", "0.0176", "Not counted", "Muddled: the judgement that most"):
        assert words in page
    page = office.post(reverse("panel-adopt", args=[panel.pk]), {"policy": ""}, follow=True)
    assert "Q1 62.5% · Q2 23.8% · Q3 13.6%" in page.text
    assert len(student_rules(page.context["policy"], cast.questionnaire, 5).judgements[""]) == 2
    with pytest.raises(Refused, match="does not use experts"):
        adopt_weights(panel, create_policy("Equal", {"weighting": "equal"}, None), cast.office)


def test_adopted_weights_score_the_run_and_cannot_drift_after_opening(cast):
    panel = open_panel(cast.questionnaire, [""], cast.office)
    type_matrix(panel, "Committee", "", "1 3\n1/3 1", cast.office)
    policy = adopt_weights(panel, None, cast.office)
    choose_policy(cast.campaign, policy, cast.office)
    close_with(cast, {cast.teaching: MIXED})
    type_matrix(panel, "Committee", "", "1 1/9\n9 1", cast.office)
    assert adopt_weights(panel, policy, cast.office).version == policy.version + 1
    run = run_of(cast)
    assert run.analyses.get().weights == pytest.approx([0.375, 0.375, 0.125, 0.125])
    assert result(run, cast.teaching).score == 4.21


def test_weights_follow_reordered_indicators_and_refuse_different_ones(cast):
    panel = open_panel(cast.questionnaire, [""], cast.office)
    type_matrix(panel, "Committee", "", "1 3\n1/3 1", cast.office)
    policy = adopt_weights(panel, None, cast.office)
    choose_policy(cast.campaign, policy, cast.office)
    ask(cast, replace(LAYOUT, indicators=LAYOUT.indicators[::-1]))
    [matrix] = student_rules(policy, cast.questionnaire, 5).judgements[""]
    assert np.allclose(matrix, [[1, 1 / 3], [3, 1]])
    ask(cast, replace(LAYOUT, indicators=(LAYOUT.indicators[0], item("C"))))
    [finding] = check_policy(cast.campaign)
    assert "not those that the experts compared" in finding.message


def test_an_expert_is_removed_and_an_empty_panel_deleted(cast, panel, office):
    type_matrix(panel, "Committee", "", CONSISTENT, cast.office)
    delete = reverse("panel-delete", args=[panel.pk])
    assert "Only a panel with no experts" in office.post(delete, follow=True).text
    office.post(reverse("expert-remove", args=[Expert.objects.get().pk]))
    assert "no panels yet" in office.post(delete, follow=True).text
