"""Counting, searching and paging a campaign's comments in one pass over them."""

from collections import Counter, defaultdict

from django.core.paginator import Page
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest

from surveys.base.paging import page_of
from surveys.campaigns.models import Campaign, Comment
from surveys.roster.access import departments_under


def matching(campaign: Campaign, word: str, department: int | None) -> Q:
    """The word may be in the comment, or name its teacher, course or section."""
    condition = Q()
    if department:
        under = departments_under({department})
        condition &= Q(box__in=campaign.boxes.filter(teaching__section__department__in=under))
    if word:
        named = campaign.boxes.filter(
            Q(teaching__teacher__name__icontains=word)
            | Q(teaching__section__course_name__icontains=word)
            | Q(teaching__section__code__icontains=word)
        )
        # Folding the case of every comment is most of a search's time, and Chinese has no case.
        written = (
            Q(text__contains=word) if word.lower() == word.upper() else Q(text__icontains=word)
        )
        condition &= Q(box__in=named) | written
    return condition


class Listing:
    """A large campaign has hundreds of thousands, so a page is found by its boxes."""

    def __init__(self, comments: QuerySet[Comment], condition: Q) -> None:
        self._found = Comment.objects.filter(condition)
        self._boxes: dict[str, list[int]] = defaultdict(list)
        #: By state, whatever the condition.
        self.counts: Counter[str] = Counter()
        tally = comments.values_list("state", "box").annotate(
            every=Count("*"), found=Count("pk", filter=condition or None)
        )
        for state, box, every, found in tally:
            self.counts[state] += every
            self._boxes[state] += [box] * found

    def page(self, request: HttpRequest, state: str) -> tuple[Page[int], list[Comment]]:
        places = sorted(self._boxes[state])  # the box of each comment found
        page = page_of(request, places)
        if not (boxes := list(page)):
            return page, []
        skipped = page.start_index() - 1 - places.index(boxes[0])
        found = self._found.filter(state=state, box__in=boxes).order_by("box", "pk")
        found = found.select_related("box__teaching__section", "box__teaching__teacher")
        found = found.defer("box__answers", "box__comments")
        return page, list(found[skipped : skipped + len(boxes)])
