"""The ways in which people write a scale's options."""

from collections.abc import Collection

from models_engine.scales import Scale
from surveys.base.sheets import fold

_SIMPLIFIED = str.maketrans(
    "優較滿對贊讚確無適過評價當絕強極點沒棄選", "优较满对赞赞确无适过评价当绝强极点没弃选"
)


def label_key(text: str) -> str:
    return fold(text).translate(_SIMPLIFIED).replace("-", "").strip(".。!")


def _keys(text: str) -> tuple[str, ...]:
    return tuple(label_key(word) for word in text.split(",") if word)


NO_ANSWER = frozenset(
    _keys(
        "-, —, –, /, na, n/a, n.a., #n/a, nan, null, none, not applicable, does not apply, "
        "no answer, no opinion, don't know, don’t know, cannot judge, skipped, "
        "(跳过), 跳过, (空), 空, 无, 不适用, 未答, 未填, 不了解, 不清楚, 不知道, 无法评价, 弃权, ——"
    )
)

# An option's own label → other spellings of it, then words that stand in for it.
_VARIANTS = {
    label_key(label): (_keys(spellings), _keys(stand_ins))
    for label, spellings, stand_ins in (
        ("优秀", "优", "很好, 非常好"),
        ("良好", "良", "好, 较好"),
        ("中等", "中", "一般"),
        ("一般", "", "中, 中等, 中立, 不确定, 普通"),
        ("合格", "及格", ""),
        ("不合格", "不及格", ""),
        ("较差", "", "差"),
        ("Excellent", "exc", "outstanding"),
        ("Average", "avg", "medium"),
        ("Pass", "passed", ""),
        ("Fail", "failed", ""),
        ("Strongly agree", "agree strongly", "completely agree, totally agree, very satisfied"),
        ("Agree", "", "somewhat agree, satisfied"),
        ("Neutral", "neither agree nor disagree", "neither, undecided"),
        ("Disagree", "", "somewhat disagree, dissatisfied"),
        ("Strongly disagree", "disagree strongly", "completely disagree, very dissatisfied"),
        ("非常同意", "", "很同意, 完全同意, 非常赞同, 非常满意, 很满意, 非常符合, 完全符合"),
        ("同意", "", "比较同意, 赞同, 满意, 比较满意, 符合, 比较符合"),
        ("不同意", "", "不太同意, 比较不同意, 不赞同, 不满意, 不太满意, 不符合, 不太符合"),
        (
            "非常不同意",
            "",
            "很不同意, 完全不同意, 非常不赞同, 非常不满意, 很不满意, 非常不符合, 完全不符合",
        ),
    )
}


def label_codes(scale: Scale, used: Collection[str]) -> dict[str, int]:
    """Label key → answer code, for a file that uses the label keys `used`.

    A stand-in counts only if it is its language's one word for the option. A file with both
    "Agree" and "Somewhat agree" has a longer scale, and merging the two would misread it.
    """
    own: dict[str, int] = {}
    spelled: dict[str, int] = {}
    stood_in: dict[str, int] = {}
    for code, option in enumerate(scale.options):
        for key in filter(None, map(label_key, (option.label.en, option.label.zh))):
            spellings, stand_ins = _VARIANTS.get(key, ((), ()))
            own[key] = code
            spelled |= dict.fromkeys(spellings, code)
            rivals = [word for word in (key, *spellings, *stand_ins) if word in used]
            if len(rivals) == 1:
                stood_in[rivals[0]] = code
    return stood_in | spelled | own
