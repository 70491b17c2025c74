import pytest

from core.study.opening import open_model_file
from gui.tabs.specification import SpecificationTab
from resources.examples import EXAMPLES
from tests.gui.kit import shown
from tests.gui.tabs.specification.user import User


@pytest.fixture
def user(qtbot, document, jobs, settle):
    tab = shown(qtbot, SpecificationTab(document, jobs), 1366, 660)
    yield User(qtbot, tab, settle)
    tab.doctor.timer.stop()


@pytest.fixture
def traveller(user):
    """With the travel mode example open."""
    user.open(open_model_file(next(each.path for each in EXAMPLES if each.path.stem == "travel-mode")))
    return user
