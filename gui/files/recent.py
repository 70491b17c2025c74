"""The files that were opened or saved last, and where the user was in each project."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QSettings, Signal

_FILES, _PLACES = "files/recent", "files/places"
_MOST = 8


class Place(NamedTuple):
    model: str = ""
    tab: str = ""


def place_in(project: Path | None) -> Place:
    return Place(*_read(_PLACES, "{}").get(str(project), ()))


def keep_place(project: Path, place: Place) -> None:
    if place != place_in(project):
        _write(_PLACES, _read(_PLACES, "{}") | {str(project): place})


class Recent(QObject):
    changed = Signal()

    @property
    def paths(self) -> list[Path]:
        return list(map(Path, _read(_FILES, "[]")))

    def add(self, path: Path) -> None:
        self._keep([path, *(each for each in self.paths if each != path)][:_MOST])

    def forget(self, path: Path) -> None:
        self._keep([each for each in self.paths if each != path])

    def clear(self) -> None:
        self._keep([])

    def _keep(self, paths: list[Path]) -> None:
        _write(_FILES, names := list(map(str, paths)))
        _write(_PLACES, {name: place for name, place in _read(_PLACES, "{}").items() if name in names})
        self.changed.emit()


def _read(key: str, empty: str) -> Any:
    """As JSON, since Qt gives a list of one back as its item."""
    return json.loads(str(QSettings().value(key, empty)))


def _write(key: str, value: object) -> None:
    QSettings().setValue(key, json.dumps(value))
