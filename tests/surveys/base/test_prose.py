from django.utils import translation

from surveys.base.prose import clauses, labelled, listed, paragraph


def test_lists_and_sentences_are_joined_as_the_language_does():
    with translation.override("en"):
        assert (listed(["a", "b"]), paragraph(["A.", "B."])) == ("a, b", "A. B.")
        assert labelled(clauses("ab"), "c") == "a, b: c"
    with translation.override("zh-hans"):
        assert (listed(["甲", "乙"]), paragraph(["甲。", "乙。"])) == ("甲、乙", "甲。乙。")
        assert labelled(clauses("甲乙"), "丙") == "甲，乙：丙"
