from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from models_engine.scales import PERCENT, Option, Scale, Wording
from surveys.campaigns.rating_form import RatingForm
from surveys.indicators import checking
from surveys.indicators.editor.actions import apply_action
from surveys.indicators.editor.draft import Draft
from surveys.indicators.layout import Layout
from surveys.indicators.models import Questionnaire
from surveys.indicators.presets import PRESETS
from tests.cast import LAYOUT, item


class Editor:
    """Posts the page's own fields, as a browser without JavaScript does."""

    def __init__(self, client, questionnaire=None):
        self.client = client
        self.path = f"/questionnaires/{f'{questionnaire.pk}/edit' if questionnaire else 'new'}/"
        self.page = client.get(self.path)

    @property
    def fields(self):
        return dict(html.fromstring(self.page.text).forms[-1].form_values())

    def press(self, action, typed=()):
        self.page = self.client.post(self.path, self.fields | dict(typed) | {"action": action})
        return self.page


@pytest.fixture
def office(cast, client_of):
    return client_of(cast.office)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_is_one_click_and_comes_through_the_editor_unchanged(office, preset):
    assert (
        office.post("/questionnaires/preset/", {"preset": preset}, follow=True).status_code == 200
    )
    made = Questionnaire.objects.latest("pk")
    assert Editor(office, made).press("save").status_code == 302
    assert Questionnaire.objects.latest("pk").layout == PRESETS[preset].layout


def test_three_levels_are_written_from_nothing(office):
    editor = Editor(office)
    editor.press(
        "line0-group", {"name": "Own", "line0-en": "Top", "line1-en": "a", "line2-zh": "乙"}
    )
    editor.press("line2-down", {"line3-en": "Inner", "line4-en": "c", "line4-reverse": "on"})
    editor.press("line4-in")
    editor.press("option4-remove", {"prompt0-en": "Why?", "overall-zh": "总评"})
    editor.press("scale-midpoints", {"option0": "6,5"})
    assert editor.press("save").status_code == 302
    layout = Questionnaire.objects.get(name="Own").layout
    outline = [(at, node.wording.pick("en")) for at, node in checking.outline(layout.indicators)]
    assert outline == [
        ((1,), "Top"), ((1, 1), "a"), ((1, 2), "Inner"), ((1, 2, 1), "c"), ((1, 2, 2), "乙"),
    ]  # fmt: skip
    assert [one.reverse for one in layout.items] == [False, True, False]
    assert (layout.scale.points, layout.scale.cutoffs) == ((2, 3, 4, 6.5), (5.25, 3.5, 2.5))
    assert (layout.overall.wording.zh, layout.prompts) == ("总评", (Wording("Why?"),))


@pytest.mark.parametrize("line", [0, 2, 3])
def test_a_removed_line_can_be_put_back(cast, office, line):
    editor = Editor(office, cast.questionnaire)
    editor.press(f"line{line}-remove")
    editor.press("line-back")
    editor.press("save")
    assert Questionnaire.objects.get().layout == LAYOUT


def test_a_refusal_keeps_what_was_typed(cast, office):
    editor = Editor(office, cast.questionnaire)
    typed = editor.fields | {"line1-en": '<b> "x"', "option0": "five", "name": ""}
    assert "Points of “Excellent”: type a number." in editor.press("save", typed).text
    assert editor.fields | {"csrfmiddlewaretoken": ""} == typed | {"csrfmiddlewaretoken": ""}


def test_an_edit_that_lost_a_race_can_be_saved_apart(cast, office):
    mine, theirs = Editor(office, cast.questionnaire), Editor(office, cast.questionnaire)
    theirs.press("save", {"line1-en": "Theirs"})
    assert "save-apart" in mine.press("save", {"line1-en": "Mine"}).text
    mine.press("save-apart")
    assert [q.layout.items[0].wording.en for q in Questionnaire.objects.all()] == ["Theirs", "Mine"]


def test_the_largest_questionnaire_fits_in_one_request(office):
    items = [replace(item(f"Q{n}"), reverse=True) for n in range(checking.MOST_ITEMS)]
    count = checking.MOST_GROUPS
    groups = tuple(replace(item(f"G{n}"), children=tuple(items[n::count])) for n in range(count))
    options = tuple(Option(n, Wording(str(n))) for n in range(checking.MOST_BUTTONS))
    prompts = (Wording("Why?"),) * checking.MOST_PROMPTS
    layout = Layout(Scale.graded_at_midpoints("custom", options), groups, item("all"), prompts)
    largest = Questionnaire.objects.create(name="Largest", definition=layout.to_data())
    assert Editor(office, largest).press("save").status_code == 302


def test_a_preset_scale_replaces_only_the_scale(cast, office):
    editor = Editor(office, cast.questionnaire)
    editor.press("scale-preset", {"preset": "percent"})
    editor.press("save")
    assert Questionnaire.objects.get().layout == replace(LAYOUT, scale=PERCENT)


VERBS = ["up", "down", "in", "out", "group", "item", "nonsense"]


@given(st.lists(st.tuples(st.integers(0, 9), st.sampled_from(VERBS)), max_size=25))
def test_no_move_loses_a_line_or_goes_too_deep(presses):
    draft = Draft.of("", LAYOUT)
    for at, verb in presses:
        if verb != "group" or max(line.depth for line in draft.lines) < 3:
            apply_action(draft, f"line{at}-{verb}")
    codes = sorted(line.node.code for line in draft.lines if line.node.code)
    assert codes == ["A", "A1", "A2", "B", "B1", "B2"]
    assert max(line.depth + line.node.is_group for line in draft.lines) <= checking.MOST_LEVELS


def test_removing_a_group_keeps_its_items_and_an_item_moves_on_into_the_next_group():
    draft = Draft.of("", LAYOUT)
    assert apply_action(draft, "line2-down") == "line3-down"
    apply_action(draft, "line0-remove")
    lines = [(line.number, line.node.code) for line in draft.lines]
    assert lines == [("1", "A1"), ("2", "B"), ("2.1", "A2"), ("2.2", "B1"), ("2.3", "B2")]


def test_the_preview_is_the_students_own_form(cast, office, client_of):
    path = f"/questionnaires/{cast.questionnaire.pk}/preview/"
    assert RatingForm(LAYOUT).render() in office.get(path).text
    assert "问题 A1" in office.get(path, {"in": "zh-hans"}).text
    assert "Lectures" in office.get("/questionnaires/", {"q": "lect", "sort": "?"}).text
    assert client_of(cast.teacher).get(path).status_code == 404
