"""Turn the experts' judgements and the data's entropy into one weight per item."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from models_engine.arrays import Flags, Floats, shares
from models_engine.entropy import (
    MIN_TEACHINGS,
    bounded_shares,
    minmax_divergence,
    rating_divergence,
)
from models_engine.notes import EngineError, Note, note
from models_engine.pairwise import Panel, ahp_panel
from models_engine.rules import Rules
from models_engine.scales import Scale
from models_engine.study import ROOT, Indicator, leaves, walk

_USES_AHP = ("combined", "product", "ahp")
_USES_ENTROPY = ("combined", "product", "entropy")


@dataclass(frozen=True, eq=False)
class Weights:
    final: Floats  # (J,)
    account: dict[str, Any]
    notes: list[Note]


class Hierarchy:
    """An indicator tree under a policy: all that is known of the weights before any ballot."""

    def __init__(self, indicators: Sequence[Indicator], rules: Rules) -> None:
        if not indicators:
            raise EngineError("no_items")
        self.method = rules.weighting
        self.root = Indicator(ROOT, tuple(indicators))
        self.items = [item.code for item in leaves(indicators)]
        self.nodes = {node.code: node for node in walk([self.root]) if node.children}
        #: Node code → which items lie under it.
        self.members: dict[str, Flags] = {}
        for node in walk([self.root]):
            if node.code in self.members:
                raise EngineError("repeated_code", indicator=node.code)
            self.members[node.code] = np.isin(self.items, [leaf.code for leaf in leaves([node])])
        for code in sorted({*rules.judgements, *rules.local_weights} - self.members.keys()):
            raise EngineError("unknown_indicator", indicator=code)
        self.panels: dict[str, Panel] = {}
        #: Node code → AHP weights of its children, where the experts gave any.
        self.local: dict[str, Floats] = {}
        for node in self.nodes.values():
            self._consult(node, rules)
        if self.method == "ahp" and not self.local:
            raise EngineError("no_judgements")
        self.manual = np.ones(len(self.items))
        if self.method == "manual":
            self.manual = _pick(rules.manual_weights, self.items, "manual_weights")

    def _consult(self, node: Indicator, rules: Rules) -> None:
        children = [child.code for child in node.children]
        if len(matrices := rules.judgements.get(node.code, ())):
            panel = self.panels[node.code] = ahp_panel(matrices)
            if (size := len(panel.experts[0].matrix)) != len(children):
                raise EngineError("matrix_size", expected=len(children), found=size, node=node.code)
            if panel.combined:
                self.local[node.code] = panel.combined.weights
            elif self.method in _USES_AHP:
                cr = min(expert.cr for expert in panel.experts)
                raise EngineError("inconsistent", cr=round(cr, 4), node=node.code)
        elif any(code in rules.local_weights for code in children):
            self.local[node.code] = shares(_pick(rules.local_weights, children, "local_weights"))

    @property
    def counting(self) -> Flags:
        """The items that the policy lets count, whatever the ballots say."""
        everything = self.members[ROOT]
        return (self._ahp(self.root, everything) if self.method in _USES_AHP else self.manual) > 0

    def weigh(self, means: Floats, scale: Scale) -> Weights:
        """Weights from the subjects' item means, (S, J) with NaN for no data."""
        answered = ~np.isnan(means).all(axis=0) if len(means) else self.members[ROOT]
        active = answered & self.counting
        published = scale.is_measured or self.method == "product"
        if published:
            divergences = minmax_divergence(means)
        else:
            divergences = rating_divergence(means, scale.lowest, scale.highest)

        def entropy_among(items: Flags) -> Floats:
            weights = np.zeros(len(items))
            among = items & active
            weights[among] = (shares if published else bounded_shares)(divergences[among])
            return weights

        entropy = entropy_among(active)
        by_experts = self._ahp(self.root, active)
        match self.method:
            case "combined":
                final = self._combine(self.root, entropy, entropy_among)
            case "product":
                final = entropy * self._emphasis()
            case "ahp":
                final = by_experts
            case "entropy":
                final = entropy
            case _:
                final = self.manual * active
        final = shares(final)

        notes = []
        if not published and self.method in _USES_ENTROPY and 0 < len(means) < MIN_TEACHINGS:
            notes.append(note("few_for_entropy", minimum=MIN_TEACHINGS))
        if not answered.all():
            notes.append(note("unanswered_items", items=", ".join(np.array(self.items)[~answered])))
        if left_out := sum(not e.consistent for p in self.panels.values() for e in p.experts):
            notes.append(note("experts_left_out", count=left_out))
        return Weights(final, self._account(final, entropy, by_experts), notes)

    def _ahp(self, node: Indicator, active: Flags) -> Floats:
        if not node.children:
            return (self.members[node.code] & active).astype(float)
        parts = np.array([self._ahp(child, active) for child in node.children])
        return _mix(self.local.get(node.code, np.ones(len(parts))), parts)

    def _combine(
        self, node: Indicator, pool: Floats, entropy_among: Callable[[Flags], Floats]
    ) -> Floats:
        """Experts share out a node's weight where they judged it; elsewhere `pool` does."""
        if not node.children:
            return entropy_among(self.members[node.code])
        members = np.array([self.members[child.code] for child in node.children])
        if node.code not in self.local:
            parts = [self._combine(child, pool, entropy_among) for child in node.children]
            split = members @ pool
            return _mix(split if split.any() else np.ones(len(parts)), np.array(parts))
        parts = [
            self._combine(child, entropy_among(items), entropy_among)
            for child, items in zip(node.children, members, strict=True)
        ]
        local = self.local[node.code] * np.any(parts, axis=1)
        # Groups keep the experts' weights; entropy only moves weight between sibling items.
        is_item = np.array([not child.children for child in node.children])
        entropy = members[is_item] @ entropy_among(members[is_item].sum(axis=0) > 0)
        local[is_item] = shares(local[is_item] * entropy) * local[is_item].sum()
        return _mix(local, np.array(parts))

    def _emphasis(self) -> Floats:
        """Per item, the product of its AHP weights, each relative to an equal share."""
        emphasis = np.ones(len(self.items))
        for code, local in self.local.items():
            for child, weight in zip(self.nodes[code].children, local, strict=True):
                emphasis[self.members[child.code]] *= weight * len(local)
        return emphasis

    def _account(self, final: Floats, entropy: Floats, by_experts: Floats) -> dict[str, Any]:
        return {
            "method": self.method,
            "final": dict(zip(self.items, final, strict=True)),
            "entropy": dict(zip(self.items, entropy, strict=True)),
            "ahp": dict(zip(self.items, by_experts, strict=True)) if self.local else None,
            "groups": {c: final[self.members[c]].sum() for c in self.nodes if c != ROOT},
            "nodes": {
                code: {**panel.to_data(), "children": [c.code for c in self.nodes[code].children]}
                for code, panel in self.panels.items()
            },
        }


def _mix(local: Floats, parts: Floats) -> Floats:
    """Share out by `local` among the children that have any active item."""
    mixed: Floats = local @ parts
    return shares(mixed) if mixed.any() else mixed


def _pick(weights: Mapping[str, float], codes: Sequence[str], field: str) -> Floats:
    for code in codes:
        if code not in weights:
            raise EngineError("missing_weight", indicator=code)
    picked = np.array([weights[code] for code in codes], dtype=float)
    if not picked.any():
        raise EngineError("bad_weights", field=field)
    return picked
