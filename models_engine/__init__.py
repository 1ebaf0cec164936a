"""The mathematics of Pingjiao: arrays in, arrays out.

Names load on first use, so that importing `models_engine.scales` loads neither NumPy nor SciPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from models_engine.notes import EngineError as EngineError
    from models_engine.result import Result as Result
    from models_engine.rules import ModelSettings as ModelSettings
    from models_engine.rules import Rules as Rules
    from models_engine.study import Indicator as Indicator
    from models_engine.study import RaterGroup as RaterGroup
    from models_engine.study import Study as Study

_EXPORTS = {
    "notes": ("EngineError",),
    "result": ("Result",),
    "rules": ("ModelSettings", "Rules"),
    "study": ("Indicator", "RaterGroup", "Study"),
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
