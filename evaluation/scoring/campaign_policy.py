"""Which policy scores a campaign. It is fixed at opening, before anyone knows who wins."""

from datetime import datetime

from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from evaluation.scoring.describing import policy_title
from evaluation.scoring.models import CampaignPolicy, Policy
from evaluation.scoring.rules import general_rules, named_rules, student_rules
from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.base.prose import paragraph
from surveys.campaigns.findings import Finding
from surveys.campaigns.lifecycle import lock_campaign
from surveys.campaigns.models import Campaign, RaterGroup
from surveys.indicators.models import Questionnaire
from surveys.roster.models import Person

LONGEST_REASON = 2000  # characters, in any reason that is printed on reports


def policy_of(campaign: Campaign) -> Policy | None:
    """The campaign's own choice, or else the default; None means the standard rules.

    Until the campaign opens it follows new versions and new defaults. After that, neither.
    """
    fixed_at = timezone.now()
    if campaign.has_opened:
        fixed_at = campaign.opened_at or campaign.closed_at or campaign.opens_at
    choice = campaign.policy_choices.select_related("policy").order_by("pk").last()
    if choice is None:
        return default_policy(fixed_at)
    return choice.policy if choice.reason else _latest_version(choice.policy, fixed_at)


def default_policy(at: datetime) -> Policy | None:
    defaults = CampaignPolicy.objects.filter(campaign=None, at__lte=at)
    choice = defaults.select_related("policy").order_by("pk").last()
    return _latest_version(choice.policy, at) if choice else None


def _latest_version(policy: Policy | None, at: datetime) -> Policy | None:
    if policy is None:
        return None
    later = Policy.objects.filter(family=policy.family, version__gt=policy.version)
    return later.filter(created_at__lte=at).order_by("version").last() or policy


def reasons_for_change(campaign: Campaign) -> str:
    changes = campaign.policy_choices.exclude(reason="").order_by("pk")
    return "\n".join(changes.values_list("reason", flat=True))


def change_needs_reason(campaign: Campaign) -> bool:
    """Imported ratings had no opening here, so their first run is what fixes the policy."""
    return campaign.runs.exists() if campaign.fingerprint else campaign.has_opened


def check_policy(campaign: Campaign) -> list[Finding]:
    """For the check before opening: why the campaign's policy could not score it."""
    policy, url = policy_of(campaign), reverse("campaign-policy", args=[campaign.pk])
    findings = [Finding(problem, blocks=True, url=url) for problem in misfits(policy, campaign)]
    asked = {RaterGroup.STUDENT, *campaign.choices.values_list("group", flat=True)}
    for group, weight in general_rules(policy)["rater_weights"].items():
        if weight and group not in asked:
            said = _("The policy gives weight to a rater group with no questionnaire: %(group)s.")
            findings.append(Finding(said % {"group": RaterGroup(group).label}, url=url))
    return findings


def copy_policy(source: Campaign, copy: Campaign, by: Person) -> None:
    """Carry a campaign's own choice over to its copy, which then follows the latest version."""
    if choice := source.policy_choices.order_by("pk").last():
        copy.policy_choices.create(policy_id=choice.policy_id, by=by)


def misfits(policy: Policy | None, campaign: Campaign) -> list[str]:
    problems = []
    if (threshold := general_rules(policy)["threshold"]) and threshold < campaign.threshold:
        problems.append(
            _(
                "The policy gives a result from %(policy)s ballots, but this campaign promises "
                "students at least %(campaign)s."
            )
            % {"policy": threshold, "campaign": campaign.threshold}
        )
    for questionnaire, by_students in questionnaires_of(campaign):
        try:
            if by_students:
                student_rules(policy, questionnaire, campaign.threshold)
            else:
                named_rules(policy, questionnaire)
        except Refused as refusal:
            problems.append(str(refusal))
    return list(dict.fromkeys(problems))


def questionnaires_of(campaign: Campaign) -> list[tuple[Questionnaire, bool]]:
    """Each questionnaire in use, and whether it is students who answer it."""
    chosen = campaign.choices.values_list("questionnaire", "group")
    uses = {(pk, group == RaterGroup.STUDENT) for pk, group in chosen}
    uses |= {(pk, True) for pk in campaign.boxes.values_list("questionnaire", flat=True).distinct()}
    questionnaires = Questionnaire.objects.in_bulk({use[0] for use in uses})
    return [(questionnaires[pk], by_students) for pk, by_students in sorted(uses)]


def refuse_misfit(policy: Policy | None, campaign: Campaign) -> None:
    if problems := misfits(policy, campaign):
        raise Refused(paragraph(problems))


@transaction.atomic
def choose_policy(
    campaign: Campaign, policy: Policy | None, by: Person | None, reason: str = ""
) -> None:
    lock_campaign(campaign)
    if campaign.has_opened and policy == policy_of(campaign):
        return
    refuse_misfit(policy, campaign)
    action = gettext_noop("Chose a campaign's policy")
    if not change_needs_reason(campaign):
        reason = ""
    elif reason := reason.strip():
        action = gettext_noop("Changed a campaign's policy after opening")
    else:
        raise Refused(_("The policy was fixed when the campaign opened. Say why it must change."))
    CampaignPolicy.objects.create(campaign=campaign, policy=policy, reason=reason, by=by)
    record(by, action, f"{campaign.name}: {policy_title(policy)}", reason=reason)


@transaction.atomic
def make_default(policy: Policy | None, by: Person | None) -> None:
    """For the campaigns that have not opened yet and have no choice of their own."""
    CampaignPolicy.objects.create(campaign=None, policy=policy, by=by)
    record(by, gettext_noop("Chose the default policy"), policy_title(policy))
