"""Finding what a comment should be held for. A false alarm costs only a look."""

import re
import unicodedata
from collections.abc import Iterable

CONTACT, CLASSMATE, WORD = "contact", "classmate", "word"

SHORTEST_ID = 4
SHORTEST_NAME_PART = 3

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_HAN = re.compile("[\u3400-\u9fff]")
_LETTERS = re.compile(r"[^\W\d_\u3400-\u9fff]+")
_DATES = re.compile(r"(?<!\d)20\d\d(?: ?- ?20\d\d|([-./])\d\d?\1\d\d?)(?!\d)")
_NUMBER = re.compile(r"\d(?:[ ().-]{0,2}\d){6}")
_ADDRESS = re.compile(
    r"@ ?[a-z0-9_]{2}|://|www\.|[(\[]at[)\]]|\.(?:com|cn|net|org|edu|io|me)(?![a-z])"
    r"|(?:微信|扣扣|qq|vx|wx|抖音|微博)号?是?[ :]{0,3}[a-z0-9][a-z0-9_-]{4}"
    r"|(?:wechat|weixin|whatsapp|telegram|instagram|snapchat)(?: id is| id|:| is [a-z]*[\d_])"
)


def _plain(text: str) -> str:
    """Full-width and invisible characters would otherwise slip past every pattern."""
    if not text.isascii():
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    return " ".join(text.split())


class Phrases:
    """Chinese phrases match anywhere, even spaced out; others only as whole words."""

    def __init__(self, phrases: Iterable[str]) -> None:
        folded = {_plain(phrase).casefold() for phrase in phrases} - {""}
        self._chinese = [phrase.replace(" ", "") for phrase in folded if _HAN.search(phrase)]
        self._others = [phrase for phrase in folded if not _HAN.search(phrase)]

    def occur_in(self, folded: str) -> bool:
        if not folded.isascii() and any(map(folded.replace(" ", "").__contains__, self._chinese)):
            return True
        return any(
            re.search(f"(?<![a-z0-9]){re.escape(phrase)}(?![a-z0-9])", folded)
            for phrase in filter(folded.__contains__, self._others)
        )


class Classmates:
    """The names and IDs of one class."""

    def __init__(self, students: Iterable[tuple[str, str]], teacher: str) -> None:
        phrases, parts = [], set[str]()
        for name, number in students:
            words = name.replace(",", " ").split()
            if len(name) > 1:
                phrases += [name, " ".join(words[::-1])]
            if len(number) >= SHORTEST_ID:
                phrases.append(number)
            parts.update(word.casefold() for word in words if len(word) >= SHORTEST_NAME_PART)
        self._phrases = Phrases(phrases)
        self._parts = parts - set(teacher.casefold().split())

    def occur_in(self, plain: str, folded: str) -> bool:
        # Half a name counts only with a capital, or "mark" and "will" would hold everything.
        capitalised = (word.casefold() for word in _LETTERS.findall(plain) if word[0].isupper())
        return not self._parts.isdisjoint(capitalised) or self._phrases.occur_in(folded)


def reasons_to_hold(text: str, classmates: Classmates, words: Phrases) -> list[str]:
    plain = _plain(text)
    folded = plain.casefold()
    found = {
        CONTACT: _ADDRESS.search(folded)
        or (_NUMBER.search(folded) and _NUMBER.search(_DATES.sub("/", folded))),
        CLASSMATE: classmates.occur_in(plain, folded),
        WORD: words.occur_in(folded),
    }
    return [reason for reason, match in found.items() if match]
