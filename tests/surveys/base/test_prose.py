from django.utils import translation

from surveys.base.prose import listed, paragraph


def test_lists_and_sentences_are_joined_as_the_language_does():
    with translation.override("en"):
        assert (listed(["a", "b"]), paragraph(["A.", "B."])) == ("a, b", "A. B.")
    with translation.override("zh-hans"):
        assert (listed(["甲", "乙"]), paragraph(["甲。", "乙。"])) == ("甲、乙", "甲。乙。")
