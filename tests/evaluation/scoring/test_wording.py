from pathlib import Path
from string import Formatter

from babel.messages.extract import extract_from_file

from evaluation.scoring import wording
from models_engine import notes, rules
from models_engine.pipeline import STAGES
from surveys.campaigns.models import RaterGroup


def test_every_code_of_the_engine_has_a_name():
    settings = {*rules.Rules().to_data(), *rules.ModelSettings().to_data()}
    assert set(wording.setting_names()) == settings
    assert set(wording.stage_names()) == set(STAGES)
    assert set(wording.weighting_names()) == set(rules.WEIGHTINGS)
    assert set(wording.low_response_names()) == set(rules.LOW_RESPONSE_ACTIONS)
    assert set(wording.preset_names()) == {*rules.BP_PRESETS, *rules.PRESETS}
    assert wording.rater_names() == dict(RaterGroup.choices)
    assert set(wording.model_names()) == {
        *rules.OFFICIAL_SCORES,
        *rules.NETWORKS,
        "som",
        "linear",
        "mean",
    }


def test_every_sentence_of_the_engine_is_marked_for_translation():
    marked = extract_from_file("python", Path(notes.__file__), keywords={"gettext_noop": None})
    assert {message for _, message, _, _ in marked} == set(notes.SENTENCES.values())


def test_every_sentence_goes_through_the_catalogue(monkeypatch):
    monkeypatch.setattr(wording, "_", lambda message: f"<{message}>")
    for code, sentence in notes.SENTENCES.items():
        params = {name: 7 for _, name, _, _ in Formatter().parse(sentence) if name}
        note = notes.note(code, **params)
        assert wording.say(note) == f"<{note['text']}>"
        assert wording.say(notes.EngineError(code, **params)) == f"<{note['text']}>"


def test_codes_inside_a_sentence_become_words():
    said = wording.say(notes.note("raters_missing", count=2, group="self"))
    assert "Self-rating" in said
    assert wording.say(notes.EngineError("bad_weights", field="manual_weights")).startswith(
        "Weights set by hand must"
    )
