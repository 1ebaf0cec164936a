import threading
import time
from dataclasses import replace

import pytest
from django.db import connection, transaction
from django.db.models import QuerySet

from models_engine.scales import FIVE_GRADE, MEASURED, PERCENT, Option, Scale, Wording
from surveys.base.errors import Refused
from surveys.indicators.checking import LayoutRefused, check_layout
from surveys.indicators.layout import Indicator
from surveys.indicators.models import Questionnaire
from surveys.indicators.presets import PRESETS
from surveys.indicators.questionnaires import (
    Outdated,
    copy_questionnaire,
    delete_questionnaire,
    save_questionnaire,
    stamp_of,
)
from tests.cast import LAYOUT, Cast, item
from tests.processes.programs import wait_until

SHORTER = replace(LAYOUT, indicators=LAYOUT.indicators[:1])


def nested(levels):
    return item("x") if levels == 1 else replace(item(f"g{levels}"), children=(nested(levels - 1),))


def scale_of(points):
    options = tuple(Option(n, Wording(str(at))) for at, n in enumerate(points))
    return Scale("custom", options, FIVE_GRADE.grades[:2], (points[1] / 2,))


def test_presets_and_the_largest_layouts_pass():
    largest = [
        replace(LAYOUT, indicators=(nested(4),)),
        replace(LAYOUT, scale=scale_of(range(254))),
    ]
    for layout in (*(preset.layout for preset in PRESETS.values()), *largest):
        assert check_layout(layout) is None


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"indicators": ()}, "from 1 to 100 items"),
        ({"indicators": tuple(item(f"Q{n}") for n in range(101))}, "from 1 to 100 items"),
        ({"indicators": (nested(5),)}, "up to 4 levels"),
        ({"overall": item("a1")}, "more than once"),
        ({"overall": item("a b")}, "a code has"),
        ({"overall": Indicator("x", Wording(" "))}, "at least one language"),
        ({"prompts": (Wording("x" * 501),)}, "up to 500 characters"),
        ({"prompts": (Wording("a\0"),)}, "cannot be stored"),
        ({"prompts": (Wording("x"),) * 27}, "up to 26"),
        ({"scale": MEASURED}, "from 2 to 254 options"),
        ({"scale": scale_of(range(255))}, "from 2 to 254 options"),
        ({"scale": scale_of([0, 2, 2])}, "more points"),
        ({"scale": scale_of([0, 2, float("nan")])}, "Points run from"),
        ({"scale": scale_of(range(0, 100, 5))}, "no gaps"),
        ({"scale": replace(PERCENT, cutoffs=(90, 80, 80, 60))}, "must fall"),
        ({"scale": replace(PERCENT, cutoffs=(90,))}, "needs a cut-off"),
    ],
)
def test_a_faulty_layout_is_refused(changes, fault):
    with pytest.raises(LayoutRefused, match=fault):
        check_layout(replace(LAYOUT, **changes))


def test_an_unused_questionnaire_is_edited_in_place(cast):
    save_questionnaire("Talks", SHORTER, cast.office, editing=cast.questionnaire)
    assert [(q.name, q.layout) for q in Questionnaire.objects.all()] == [("Talks", SHORTER)]


def test_b5_a_running_campaign_keeps_its_version(cast):
    cast.open()
    cast.vote(cast.teaching, [[4] * 5])
    saved = save_questionnaire("Lectures", SHORTER, cast.office, editing=cast.questionnaire)
    assert (saved.version, saved.frozen, saved.layout) == (2, False, SHORTER)
    assert cast.box().questionnaire.layout == LAYOUT
    with pytest.raises(Outdated):
        save_questionnaire("Lectures", SHORTER, cast.office, editing=cast.questionnaire)


def test_renaming_makes_no_version(cast):
    cast.open()
    save_questionnaire("Talks", LAYOUT, cast.office, editing=cast.questionnaire)
    assert str(Questionnaire.objects.get()) == "Talks"


def is_someone_waiting():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_locks"
            " WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
        )
        return cursor.fetchone()[0]


def layouts_after_editing_during_an_opening():
    cast = Cast()

    def edit():
        save_questionnaire("Lectures", SHORTER, cast.office, editing=cast.questionnaire)
        connection.close()

    editor = threading.Thread(target=edit)
    with transaction.atomic():
        cast.open()
        editor.start()
        if connection.vendor == "postgresql":
            wait_until(is_someone_waiting, "the edit to wait")
        else:
            time.sleep(0.2)
    editor.join()
    return [q.layout for q in Questionnaire.objects.order_by("version")]


def test_b5_an_edit_waits_for_an_opening_and_then_makes_a_version(transactional_db):
    assert layouts_after_editing_during_an_opening() == [LAYOUT, SHORTER]


@pytest.mark.postgres
def test_without_the_lock_an_edit_changes_an_open_campaign(transactional_db, monkeypatch):
    monkeypatch.setattr(QuerySet, "select_for_update", lambda rows, **options: rows.all())
    assert layouts_after_editing_during_an_opening() == [SHORTER]


def test_nobody_overwrites_a_colleagues_edit(cast):
    stamp = stamp_of(cast.questionnaire)
    save_questionnaire("Lectures", SHORTER, cast.office, editing=cast.questionnaire, stamp=stamp)
    with pytest.raises(Outdated):
        save_questionnaire("Lectures", LAYOUT, cast.office, editing=cast.questionnaire, stamp=stamp)


def test_the_code_of_a_removed_item_is_not_given_to_a_new_one(cast):
    new = Indicator("", Wording("New"))
    first = save_questionnaire("Labs", replace(LAYOUT, indicators=(new, new)), cast.office)
    changed = replace(LAYOUT, indicators=(new, first.layout.items[0]))
    second = save_questionnaire("Labs", changed, cast.office, editing=first)
    assert [one.code for one in second.layout.items] == ["Q3", "Q1"]


def test_a_copy_stands_alone_and_only_an_unused_one_is_deleted(cast):
    copy = copy_questionnaire(cast.questionnaire, cast.office)
    assert (copy.name, copy.layout) == ("Lectures (2)", LAYOUT)
    with pytest.raises(Refused, match="already has this name"):
        save_questionnaire("Lectures", LAYOUT, cast.office, editing=copy)
    with pytest.raises(Refused, match="A campaign uses"):
        delete_questionnaire(cast.questionnaire, cast.office)
    delete_questionnaire(copy, cast.office)
    assert Questionnaire.objects.get() == cast.questionnaire
