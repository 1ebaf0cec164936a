"""Do the ballot boxes agree with the invitations? No answer is ever shown."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import Count

from evaluation.site.checks.findings import FAULT, OK, Finding
from evaluation.site.snapshot import snapshot
from surveys.campaigns.ballot_box import END, pack_answers
from surveys.campaigns.models import BallotBox, Campaign, Invitation, Withdrawal
from surveys.indicators.models import frozen_layout

MOST_SHOWN = 20


def check_boxes() -> list[Finding]:
    faults, boxes, ballots = [], 0, 0
    with snapshot():
        for campaign in Campaign.objects.order_by("pk"):
            invitations = Invitation.objects.filter(box__campaign=campaign)
            counts = invitations.values_list("box_id", "state").annotate(n=Count("*"))
            states = Counter({(box, state): n for box, state, n in counts})
            withdrawals = Withdrawal.objects.filter(box__campaign=campaign)
            states.update(withdrawals.values_list("box_id", "state"))
            for box in campaign.boxes.defer(None).order_by("pk").iterator(200):
                boxes, ballots = boxes + 1, ballots + box.ballots
                faults += [
                    Finding(FAULT, f"Box {box.pk} of “{campaign.name}” {fault}.")
                    for fault in _faults_of(box, campaign, states)
                ]
    if len(faults) > MOST_SHOWN:
        faults[MOST_SHOWN:] = [Finding(FAULT, f"And {len(faults) - MOST_SHOWN:,} more.")]
    return faults or [Finding(OK, f"{ballots:,} ballots in {boxes:,} boxes match the invitations.")]


def _faults_of(
    box: BallotBox, campaign: Campaign, states: Counter[tuple[int, str]]
) -> Iterator[str]:
    used = states[box.pk, Invitation.State.USED]
    invited = used + states[box.pk, Invitation.State.OPEN]
    if box.ballots != used + box.imported:
        yield f"counts {box.ballots} ballots, for {used} used invitations, {box.imported} imported"
    if box.invited != invited:
        yield f"counts {box.invited} invited students, for {invited} invitations"
    if box.sealed != (campaign.state == Campaign.State.CLOSED):
        yield "is sealed, in an open campaign" if box.sealed else "is not sealed"
    width = len(frozen_layout(box.questionnaire_id).questions)
    answers = bytes(box.answers)
    comments = box.comments.split(END)[:-1]
    if len(answers) != width * box.ballots:
        yield f"counts {box.ballots} ballots but holds {len(answers) / width:g}"
    elif answers != pack_answers(answers[at : at + width] for at in range(0, len(answers), width)):
        yield "keeps its ballots out of order"
    if comments != sorted(comments):
        yield "keeps its comments out of order"
