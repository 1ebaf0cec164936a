import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import models_engine
from models_engine import EngineError, Indicator, ModelSettings, RaterGroup, Rules
from models_engine.scales import MEASURED, PERCENT
from tests.models_engine.studies import quick, study_of


def test_rules_and_settings_survive_json():
    rules = Rules(3, judgements={"": ([[1, "1/3"], [3, 1]],)}, cutoffs=(4, 3), quotas=(0.2,))
    assert Rules.from_data(json.loads(json.dumps(rules.to_data()))).to_data() == rules.to_data()
    settings = ModelSettings(seed=7, bp="paper2", hidden=4)
    assert ModelSettings.from_data(json.loads(json.dumps(settings.to_data()))) == settings
    assert Rules.from_data({}) == Rules()


@pytest.mark.parametrize(
    ("kind", "data", "code"),
    [
        (Rules, {"threshold": 2}, "bad_whole_number"),
        (Rules, {"threshold": "5"}, "bad_whole_number"),
        (Rules, {"treshold": 5}, "unknown_setting"),
        (Rules, {"trim": 5}, "bad_number"),
        (Rules, {"weighting": "best"}, "bad_choice"),
        (Rules, {"weighting": "manual"}, "bad_weights"),
        (Rules, {"local_weights": {"A": -1, "B": 2}}, "bad_weights"),
        (Rules, {"rater_weights": {"peer": 1}}, "no_student_weight"),
        (Rules, {"judgements": {"": 3}}, "matrix_not_square"),
        (Rules, {"cutoffs": [60, 70]}, "bad_cutoffs"),
        (Rules, {"cutoffs": None}, "bad_cutoffs"),
        (Rules, {"quotas": [0.7, 0.7]}, "bad_quotas"),
        (ModelSettings, {"seed": -1}, "bad_whole_number"),
        (ModelSettings, {"som": "online"}, "bad_choice"),
    ],
)
def test_a_senseless_setting_is_refused(kind, data, code):
    with pytest.raises(EngineError) as caught:
        kind.from_data(data)
    assert caught.value.code == code


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"answers": np.array([[1, 1], [1, 7.0]])}, "Row 2, column Q2: 7 is not on the scale"),
        ({"answers": np.array([[5, 1], [1, 1]], np.uint8)}, "Row 1, column Q1: 5"),
        ({"answers": np.array([[1, np.inf], [1, 1]]), "scale": MEASURED}, "column Q2: inf"),
        ({"answers": np.ones((2, 3))}, "answers has the shape"),
        ({"overall": np.array([1.0, 0.0])}, "Row 2, column overall"),
        ({"subject": np.array([0, 1])}, "Row 2 belongs"),
        ({"teacher": np.arange(2)}, "teacher has the shape"),
        ({"indicators": ()}, "no indicators"),
        ({"indicators": (Indicator("Q"), Indicator("Q"))}, "used twice"),
        ({"raters": (RaterGroup("peer", PERCENT, np.array([101])),)}, "peer score 101"),
    ],
)
def test_bad_input_is_refused_with_its_place(change, message):
    with pytest.raises(EngineError, match=message):
        quick(replace(study_of([[4, 4]] * 2), **change))


def test_every_public_name_loads():
    assert all(callable(getattr(models_engine, name)) for name in models_engine.__all__)


def test_scales_load_without_numpy():
    code = "import sys, models_engine.scales; sys.exit('numpy' in sys.modules)"
    root = models_engine.__path__[0] + "/.."
    assert subprocess.run([sys.executable, "-c", code], cwd=root).returncode == 0
