"""Experts' weights or matrices for a table study, from the text that the office types."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from evaluation.scoring.experts.panels import MOST_EXPERTS
from evaluation.scoring.tables import TablePlan, indicator_tree
from evaluation.scoring.wording import refusing_engine_errors, say
from models_engine.notes import EngineError
from models_engine.pairwise import ahp
from models_engine.rules import Rules
from models_engine.study import ROOT
from surveys.base.errors import Refused
from surveys.base.prose import labelled
from surveys.base.sheets import to_number


def comparable_nodes(plan: TablePlan) -> dict[str, list[str]]:
    """The top level (`ROOT`) and each group, with the children that experts can weigh."""
    tree = indicator_tree(plan)
    nodes = {ROOT: tree} | {node.code: node.children for node in tree}
    return {code: [one.code for one in below] for code, below in nodes.items() if len(below) > 1}


def rules_from_text(plan: TablePlan, weighting: str, texts: Mapping[str, str]) -> Rules:
    """A node's text is one line of weights, or matrices with an empty line between experts."""
    judgements: dict[str, list[Any]] = {}
    weights: dict[str, float] = {}
    for node, children in comparable_nodes(plan).items():
        text = unicodedata.normalize("NFKC", texts.get(node, "")).strip()
        numbers = [to_number(part.rstrip("%")) for part in _parts(text, len(children))]
        try:
            if len(numbers) == len(children) and None not in numbers:
                weights |= {code: n or 0 for code, n in zip(children, numbers, strict=True)}
            elif "\n" in text or ";" in text:
                judgements[node] = _matrices(text)
            elif text:
                raise Refused(
                    _("Type %(count)s weights, or a matrix of %(count)s rows.")
                    % {"count": len(children)}
                )
        except (EngineError, Refused) as error:
            reason = say(error) if isinstance(error, EngineError) else error
            raise Refused(labelled(node or _("The top level"), reason)) from None
    with refusing_engine_errors():
        return Rules(weighting=weighting, judgements=judgements, local_weights=weights)


def _parts(text: str, expected: int) -> list[str]:
    """A comma is a decimal mark only where spaces alone give the right number of weights."""
    spaced = [part.rstrip(",") for part in re.split(r"[\s;、]+", text) if part.strip(",")]
    return spaced if len(spaced) == expected else re.findall(r"[^\s;、,]+", text)


def _matrices(text: str) -> list[Any]:
    blocks = re.split(r"\n\s*\n", text)
    if len(blocks) > MOST_EXPERTS:
        raise Refused(_("There can be up to %(limit)s matrices.") % {"limit": MOST_EXPERTS})
    return [ahp(block).matrix.tolist() for block in blocks]
