"""The office's list of words that hold a comment for review."""

import re

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from evaluation.reports.models import HeldWords
from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.campaigns.models import Comment
from surveys.roster.models import Person

MOST_WORDS, LONGEST_WORD = 2000, 100

#: Until the office writes its own list: abuse, remarks on looks, and allegations to follow up.
STARTING_WORDS = (
    *("idiot", "stupid", "moron", "bitch", "bastard", "fuck", "fucking", "shit"),
    *("ugly", "fat", "sexy", "harass", "harassed", "harassment", "racist", "sexist", "bribe"),
    *("suicide", "傻逼", "白痴", "蠢", "垃圾", "废物", "去死", "滚蛋", "丑", "性感", "身材"),
    *("骚扰", "歧视", "受贿", "红包", "自杀"),
)


def held_words() -> list[str]:
    saved = HeldWords.objects.first()
    return list(saved.words if saved else STARTING_WORDS)


def lock_held_words() -> HeldWords:
    """Screening takes this lock too, so no comment is cleared against a list that has gone."""
    rows = HeldWords.objects.select_for_update()
    return rows.get_or_create(pk=1, defaults={"words": list(STARTING_WORDS)})[0]


def read_word_list(text: str) -> list[str]:
    """Entries are separated by lines or commas."""
    typed = re.split(r"[\n\r\t,;，；、]", text)
    words = list(dict.fromkeys(filter(None, (" ".join(word.split()) for word in typed))))
    if len(words) > MOST_WORDS or any(len(word) > LONGEST_WORD for word in words):
        raise Refused(
            _("The list can have %(most)s entries, each of up to %(longest)s characters.")
            % {"most": MOST_WORDS, "longest": LONGEST_WORD}
        )
    return words


def screened_comments() -> QuerySet[Comment]:
    """Those whose state rests on the list, and on no person's decision."""
    return Comment.objects.filter(state__in=[Comment.State.CLEAR, Comment.State.HELD])


@transaction.atomic
def set_held_words(words: list[str], by: Person) -> None:
    """Undecided comments are screened again."""
    saved = lock_held_words()
    if saved.words != words:
        saved.words = words
        saved.save()
        screened_comments().update(state=Comment.State.NEW, held_for="")
        record(by, gettext_noop("Changed the list of words to hold"))
