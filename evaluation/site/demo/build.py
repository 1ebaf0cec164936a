"""The demo's story: two published terms, one waiting for its run, and one being rated."""

import locale
import os
from datetime import datetime, timedelta

from django.utils import timezone, translation

from evaluation.reports.comments.screening import screen_comments
from evaluation.site.demo import words
from evaluation.site.demo.ratings import Raters
from evaluation.site.demo.results import Office
from evaluation.site.demo.university import Size, University
from models_engine.scales import Wording
from surveys.base.campus import describe_campus
from surveys.campaigns.invitations import apply_windows
from surveys.campaigns.lifecycle import close_campaign, open_campaign
from surveys.campaigns.models import Campaign, RaterGroup
from surveys.indicators import presets
from surveys.indicators.models import Questionnaire

HALF_YEAR = timedelta(days=182)
ZONE = "Asia/Shanghai"


class Demo:
    def __init__(self, size: Size, language: str) -> None:
        self.language = language
        describe_campus(words.UNIVERSITY.pick(language), ZONE, language)
        self.university = University(size, language)
        self.raters = Raters(self.university)
        self.lectures, self.laboratories, self.visits = (
            Questionnaire.objects.create(
                name=preset.name.pick(language), definition=preset.layout.to_data()
            )
            for preset in (presets.CLASSROOM, presets.LABORATORY, presets.OBSERVATION)
        )

    def draft_campaign(self, terms_ago: int) -> Campaign:
        """A term with its roster, and a campaign that could open now."""
        deadline = self._deadline(terms_ago)
        name = self._term_name(deadline)
        campaign = Campaign.objects.create(
            name=Wording(f"{name} evaluation", f"{name}评教").pick(self.language),
            term=self.university.add_term(name),
            opens_at=self._deadline(0) - timedelta(days=14),
            closes_at=self._deadline(0),
        )
        campaign.choices.create(questionnaire=self.lectures)
        campaign.choices.create(
            questionnaire=self.laboratories, course_type=words.LABORATORY.pick(self.language)
        )
        campaign.choices.create(questionnaire=self.visits, group=RaterGroup.SUPERVISOR)
        return campaign

    def opened_campaign(self, terms_ago: int) -> Campaign:
        campaign = self.draft_campaign(terms_ago)
        open_campaign(campaign, self.university.office)
        return campaign

    def closed_campaign(self, terms_ago: int) -> Campaign:
        campaign = self.opened_campaign(terms_ago)
        self.raters.vote(campaign, self.university.size.turnout)
        self.raters.visit(campaign, self.visits, finish=True)
        campaign.closes_at = self._deadline(terms_ago)
        campaign.opens_at = campaign.opened_at = campaign.closes_at - timedelta(days=14)
        campaign.save()
        campaign.assignments.update(submitted_at=campaign.opens_at + timedelta(days=3, hours=10))
        apply_windows(campaign)
        close_campaign(campaign, self.university.office)
        campaign.closed_at = campaign.closes_at
        campaign.save()
        return campaign

    @staticmethod
    def _deadline(terms_ago: int) -> datetime:
        day = timezone.localtime() + timedelta(days=10) - terms_ago * HALF_YEAR
        return day.replace(hour=23, minute=59, second=0, microsecond=0)

    def _term_name(self, deadline: datetime) -> str:
        # Counted back from today, so that no two terms share a name.
        now = self._deadline(0)
        half = (now.year * 12 + now.month - 3) // 6 - round((now - deadline) / HALF_YEAR)
        year, autumn = divmod(half, 2)
        season = Wording(" autumn", "年秋季学期") if autumn else Wording(" spring", "年春季学期")
        return f"{year}{season.pick(self.language)}"


def machine_language() -> str:
    # The variables come first: getlocale() says "C" if the locale they name is not installed.
    named = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    chosen = next(filter(None, named), locale.getlocale()[0] or "")
    return "zh-hans" if chosen.lower().startswith(("zh", "chinese")) else "en"


def build_demo() -> None:
    """Fill an empty database, in Chinese on a machine that is set to Chinese."""
    language = machine_language()
    with timezone.override(ZONE), translation.override(language):
        demo = Demo(Size(), language)
        office = Office(demo.university)
        office.agree_on_policy(demo.lectures)
        first, second, waiting = (demo.closed_campaign(terms_ago) for terms_ago in (3, 2, 1))
        earliest = office.publish(first)
        office.backdate(first)
        office.correct_after_appeal(office.publish(second, reuses=earliest))
        office.backdate(second, keep_appeals_open=True)
        screen_comments(waiting)
        current = demo.opened_campaign(0)
        Campaign.objects.filter(pk=current.pk).update(opened_at=current.opens_at)
        demo.raters.vote(current, 0.45, abstaining=demo.university.students[0])
        demo.raters.visit(current, demo.visits, finish=False)
