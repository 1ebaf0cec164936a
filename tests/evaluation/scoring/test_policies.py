from dataclasses import replace

import pytest

from evaluation.scoring.campaign_policy import (
    check_policy,
    choose_policy,
    copy_policy,
    make_default,
    policy_of,
)
from evaluation.scoring.grade_changes import grade_changes
from evaluation.scoring.models import Policy
from evaluation.scoring.policies import create_policy, revise_policy, set_questionnaire_rules
from evaluation.scoring.rules import student_rules
from evaluation.scoring.runs import finished_runs, start_trial
from models_engine.rules import ModelSettings
from models_engine.scales import FOUR_LEVEL
from surveys.base.errors import Refused
from surveys.base.models import AuditEvent
from surveys.campaigns.lifecycle import close_campaign
from surveys.campaigns.models import Campaign, Comment
from surveys.indicators.models import Questionnaire
from tests.cast import LAYOUT, item
from tests.evaluation.scoring.terms import (
    MIXED,
    ask,
    close_with,
    finish,
    flat_layout,
    result,
    run_of,
    use_policy,
)


def test_an_edit_makes_a_new_version_and_a_stale_edit_is_refused(cast):
    first = create_policy("Senate", {}, cast.office)
    assert revise_policy(first, "Senate", {}, cast.office) == first
    second = revise_policy(first, "Senate", {"trim": 0.1}, cast.office)
    first.refresh_from_db()
    assert (first.rules["trim"], second.rules["trim"], second.version) == (0, 0.1, 2)
    with pytest.raises(Refused, match="newer version"):
        revise_policy(first, "Senate", {"trim": 0.2}, cast.office)
    with pytest.raises(Refused, match="already has this name"):
        create_policy("Senate", {}, cast.office)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"threshold": 2}, "Fewest ballots for a result must be a whole number from 3"),
        ({"trim": None}, "Ballots trimmed at each end must be a number"),
        ({"cutoffs": [4, 3]}, "no setting called"),
        ({"rater_weights": {"student": 1, "dean": 1}}, "no setting called dean"),
        ({"rater_weights": {"peer": 1}}, "students' weight"),
        ({"quotas": [0.7, 0.7]}, "add up to 1 at most"),
    ],
)
def test_senseless_rules_are_refused(cast, rules, message):
    with pytest.raises(Refused, match=message):
        create_policy("Bad", rules, cast.office)
    assert not Policy.objects.exists()


@pytest.mark.parametrize("as_default", [False, True])
def test_a_campaign_follows_its_policy_until_it_opens_and_never_after(cast, as_default):
    first = create_policy("Senate", {}, cast.office)
    if as_default:
        make_default(first, cast.office)
    else:
        choose_policy(cast.campaign, first, cast.office)
    second = revise_policy(first, "Senate", {"trim": 0.1}, cast.office)
    assert policy_of(cast.campaign) == second
    cast.open()
    third = revise_policy(second, "Senate", {"trim": 0.2}, cast.office)
    assert policy_of(cast.add_campaign("Next")) == (third if as_default else None)
    make_default(create_policy("Other", {}, cast.office), cast.office)
    assert policy_of(cast.campaign) == second


def test_a_change_after_opening_needs_a_reason_and_is_audited(cast):
    cast.open()
    policy = create_policy("Late", {"trim": 0.1}, cast.office)
    make_default(policy, cast.office)
    with pytest.raises(Refused, match="Say why"):
        choose_policy(cast.campaign, policy, cast.office, "  ")
    assert policy_of(cast.campaign) is None
    choose_policy(cast.campaign, policy, cast.office, "The senate decided")
    assert policy_of(cast.campaign) == policy
    assert AuditEvent.objects.get(reason="The senate decided").actor == cast.office


def test_imported_ratings_take_a_policy_without_a_reason_until_their_first_run(cast):
    close_with(cast, {cast.teaching: MIXED})
    Campaign.objects.update(fingerprint="imported")
    policy = use_policy(cast, trim=0.2)
    run = run_of(cast)
    assert (run.policy, run.policy_change) == (policy, "")
    with pytest.raises(Refused, match="Say why"):
        choose_policy(cast.campaign, None, cast.office)


def test_a_copied_campaign_keeps_the_choice_of_policy(cast):
    policy, copy = use_policy(cast, trim=0.1), cast.add_campaign("Next")
    copy_policy(cast.campaign, copy, cast.office)
    assert policy_of(copy) == policy


def test_a7_a_threshold_under_the_campaigns_is_refused(cast):
    cast.open()
    cast.vote(cast.teaching, MIXED[:2], ["Only two of us answered"])
    cast.vote(cast.colleague_teaching, MIXED[:4], ["Only four of us answered"])
    close_campaign(cast.campaign, cast.office)
    run, lax = run_of(cast), create_policy("Lax", {"threshold": 3}, cast.office)
    with pytest.raises(Refused, match="promises students at least 5"):
        choose_policy(cast.campaign, lax, cast.office, "To see more")
    with pytest.raises(Refused, match="promises students at least 5"):
        start_trial(run, cast.office, lax)
    assert student_rules(lax, cast.questionnaire, 5).threshold == 5
    assert result(run_of(cast), cast.colleague_teaching).status == "withheld"
    assert not Comment.objects.exists()


