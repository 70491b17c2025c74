import threading

import pytest

from tests.gui.kit import PATIENCE


@pytest.fixture
def hold(monkeypatch):
    """Makes a module's fits wait, just before they end, until the event is set."""
    event = threading.Event()

    def hold(module, name):
        fit = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *arguments: (fit(*arguments), event.wait(PATIENCE))[0])
        return event

    yield hold
    event.set()
