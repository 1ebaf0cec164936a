import pytest

from evaluation.site.demo.build import machine_language


@pytest.mark.parametrize(
    ("lang", "lc_all", "expected"),
    [("zh_CN.UTF-8", "", "zh-hans"), ("en_GB.UTF-8", "", "en"), ("zh_CN.UTF-8", "C", "en")],
)
def test_the_demo_follows_the_locale_even_if_it_is_not_installed(
    monkeypatch, lang, lc_all, expected
):
    monkeypatch.setenv("LANG", lang)
    monkeypatch.setenv("LC_ALL", lc_all)
    monkeypatch.delenv("LC_MESSAGES", raising=False)
    assert machine_language() == expected
