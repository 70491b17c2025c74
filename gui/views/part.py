"""What the views of a table and a chart share: a title, Copy and Save."""

import re
from pathlib import Path

from PySide6.QtCore import QSaveFile, QSettings, QStandardPaths, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget
from shiboken6 import isValid

from gui import theme
from gui.views.widgets import button, column, label, row, tip

_FOLDER = "export/folder"


class PartView(QWidget):
    """`formats` gives the name of each kind of file that it saves, by suffix."""

    def __init__(self, formats: dict[str, str], copy_tip: str, parent: QWidget | None) -> None:
        super().__init__(parent)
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
            action.triggered.connect(lambda _=False, suffix=suffix: self._ask_to_save(suffix))
            save = button(suffix.upper(), action.trigger, icon="mdi6.tray-arrow-down", role="flat")
            self.save_buttons[suffix], self._tips[save] = save, f"Save as {formats[suffix]}."
        header = row(self.title, *self._tips, spacing=0)
        header.setStretch(0, 1)
        self.body = column(self, spacing=6)
        self.body.addLayout(header)
        self.withhold("")

    def copy(self) -> None:
        raise NotImplementedError

    def save(self, path: Path) -> None:
        """In the format that the suffix names."""
        raise NotImplementedError

    def withhold(self, reason: str) -> None:
        """Forbid copying and saving for a reason; allow them again with none."""
        for action in self.actions():
            action.setEnabled(not reason)
        for each, usual in self._tips.items():
            each.setEnabled(not reason)
            each.setToolTip(tip(reason or usual))

    def _confirm(self, suffix: str = "") -> None:
        """A tick on the button, for a moment."""
        if not isValid(self):  # the view went while a worker wrote its table
            return
        pressed = self.save_buttons.get(suffix, self.copy_button)
        usual = "mdi6.tray-arrow-down" if suffix else "mdi6.content-copy"
        pressed.setIcon(theme.icon("mdi6.check-bold", "success"))
        QTimer.singleShot(1500, pressed, lambda: pressed.setIcon(theme.icon(usual, "accent")))

    def _write(self, path: Path, content: bytes) -> None:
        file = QSaveFile(str(path))  # an earlier file stays whole if this one can't be written
        if file.open(QSaveFile.OpenModeFlag.WriteOnly) and file.write(content) >= 0 and file.commit():
            self._confirm(path.suffix[1:].lower())
            return
        text = f"{path.name} could not be saved: {file.errorString()}.\n\n"
        text += "Close it if another program has it open, or choose another folder."
        box = QMessageBox(QMessageBox.Icon.Warning, "Not saved", text, parent=QApplication.activeWindow())
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.exec()

    def _ask_to_save(self, suffix: str) -> None:
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        name = " ".join(re.sub(r"[^\w,()-]", " ", self.title.text()).split())[:60] or "Result"
        start = Path(str(QSettings().value(_FOLDER, documents)), f"{name}.{suffix}")
        kind = f"{self._formats[suffix]} (*.{suffix})"
        chosen, _ = QFileDialog.getSaveFileName(self, f"Save as {suffix.upper()}", str(start), kind)
        if not chosen:
            return
        path = Path(chosen if chosen.lower().endswith(f".{suffix}") else f"{chosen}.{suffix}")
        if path != Path(chosen) and path.exists():  # the dialog asked about another name
            answer = QMessageBox.question(
                self, "Replace the file?", f"A .{suffix} of that name exists. Replace it?"
            )
            if answer != QMessageBox.StandardButton.Yes:
                return
        QSettings().setValue(_FOLDER, str(path.parent))
        self.save(path)
