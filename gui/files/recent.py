"""The files that were opened or saved last."""

import json
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal

_KEY = "files/recent"
_MOST = 8


class Recent(QObject):
    changed = Signal()

    @property
    def paths(self) -> list[Path]:
        # As JSON, since Qt gives a list of one back as its item.
        return [Path(name) for name in json.loads(str(QSettings().value(_KEY, "[]")))]

    def add(self, path: Path) -> None:
        self._keep([path, *(each for each in self.paths if each != path)][:_MOST])

    def forget(self, path: Path) -> None:
        self._keep([each for each in self.paths if each != path])

    def clear(self) -> None:
        self._keep([])

    def _keep(self, paths: list[Path]) -> None:
        QSettings().setValue(_KEY, json.dumps([str(path) for path in paths]))
        self.changed.emit()
