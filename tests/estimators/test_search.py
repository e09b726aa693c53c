from sklearn.utils.estimator_checks import parametrize_with_checks

from evoscope import SearchClassifier
from evoscope.estimators.base import SHARED_SETTINGS
from evoscope.estimators.search import SETTINGS
from evoscope.settings import parse
from evoscope.settings.search import SearchSettings

SMALL = {"layers": 1, "width": [4, 8], "epochs": 20, "learning_rate": [0.01, 0.1], "batch_size": 32}


@parametrize_with_checks([SearchClassifier(SMALL, trials=2, generations=1)])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_each_parameter_has_its_settings_default():
    defaults = parse(SearchSettings, {"data": {"target": "y"}}).model_dump()
    for parameter, path in (SHARED_SETTINGS | SETTINGS).items():
        section, name = path.split(".")
        assert SearchClassifier().get_params()[parameter] == defaults[section][name]
