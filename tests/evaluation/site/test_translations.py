import re
from collections import Counter
from string import Formatter

import lxml.html
import pytest
from babel.messages.catalog import Catalog
from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.template import Context, Engine
from django.template.base import Lexer, TokenType
from django.utils import translation

from evaluation.site.locale import update
from evaluation.site.locale.compiling import catalogue_paths, read_catalogue
from evaluation.site.locale.update import forms

HINT = "Run `make messages`, then translate what it lists."
PERCENT = re.compile(r"%%|%\(\w+\)[.\d]*[a-z]|%[sd]")
SPOKEN_ATTRIBUTES = "//@alt | //@title | //@placeholder | //@aria-label"
#: Written the same way in every language; the last is the subscript of λmax.
UNIVERSAL = {"CR", "PDF", "English", "max"}


@pytest.fixture(scope="module")
def marked():
    return update.marked_messages()


@pytest.fixture(scope="module", params=catalogue_paths(), ids=lambda p: p.parents[1].name)
def catalogue(request):
    return read_catalogue(request.param)


def keys(catalogue):
    return {(message.context, *forms(message.id)) for message in catalogue if message.id}


def placeholders(text):
    """What must come through a translation unchanged: fields, percent signs and HTML tags."""
    fields = {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None}
    return set(PERCENT.findall(text)), fields, Counter(re.findall(r"</?\w[^>]*>", text))


def unmarked_words(template):
    """The English words that a template shows without passing them through the catalogue."""
    kept, skipping = [], False
    for token in Lexer(template).tokenize():
        if token.token_type is TokenType.TEXT:
            kept.append("" if skipping else token.contents)
            continue
        kept.append(" ")
        if token.token_type is TokenType.BLOCK:
            tag = token.contents.split()[0]
            if tag.removeprefix("end") in {"blocktranslate", "comment"}:
                skipping = not tag.startswith("end")
            elif tag == "block" and token.contents == "block width":
                skipping = True  # holds a CSS class
            elif tag == "endblock":
                skipping = False
    page = lxml.html.document_fromstring(f"<p>.</p>{''.join(kept)}")
    shown = page.xpath(f"//text()[not(ancestor::script | ancestor::code)] | {SPOKEN_ATTRIBUTES}")
    return set(re.findall(r"[A-Za-z]{2,}", " ".join(shown))) - UNIVERSAL


def test_every_language_but_english_has_a_catalogue():
    offered = {translation.to_locale(code) for code, _ in settings.LANGUAGES} - {"en"}
    assert {path.parents[1].name for path in catalogue_paths()} == offered


def test_every_marked_string_is_translated(marked, catalogue):
    missing = update.untranslated(update.merged(marked, catalogue))
    assert [message.id for message in missing] == [], HINT


def test_catalogue_keeps_nothing_that_the_source_has_dropped(marked, catalogue):
    assert keys(catalogue) - keys(marked) == set(), HINT
    assert not catalogue.obsolete


def test_strings_marked_inside_f_strings_are_in_the_catalogue(catalogue):
    """Before Python 3.12, Babel cannot see into an f-string."""
    hidden = {
        text
        for package in update.PACKAGES
        for path in (update.ROOT / package).rglob("*.py")
        for text in re.findall(r"\{_\('([^']+)'\)", path.read_text("utf-8"))
    }
    assert {text for text in hidden if text not in catalogue} == set()


def test_translations_keep_the_placeholders_of_the_english(catalogue):
    differing = [
        message.id
        for message in catalogue
        for text in forms(message.string)
        if message.id and text and placeholders(text) != placeholders(forms(message.id)[-1])
    ]
    assert differing == []


def test_no_formatted_translation_has_a_bare_percent_sign(catalogue):
    broken = [
        text
        for message in catalogue
        for text in forms(message.string)
        if PERCENT.search(text) and "%" in PERCENT.sub("", text)
    ]
    assert broken == []


def test_templates_show_no_unmarked_text():
    found = {
        path.relative_to(update.ROOT).as_posix(): unmarked_words(path.read_text("utf-8"))
        for path in update.template_paths()
    }
    assert {name: words for name, words in found.items() if words} == {}


def test_unmarked_text_is_noticed_in_content_and_in_attributes():
    template = (
        '<a class="button" aria-label="Forgotten">{% translate "Marked" %} Plain {{ name }}</a>'
        "{% blocktranslate %}Also marked{% endblocktranslate %}{# Remark #}"
    )
    assert unmarked_words(template) == {"Forgotten", "Plain"}


def test_merging_keeps_known_translations_and_guesses_none():
    old, source = Catalog(locale="zh_Hans"), Catalog()
    old.add("Save", "保存")
    old.add("Close the panel", "结束评议")
    old.add("Unsure", "不确定", flags=["fuzzy"])
    old.add(("One ballot", "Some ballots"), ("若干答卷",))
    for text in ("Save", "Close the panels", "Unsure", ("One ballot", "%(count)s ballots")):
        source.add(text)
    merged = update.merged(source, old)
    assert merged["Save"].string == "保存"
    assert "Close the panel" not in merged
    missing = [forms(message.id)[0] for message in update.untranslated(merged)]
    assert missing == ["Close the panels", "Unsure", "One ballot"]


def test_django_serves_plurals_contexts_and_percent_signs_in_chinese():
    template = Engine(builtins=["django.templatetags.i18n"]).from_string(
        '{% translate "Name" %}|{% translate "Name" context "person" %}|'
        '{% translate "95% interval" %}|'
        "{% blocktranslate count count=1 %}{{ count }} ballot"
        "{% plural %}{{ count }} ballots{% endblocktranslate %}"
    )
    with translation.override("zh-hans"):
        assert template.render(Context()) == "名称|姓名|95% 置信区间|1 份答卷"


@pytest.mark.parametrize("password", ["x7!q", "password123", "830174629501"])
def test_djangos_own_password_advice_is_in_chinese(password):
    with translation.override("zh-hans"):
        with pytest.raises(ValidationError) as refusal:
            validate_password(password)
        assert not re.search("[A-Za-z]", "".join(refusal.value.messages))


def test_no_library_overrides_our_wording(catalogue):
    plain = [m for m in catalogue if m.id and m.string and not (m.context or m.pluralizable)]
    with translation.override(translation.to_language(str(catalogue.locale))):
        assert [m.id for m in plain if translation.gettext(m.id) != m.string] == []
