"""The span of a campaign, with its sections' own windows."""

from datetime import datetime

from django.db.models import Max, Min
from django.utils.translation import gettext as _

from surveys.base.errors import Refused
from surveys.campaigns.models import Campaign
from surveys.campaigns.windows import is_over


def first_opening(campaign: Campaign) -> datetime:
    earliest = campaign.windows.aggregate(at=Min("opens_at"))["at"]
    return min(campaign.opens_at, earliest or campaign.opens_at)


def last_deadline(campaign: Campaign) -> datetime:
    latest = campaign.windows.aggregate(at=Max("closes_at"))["at"]
    return max(campaign.closes_at, latest or campaign.closes_at)


def check_dates(opens_at: datetime, closes_at: datetime) -> None:
    if closes_at <= opens_at:
        raise Refused(_("The closing time must be after the opening time."))
    if is_over(closes_at):
        raise Refused(_("Choose a closing time in the future."))
