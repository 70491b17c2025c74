"""What must hold after every action. Whatever passes for current is computed again from nothing, and compared."""

import json
import re
from collections import Counter
from dataclasses import replace
from weakref import WeakKeyDictionary

from PySide6.QtWidgets import QWidgetItem
from shiboken6 import Shiboken

from core.analyses import BY_NAME
from core.analyses.forecast.glance import glance
from core.project import open_project
from core.report.items import computed, item_of, staleness
from core.results import Progress
from gui.tabs.forecast.live import LiveShares
from gui.tabs.report import ReportTab
from gui.tabs.results import ResultsTab
from gui.views.finding import FindingView


def borrowed_layout_items():
    """`itemAt` leaves its wrapper with the layout even when Qt frees the item, and memory is corrupted from then on."""
    items = (each for each in Shiboken.getAllValidWrappers() if isinstance(each, QWidgetItem))
    return sum("Layout" in Shiboken.dump(each) for each in items)


class Checks:
    def __init__(self, window, monkeypatch):
        self.window, self.document, self.made = window, window.document, Counter()
        self._offers, self._seen = WeakKeyDictionary(), {}
        offer = FindingView.offer

        def spy(view, document, analysis, options, *models):
            self._offers[view] = view.finding, analysis, options, models
            offer(view, document, analysis, options, *models)

        monkeypatch.setattr(FindingView, "offer", spy)

    def all(self):
        window, document = self.window, self.document
        assert window.isWindowModified() == document.is_modified
        if not document.is_open:
            assert window.welcome.isVisible()
            return
        page, current = window.pages.currentWidget(), document.study.is_current(document.selected)
        if document.selected:
            assert (window.header.badge.text() in ("Estimated", "Needs a look")) == current
        assert current or not window.predictions.own.isEnabled()
        if isinstance(page, ResultsTab) and page.results.isVisible():
            assert page.stale.isVisible() != current
        for view in page.findChildren(FindingView):
            if view.isVisible():
                self._finding(view, current)
        for live in page.findChildren(LiveShares):
            if live.bars.isVisible():
                self._shares(page.builder, current)
        if isinstance(page, ReportTab) and self._is_new(document.study, str(page.stale.isVisible())):
            assert page.stale.isVisible() != self.report()
        if document.path and not document.is_modified:
            self._saved()

    def _finding(self, view, current):
        study, (finding, analysis, options, models) = self.document.study, self._offers.get(view, [None] * 4)
        if not view.add.isEnabled():
            assert not current or self.window.jobs.running, "a finding is withheld for no reason"
            assert not any(each.isEnabled() for part in view.parts for each in (part.copy_button, *part.actions()))
            self.made["withheld"] += 1
        elif finding is not view.finding:  # the first of two models, while the second is computed
            assert current and any(
                view.finding is each for each in study.results[self.document.selected].findings.values()
            ), f"{view.finding.title} is of something else"
        else:
            assert models[:1] in ((), (self.document.selected,)) and all(map(study.is_current, models))
            self._is_true(item_of(study, analysis, options, models, finding))
            self.made["findings"] += 1

    def export(self, parent):
        study = self.document.study
        if isinstance(parent, ReportTab):
            assert self.report()
        elif parent is not self.window and isinstance(self.window.pages.currentWidget(), ResultsTab):
            assert study.is_current(self.document.selected) or any(map(study.joint_finding, study.joint))
        self.made["exports"] += 1

    def report(self):
        """Whether all of it is said to be up to date."""
        study = self.document.study
        fresh = [item for item in study.report.items if not staleness(study, item)]
        for item in fresh:
            if item.analysis and all(map(study.is_current, item.models)):
                self._is_true(item)
                self.made["report items"] += 1
        return len(fresh) == len(study.report.items)

    def _is_true(self, item):
        study, analysis = self.document.study, BY_NAME[item.analysis]
        if analysis.slow:  # too slow to repeat
            key = analysis.key(analysis.parse(json.loads(item.options)), study)
            kept = [study.joint_finding(key), *(study.results[name].findings.get(key) for name in item.models)]
            assert item.standard or not any(kept) or item.finding.title in [each.title for each in kept if each]
        elif self._is_new(item.finding, study.setup, study.survey, *(item.models)):
            bare = {name: replace(result, findings={}) for name, result in study.results.items()}
            again = computed(replace(study, results=bare), item, Progress()).finding
            shown, true = _content(item.finding), _content(again)
            assert shown == true, f"{item.analysis} is stale: {[each for each in shown if each not in true][:1]}"

    def _shares(self, builder, current):
        assert current
        study, name = self.document.study, self.document.selected
        is_moving = any(card.amount.slider.isSliderDown() for card in builder.cards)
        if not (is_moving or self.window.jobs.running) and self._is_new(builder.live.bars.rows, study):
            true = glance(study, name, builder.menu.value, builder.scenario, False, Progress()).shares
            shown = {each: share for each, _, _, share in builder.live.bars.rows if each in true}
            assert shown == true, "the shares are of another scenario"
            self.made["shares"] += 1

    def _saved(self):
        study = self.document.study
        if self._is_new(self.document.path, study.setup, study.models, study.report, study.tables, study.joint):
            assert _work(open_project(self.document.path)) == _work(study), "unsaved work passes for saved"
            self.made["projects"] += 1

    def _is_new(self, *things):
        key = tuple(each if isinstance(each, str) else id(each) for each in things)
        return self._seen.setdefault(key, things) is things  # they are held, to keep their ids


def _content(finding):
    """Less how long anything took."""
    tables = [(table.title, table.columns, table.texts()) for table in finding.tables.values()]
    parts = [finding.title, finding.summary, *tables, *((chart.title, chart.x, chart.y) for chart in finding.charts)]
    return [re.sub(r"[\d.]+ s(econds)?\b", "", repr(part)) for part in parts]


def _work(study):
    items = [(item.source, item.title, item.note, item.captions, item.omitted) for item in study.report.items]
    slow = [(name, key) for name, each in study.results.items() for key in each.findings if key.startswith("advice")]
    tables = {file: study.tables[file].digest for file in study.setup.tables}
    fitted = [name for name in study.models if study.is_current(name)]
    return study.digest, study.setup, dict(study.models), fitted, slow, list(study.joint), tables, items
