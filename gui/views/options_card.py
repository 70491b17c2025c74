"""The options of one analysis for one fit. It remembers what the user chose for each analysis."""

import json
from typing import Any

from PySide6.QtCore import Signal

from core.analyses.analysis import Analysis
from core.results import Progress
from core.study.study import EARLIER, Result, Study
from gui.findings import BASIS
from gui.jobs import Jobs
from gui.views.options import Menus, OptionsForm
from gui.views.widgets import Card


class OptionsCard(Card):
    changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs, self._job = jobs, f"menus {id(self)}"
        self._subject: tuple[object, ...] = ()  # the analysis, the fit and the labels that the form is for
        self._linked: tuple[object, ...] = ()  # and the options that its linked menus are for
        self._chosen: dict[str, dict[str, Any]] = {}
        self.form = OptionsForm()
        self.form.changed.connect(self.changed)
        self.body.setContentsMargins(16, 8, 16, 8)
        self.body.addWidget(self.form)

    def settings(self, analysis: Analysis, result: Result) -> dict[str, Any]:
        """At first those of the latest finding, so that a project opens on what was last computed."""
        keys = (BASIS.sub("", key.removeprefix(EARLIER)).partition(" ") for key in reversed(list(result.findings)))
        latest: dict[str, Any] = next((json.loads(text or "{}") for name, _, text in keys if name == analysis.name), {})
        return self._chosen.get(analysis.name, latest)

    def prepare(self, analysis: Analysis, study: Study, name: str) -> bool:
        """Whether the form is ready. Menus read the data, so a worker lists them and `changed` follows."""
        result = study.results[name]

        def build(menus: Menus) -> None:
            if self.shows(analysis) and _in_order(menus) == _in_order(self.form.menus):
                return  # a new form would be the same, and would close a dialog that is open on this one
            self.form.show_options(analysis.options, menus, self.settings(analysis, result))
            self._chosen[analysis.name] = self.form.settings  # which the form goes on editing

        def listed(menus: Menus) -> None:
            build(menus)
            self.changed.emit()

        if self._subject != (subject := (analysis.name, result.model, study.setup.wording(), analysis.basis(study))):
            self._subject, self._linked = subject, ()
            self._jobs.cancel(self._job)
            self._jobs.cancel(self._job + " linked")
            if analysis.menus:
                self._jobs.start(
                    self._job,
                    lambda progress: {option: menu(study, name) for option, menu in analysis.menus.items()},
                    listed,
                    failed=lambda problems: listed({}),  # the analysis will meet them too, and say so
                )
            else:
                build({})
        is_listed = self._job not in self._jobs.running
        if analysis.linked_menus and is_listed:
            self._link(analysis, study, name)
        return is_listed and self._job + " linked" not in self._jobs.running

    def shows(self, analysis: Analysis) -> bool:
        """Whether the form is that of this analysis, if perhaps with the menus of an earlier fit."""
        return self._chosen.get(analysis.name) is self.form.settings

    def choose(self, analysis: Analysis, settings: dict[str, Any]) -> None:
        """As if the user had set them."""
        self._subject, self._chosen[analysis.name] = (), settings

    def _link(self, analysis: Analysis, study: Study, name: str) -> None:
        others = {option: value for option, value in self.form.settings.items() if option not in analysis.linked_menus}

        def menus(progress: Progress) -> Menus:
            return {option: menu(study, name, analysis.parse(others)) for option, menu in analysis.linked_menus.items()}

        def listed(menus: Menus) -> None:
            self.form.link(menus)
            self.changed.emit()

        if self._linked != (linked := (*self._subject, others)):
            self._linked = linked
            self._jobs.start(self._job + " linked", menus, listed, failed=lambda problems: listed({}))

    def forget(self) -> None:
        self._jobs.cancel(self._job + " linked")
        self._jobs.cancel(self._job)
        self._subject, self._chosen = (), {}


def _in_order(menus: Menus) -> dict[str, list[tuple[str, str]]]:
    return {option: list(menu.items()) for option, menu in menus.items()}