def test_cut_offs_and_weights_belong_to_one_questionnaire_and_its_later_versions(cast):
    weights = {"A1": 1, "A2": 0, "B1": 0, "B2": 3}
    policy = set_questionnaire_rules(
        use_policy(cast), cast.questionnaire, None, cutoffs=[4.8, 4, 3, 2], manual_weights=weights
    )
    other = Questionnaire(name="Labs", definition=flat_layout(FOUR_LEVEL).to_data())
    reworded = Questionnaire(family=cast.questionnaire.family, definition=LAYOUT.to_data())
    assert student_rules(policy, other, 5).cutoffs == ()
    assert student_rules(policy, reworded, 5).manual_weights == weights
    close_with(cast, {cast.teaching: MIXED})
    row = result(run_of(cast), cast.teaching)
    assert (row.score, row.grade) == (4.75, 1)


@pytest.mark.parametrize(
    ("specifics", "message"),
    [
        ({"cutoffs": [82, 67, 52]}, "needs 4 cut-offs between 1 and 5"),
        ({"cutoffs": [2, 3, 4, 4.5]}, "falling order"),
        ({"manual_weights": {"A1": 1}}, "No weight is given for A2"),
    ],
)
def test_rules_that_do_not_fit_the_questionnaire_are_not_saved(cast, specifics, message):
    policy = create_policy("Senate", {}, cast.office)
    with pytest.raises(Refused, match=message):
        set_questionnaire_rules(policy, cast.questionnaire, cast.office, **specifics)
    assert Policy.objects.count() == 1


def test_the_readiness_check_blocks_a_policy_that_no_longer_fits(cast):
    weights = dict.fromkeys(["A1", "A2", "B1", "B2"], 1)
    set_questionnaire_rules(use_policy(cast), cast.questionnaire, None, manual_weights=weights)
    assert check_policy(cast.campaign) == []
    ask(cast, replace(LAYOUT, indicators=(*LAYOUT.indicators, item("C"))))
    [finding] = check_policy(cast.campaign)
    assert finding.blocks
    assert finding.message.endswith("“Lectures”. No weight is given for C.")


def test_the_readiness_check_warns_of_a_weighted_group_that_is_never_asked(cast):
    use_policy(cast, rater_weights={"student": 0.8, "peer": 0.2})
    [finding] = check_policy(cast.campaign)
    assert (finding.blocks, finding.message.endswith("Peers.")) == (False, True)
    cast.campaign.choices.create(group="peer", questionnaire=cast.questionnaire)
    assert check_policy(cast.campaign) == []


def test_a_trial_shows_whose_grade_would_change_and_keeps_no_detail(cast):
    one_harsh = [[0] * 5] + [[4] * 5] * 5
    close_with(cast, {cast.teaching: one_harsh, cast.colleague_teaching: [[3] * 5] * 6})
    run = run_of(cast)
    trial = finish(start_trial(run, cast.office, create_policy("Trim", {"trim": 0.2}, None)))
    [change] = grade_changes(run, trial)
    assert (change.teaching_id, change.direction) == (cast.teaching.pk, "up")
    assert (change.before.score, change.before.grade_name.en) == (4.33, "Good")
    assert (change.after.score, change.after.grade_name.en) == (5, "Excellent")
    row, analysis = result(trial, cast.teaching), trial.analyses.get()
    assert (row.detail, row.exact, row.weighted, row.se) == ({}, None, None, None)
    assert (analysis.account, analysis.trained, analysis.departments.count()) == ({}, None, 0)
    assert (list(finished_runs(cast.campaign)), policy_of(cast.campaign)) == ([run], None)
    with pytest.raises(Refused, match="needs a finished run"):
        start_trial(trial, cast.office, None)


def test_losing_a_grade_or_a_result_is_a_change_and_a_new_score_alone_is_not(cast):
    sparse, small, steady = cast.teaching, cast.colleague_teaching, cast.outsider_teaching
    close_with(cast, {sparse: MIXED * 2, small: MIXED, steady: [[3] * 5] * 11 + [[2] * 5]})
    cast.campaign.boxes.filter(teaching=sparse).update(invited=99)
    run = run_of(cast)
    strict = create_policy(
        "Strict", {"threshold": 7, "low_response": "ungraded", "trim": 0.1}, None
    )
    trial = finish(start_trial(run, cast.office, strict))
    changes = {change.teaching_id: change for change in grade_changes(run, trial)}
    assert {pk: (c.direction, c.after.status, c.result_id) for pk, c in changes.items()} == {
        sparse.pk: ("other", "scored", result(trial, sparse).pk),
        small.pk: ("other", "withheld", result(trial, small).pk),
    }
    assert (changes[small.pk].distance, grade_changes(run, run)) == (0, [])
    assert result(trial, steady).score != result(run, steady).score


def test_a_trial_of_a_network_gives_the_scores_that_the_run_showed_beside(cast):
    close_with(cast, {cast.teaching: MIXED * 2, cast.colleague_teaching: MIXED[1:] * 2})
    run = run_of(cast, ModelSettings(seed=3))
    trial = finish(start_trial(run, cast.office, None, "eda_bp"))
    assert trial.analyses.get().official == "eda_bp"
    assert result(trial, cast.teaching).score == round(result(run, cast.teaching).eda_bp, 2)
