"""Nobody in the office takes their own teaching out of an evaluation that is under way."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from surveys.base.errors import Refused
from surveys.campaigns.models import Campaign
from surveys.roster.models import Person
from surveys.roster.rated import rated_teachings


@contextmanager
def keeping_own_teachings(term_id: int, by: Person | None) -> Iterator[None]:
    """Refuse the change that the block makes if it does so. Use it inside `changing_roster`."""
    own = rated_teachings(term_id).filter(teacher=by).values_list("pk", flat=True)
    being_rated = set(own.filter(boxes__campaign__state=Campaign.State.OPEN))
    yield
    if being_rated and not being_rated <= set(own):
        raise Refused(
            _("This would leave out your own teaching while it is being rated. Ask a colleague.")
        )
