"""What the editor's buttons do to a draft. Each gives the id of the control to focus next."""

from django.utils.translation import gettext as _

from models_engine.scales import SCALES
from surveys.base.errors import Refused
from surveys.indicators import checking
from surveys.indicators.editor import tree
from surveys.indicators.editor.draft import Draft
from surveys.indicators.editor.scale import DraftScale, Step
from surveys.indicators.scale_titles import scale_titles


def apply_action(draft: Draft, action: str, preset: str = "") -> str:
    """`action` is a button's id, such as "line3-up", "prompt0-remove" or "option-add"."""
    target, _dash, verb = action.partition("-")
    kind = target.rstrip("0123456789")
    digits = target.removeprefix(kind)[:4]
    at = int(digits) if digits else None
    removed, draft.removed = draft.removed, None
    if action == "line-back" and removed:
        tree.put_back(draft.root, removed)
        return f"line{_find(draft, removed.node)}-wording"
    if kind == "line":
        return _act_on_tree(draft, at, verb)
    if action == "scale-preset" and preset in scale_titles():
        draft.scale = DraftScale.of(SCALES[preset])
    elif action == "scale-midpoints":
        draft.scale.grade_at_midpoints()
    lists = {
        "option": (draft.scale.options, checking.MOST_BUTTONS),
        "grade": (draft.scale.grades, checking.MOST_BUTTONS),
        "prompt": (draft.prompts, checking.MOST_PROMPTS),
    }
    return _act_on_list(*lists[kind], kind, at, verb) if kind in lists else action


def _act_on_tree(draft: Draft, at: int | None, verb: str) -> str:
    lines = draft.lines
    line = lines[at] if at is not None and at < len(lines) else None
    if verb in ("item", "group"):
        node = tree.add_node(draft.root, verb == "group", line)
        if node is None:
            raise Refused(
                _("There can be up to %(items)s items and %(groups)s groups, on %(levels)s levels.")
                % {
                    "items": checking.MOST_ITEMS,
                    "groups": checking.MOST_GROUPS,
                    "levels": checking.MOST_LEVELS,
                }
            )
        return f"line{_find(draft, node)}-wording"
    if line and verb in tree.MOVES:
        tree.move_line(line, verb)
        now = _find(draft, line.node)
        return f"line{now}-{verb if draft.lines[now].moves[verb] else 'wording'}"
    if line and verb == "remove":
        draft.removed = tree.remove_line(line)
    return f"line{min(at or 0, len(draft.lines) - 1)}-wording" if draft.lines else "line-item"


def _find(draft: Draft, node: tree.Node) -> int:
    return [line.node for line in draft.lines].index(node)


def _act_on_list(steps: list[Step], most: int, kind: str, at: int | None, verb: str) -> str:
    if verb == "add" and len(steps) < most:
        steps.append(Step())
        return f"{kind}{len(steps) - 1}-wording"
    if at is not None and at < len(steps):
        to = at + {"up": -1, "down": 1}.get(verb, 0)
        if verb == "remove":
            del steps[at]
        elif 0 <= to < len(steps):
            steps[at], steps[to] = steps[to], steps[at]
            return f"{kind}{to}-{verb if 0 < to < len(steps) - 1 else 'wording'}"
    return f"{kind}-add"
