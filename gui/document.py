"""The open study: its undo history, the selected model, and whether it is saved."""

from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from core.results import Finding, Repair
from core.spec import Model, Setup
from core.study.study import JointFinding, Result, Study
from gui.findings import is_same_work, is_slow, reworded, with_finding
from gui.model_names import following_families

_UNDO_STEPS = 200


@dataclass(frozen=True)
class _State:
    label: str  # of the edit that led here
    study: Study
    selected: str
    identities: dict[str, object]  # by model name; a model keeps its identity through edits and renames

    def name_of(self, identity: object) -> str:
        return next((name for name, each in self.identities.items() if each is identity), "")

    def identities_in(self, study: Study) -> dict[str, object]:
        before = self.study.models
        renamed = {id(before[name]): each for name, each in self.identities.items() if name not in study.models}
        return {
            name: self.identities.get(name) or renamed.pop(id(model), object()) for name, model in study.models.items()
        }

    def renamed(self, study: Study) -> "_State":
        """`study` is this state's, with some models under new names."""
        state = replace(self, study=study, identities=self.identities_in(study))
        return replace(state, selected=state.name_of(self.identities.get(self.selected)))


def _first_in(study: Study, *wanted: str) -> str:
    """The first of these that names a model, or else the first model."""
    return next((name for name in (*wanted, *study.models) if name in study.models), "")


class Document(QObject):
    """Views read `study`, redraw on `changed`, and hold no state of their own that belongs in a project."""

    leaving = Signal()  # another study, model or step of the history comes next: the last chance to edit this one
    opened = Signal()  # another study, or none; `changed` follows
    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.path: Path | None = None  # of the project file
        # Formulas that are typed but not yet part of a model: by the model's identity, then by utility.
        self.drafts: dict[object, dict[str, str]] = {}
        self._history: list[_State] = []
        self._at = 0
        self._saved: Study | None = None

    def open(self, study: Study | None, path: Path | None = None, unsaved: bool = False, select: str = "") -> None:
        self.leaving.emit()
        self._history, self.drafts = [], {}
        if study:
            identities = {name: object() for name in study.models}
            self._history = [_State("", study, _first_in(study, select), identities)]
        self._at = 0
        self._saved = None if unsaved else study
        self.path = path
        self.opened.emit()
        self.changed.emit()

    def mark_saved(self, study: Study, path: Path) -> None:
        self._saved, self.path = study, path
        self.changed.emit()

    @property
    def is_open(self) -> bool:
        return bool(self._history)

    @property
    def is_modified(self) -> bool:
        return self.is_open and not is_same_work(self.study, self._saved)

    @property
    def unfinished(self) -> list[str]:
        """The names of the models that have a draft. A project can't hold one."""
        identities = self._history[self._at].identities if self.is_open else {}
        return [name for name, identity in identities.items() if self.drafts.get(identity)]

    @property
    def study(self) -> Study:
        return self._history[self._at].study

    @property
    def selected(self) -> str:
        """The name of the model that the tabs show; empty while there is none."""
        return self._history[self._at].selected if self.is_open else ""

    @property
    def model(self) -> Model:
        return self.study.models[self.selected]

    @property
    def identity(self) -> object:
        """Of the selected model. Unlike its name, it is safe to hold while a job runs."""
        return self._history[self._at].identities.get(self.selected) if self.is_open else None

    def name_of(self, identity: object) -> str:
        """Empty if that model has been deleted."""
        return self._history[self._at].name_of(identity)

    def select(self, name: str) -> None:
        self.leaving.emit()
        self._history[self._at] = replace(self._history[self._at], selected=name)
        self.changed.emit()

    def edit(self, label: str, study: Study, select: str = "") -> None:
        """One undoable step. `label` finishes the sentence "Undo …"."""
        results = {name: reworded(each, self.study.setup, study.setup) for name, each in study.results.items()}
        if results != study.results:
            study = replace(study, results=results)
        selected = _first_in(study, self.selected, select)
        state = _State(label, study, selected, self._history[self._at].identities_in(study))
        state = state.renamed(following_families(self.study, study))
        self._history = [*self._history[: self._at + 1][-_UNDO_STEPS:], state]
        self._at = len(self._history) - 1
        if select and select != selected:
            self.select(select)
        else:
            self.changed.emit()

    def edit_setup(self, label: str, setup: Setup) -> None:
        if setup != self.study.setup:
            self.edit(label, self.study.with_setup(setup))

    def edit_model(self, label: str, model: Model) -> None:
        if model != self.model:
            self.edit(label, self.study.with_model(self.selected, model))

    def repair(self, repair: Repair) -> None:
        self.edit(repair.label, self.study.repaired(self.selected, repair))

    def keep_result(self, identity: object, result: Result) -> None:
        """If the model was deleted meanwhile, or taken back to a current result, this one waits in the history."""

        def kept(study: Study, name: str) -> Study:
            return study.with_result(name, reworded(result, result.model.spec.setup, study.setup))

        name = self.name_of(identity)
        if name and (kept(self.study, name).is_current(name) or not self.study.is_current(name)):
            self.edit(f"estimate {name}", kept(self.study, name))
            return
        for at, state in enumerate(self._history):
            if (name := state.name_of(identity)) and kept(state.study, name).is_current(name):
                self._history[at] = replace(state, study=kept(state.study, name))
        self.changed.emit()

    def keep_finding(self, result: Result, key: str, finding: Finding, setup: Setup) -> None:
        """Remember a finding wherever its result is, with the labels of `setup`. It is no step of the history."""
        for at, state in enumerate(self._history):
            for name, each in state.study.results.items():
                if each.model is result.model and (state.study.setup.wording() == setup.wording() or is_slow(key)):
                    each = with_finding(each, key, finding, state.study)
                    self._history[at] = replace(state, study=state.study.with_result(name, each))
        self.changed.emit()

    def keep_joint(self, key: str, kept: JointFinding) -> None:
        """No step of the history either. An earlier state keeps the finding that is current for it."""
        for at, state in enumerate(self._history):
            if at == self._at or state.study.joint_finding(key) is None:
                self._history[at] = replace(state, study=state.study.with_joint(key, kept))
        self.changed.emit()

    def amend(self, study: Study, selected: str) -> None:
        """A change that follows from the last edit, and is undone with it. By itself it needs no saving."""
        now = self._history[self._at]
        if not self.is_modified:
            self._saved = study
        self._history[self._at] = _State(now.label, study, selected, now.identities_in(study))
        self.changed.emit()

    @property
    def undo_label(self) -> str:
        return self._history[self._at].label if self._at else ""

    @property
    def redo_label(self) -> str:
        return self._history[self._at + 1].label if self._at + 1 < len(self._history) else ""

    def undo(self) -> None:
        self._move(-1)

    def redo(self) -> None:
        self._move(1)

    def _move(self, steps: int) -> None:
        self.leaving.emit()
        if 0 <= self._at + steps < len(self._history):
            self._at += steps
            self.changed.emit()
