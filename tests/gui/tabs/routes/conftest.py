import pytest

from tests.core import networks
from tests.gui.kit import press


@pytest.fixture
def give(window, settle, picked, tmp_path):
    """Starts a route study from the welcome page, and gives a way to choose its tables."""
    press(window.welcome, "New route study")
    settle()

    def give(role, table):
        table.to_csv(tmp_path / f"{role}.csv", index=False)
        picked(source=tmp_path / f"{role}.csv")
        window.tab("data").cards[role].choose.click()
        settle()

    return give


@pytest.fixture
def routes(window, document, settle):
    window.files.open_path(networks.TOWN)
    settle()
    window.header.estimate.click()
    settle()
    tab = window.show_tab("explanation")
    settle()
    return tab
