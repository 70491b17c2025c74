import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog, QWidget

from gui.files import FileActions
from gui.files.dialogs import Message
from tests.gui.kit import visible

TRIPS = "home,mode,time_car,time_bus\n" + "".join(
    f"{n % 3 + 1},{'car' if n % 2 else 'bus'},{10 + n}.5,{30 - n}\n" for n in range(12)
)


@pytest.fixture
def host(qtbot):
    host = QWidget()
    qtbot.addWidget(host)
    host.show()
    return host


@pytest.fixture
def files(host, document, jobs):
    files = FileActions(host, document, jobs)
    yield files
    files.autosave.clear()


@pytest.fixture
def trips(tmp_path):
    (tmp_path / "trips.csv").write_text(TRIPS)
    return tmp_path / "trips.csv"


@pytest.fixture
def edit(document):
    return lambda text: document.edit_setup("label", document.study.setup.with_note("home", label=text))


@pytest.fixture
def edited(files, trips, settle, edit):
    files.open_path(trips)
    settle()
    edit("Household")


class User:
    """Presses the buttons in `answers` as messages appear, and picks the files in `picks`."""

    def __init__(self, host):
        self.host, self.answers, self.picks, self.read = host, [], [], []

    def dialog(self, kind):
        return next(iter(visible(self.host, kind)), None)

    def look(self):
        if message := self.dialog(Message):
            self.read.append(f"{message.title.text()} {message.text.text()}")
            buttons = {button.text(): button for button in message.box.buttons()}
            buttons["OK" if "OK" in buttons else self.answers.pop(0) if self.answers else "Cancel"].click()

    def pick(self, *_):
        return str(self.picks.pop(0)), ""


@pytest.fixture
def user(host, monkeypatch):
    user = User(host)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", user.pick)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", user.pick)
    timer = QTimer(interval=1)
    timer.timeout.connect(user.look)
    timer.start()
    yield user
    timer.stop()
    assert (user.answers, user.picks) == ([], [])
