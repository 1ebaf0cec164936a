"""A run on 300,000 ballots and on ten times as many: time and memory may grow twelvefold."""

from dataclasses import replace

from surveys.base.bulk import insert_rows
from surveys.campaigns.ballot_box import pack_answers
from surveys.campaigns.models import BallotBox, Campaign
from surveys.roster.rated import rated_teachings
from tests.benchmarks import universities as u
from tests.benchmarks.measuring import job_figures, production_site, row, table, verdict
from tests.processes import seeds


def add_sealed_boxes(times):
    """Boxes of about 30 ballots with no invitations, as an import leaves them."""
    teachers, sections = times * u.LARGE.teachers, times * u.LARGE.sections
    few_students = {"students": 10, "class_size": 1, "large_classes": (1,)}
    u.found_university(replace(u.LARGE, teachers=teachers, sections=sections, **few_students))
    campaign, lectures = u.story.draft_campaign(0), u.story.lectures
    layout, raters = lectures.layout, u.story.raters

    def boxes(teachings):
        for teaching, teacher in teachings:
            count = int(raters.random.gamma(6, 5.1))
            answers = pack_answers(map(bytes, raters.ballots(layout, teacher, count)))
            dates = campaign.opens_at, campaign.closes_at
            yield campaign.pk, teaching, lectures.pk, *dates, True, count, count, answers

    insert_rows(
        BallotBox,
        [
            *("campaign_id", "teaching_id", "questionnaire_id", "opens_at", "closes_at"),
            *("sealed", "ballots", "imported", "answers"),
        ],
        boxes(list(rated_teachings(campaign.term_id).values_list("pk", "teacher_id"))),
    )
    lectures.frozen = True
    lectures.save()
    Campaign.objects.update(state="closed", opened_at=campaign.opens_at)
    u.refresh_statistics()
    return campaign.pk


def main():
    table("Run on", "Time", "Worker's peak memory")
    figures = []
    for times in (1, 10):
        with production_site() as site:
            campaign = site.call(add_sealed_boxes, times)
            figures.append(job_figures(site, seeds.run_models, campaign))
            row(site.call(u.size_of, campaign), "{:.1f} s | {} MB".format(*figures[-1]))
    growth = [large / small for small, large in zip(*figures, strict=True)]
    row("Growth", *(f"{factor:.1f}×, {verdict(factor <= 12)}" for factor in growth))
