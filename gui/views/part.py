"""What the views of a table and a chart share: a title, Copy and Save."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from core.project.atomic import replacing
from core.report.press import stem
from core.results import InputError, Progress
from gui import theme
from gui.files import dialogs
from gui.jobs import Jobs
from gui.views.widgets import button, column, label, row, tip

T = TypeVar("T")


class PartView(QWidget):
    """`formats` gives the name of each kind of file that it saves, by suffix."""

    def __init__(self, formats: dict[str, str], copy_tip: str, jobs: Jobs | None) -> None:
        super().__init__()
        self._jobs = jobs
        self.title = label("", "heading", wrap=True)
        self._saves = {suffix: QAction(f"Save as {name}…", self) for suffix, name in formats.items()}
        self._formats = formats
        copy = QAction(theme.icon("mdi6.content-copy"), "Copy", self)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        copy.triggered.connect(self.copy)
        self.addActions([copy, *self._saves.values()])
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

        self.copy_button = button("Copy", copy.trigger, icon="mdi6.content-copy", role="flat")
        self._tips = {self.copy_button: copy_tip}
        self.save_buttons = {}
        for suffix, action in self._saves.items():
            action.triggered.connect(lambda _=False, suffix=suffix: self._save(suffix))
            save = button(suffix.upper(), action.trigger, icon="mdi6.tray-arrow-down", role="flat")
            self.save_buttons[suffix], self._tips[save] = save, f"Save as {formats[suffix]}."
        self.tools = row(*self._tips, spacing=0)
        self._bar = QWidget()
        self._bar.setLayout(self.tools)
        header = row(self.title, self._bar, spacing=0)
        header.setStretch(0, 1)
        self.body = column(self, spacing=6)
        self.body.addLayout(header)
        self.withhold("")

    def narrow(self) -> None:
        """The title gets the whole width, and the buttons go at the foot."""
        self.body.addWidget(self._bar, alignment=Qt.AlignmentFlag.AlignRight)

    def copy(self) -> None:
        raise NotImplementedError

    def content(self, suffix: str) -> Callable[[Progress], bytes]:
        """What makes a file of what is shown now. It may run on a worker."""
        raise NotImplementedError

    def withhold(self, reason: str) -> None:
        """Forbid copying and saving for a reason; allow them again with none."""
        for action in self.actions():
            action.setEnabled(not reason)
        for each, usual in self._tips.items():
            each.setEnabled(not reason)
            each.setToolTip(tip(reason or usual))

    def _run(self, title: str, work: Callable[[Progress], T], done: Callable[[T], None], slow: bool = True) -> None:
        """Slow work goes on when the user turns to another finding."""
        if self._jobs and slow:
            self._jobs.start(title, work, done, title=title)
            return
        try:
            done(work(Progress()))
        except InputError as error:
            dialogs.tell(self.window(), f"{title} did not work", error.problems)

    def _confirm(self, suffix: str = "") -> None:
        """A tick on the button for a moment, if it is still there."""
        if isValid(pressed := self.save_buttons.get(suffix, self.copy_button)):
            usual = "mdi6.tray-arrow-down" if suffix else "mdi6.content-copy"
            pressed.setIcon(theme.icon("mdi6.check-bold", "success"))
            QTimer.singleShot(1500, pressed, lambda: pressed.setIcon(theme.icon(usual, "accent")))

    def _save(self, suffix: str) -> None:
        content = self.content(suffix)  # first: while the dialog is open, a job may change this view or remove it
        start = dialogs.last_folder() / f"{stem(self.title.text())}.{suffix}"
        if not (path := dialogs.choose_target(self.window(), f"Save as {self._formats[suffix]}", start)):
            return

        def work(progress: Progress) -> None:
            with replacing(path, progress) as draft:
                draft.write_bytes(content(progress))

        self._run(f"Saving {path.name}", work, lambda _: self._confirm(suffix))
