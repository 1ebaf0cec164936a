"""Remembering how the office mapped a file's columns, for the next file with the same headers."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

from surveys.base.models import ColumnMemory


def remember_mapping(purpose: str, headers: Iterable[str], mapping: dict[str, Any]) -> None:
    ColumnMemory.objects.update_or_create(
        purpose=purpose, headers_digest=_digest(headers), defaults={"mapping": mapping}
    )


def recall_mapping(purpose: str, headers: Iterable[str]) -> dict[str, Any] | None:
    """The last mapping for exactly these headers, in any order."""
    memory = ColumnMemory.objects.filter(purpose=purpose, headers_digest=_digest(headers)).first()
    return dict(memory.mapping) if memory else None


def _digest(headers: Iterable[str]) -> str:
    return hashlib.sha256(json.dumps(sorted(headers)).encode()).hexdigest()
