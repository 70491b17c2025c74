import pytest
from PySide6.QtWidgets import QFileDialog


@pytest.fixture
def save(monkeypatch):
    """By the button. `meanwhile` happens while the dialog is open."""

    def save(view, path, meanwhile=lambda: None):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (meanwhile(), (str(path), ""))[1])
        view.save_buttons[path.suffix[1:]].click()

    return save
