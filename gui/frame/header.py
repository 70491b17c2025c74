"""The strip above every tab: the tabs' names, the selected model and its state, and Estimate."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QIcon, QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QTabBar, QWidget

from core.study.study import Study
from gui import theme
from gui.document import Document
from gui.frame.tabs import TABS, Entry
from gui.views.inputs import Menu
from gui.views.widgets import button, icon_button, label, row, set_tone, tip

_FOR_THE_NAME = 80  # pixels, that the model's menu should have beyond its least width
_CLOSE_TABS = "QTabBar::tab { margin: 0 6px; }"
_Standing = tuple[str, str, str, str]  # words, tone, icon, tooltip
_NEW = ("Not estimated", "", "circle-outline", "This model has no result yet.")
_STALE = ("Out of date", "advice", "history", "The data or the model has changed since it was estimated.")
_FAULTY = ("Needs a look", "error", "alert-circle-outline", "Its result has a problem: see Estimation.")
_CURRENT = ("Estimated", "success", "check-circle-outline", "Its result is that of today's data and model.")


def _standing(study: Study, name: str) -> _Standing:
    if name not in study.results:
        return _NEW
    if not study.is_current(name):
        return _STALE
    problems = (problem for finding in study.results[name].findings.values() for problem in finding.problems)
    return _FAULTY if any(problem.severity == "error" for problem in problems) else _CURRENT


class Header(QFrame):
    def __init__(
        self, document: Document, tools: list[QAction], menu_groups: list[list[QAction]], estimate: QAction
    ) -> None:
        super().__init__()
        self._document, self._roomy = document, True
        caption = label("Model", "muted")
        self._extras: list[QWidget] = [caption]
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False, iconSize=QSize(18, 18))
        self.tabs.currentChanged.connect(self._colour_icons)
        self.show_tabs(TABS)

        self.models = Menu("Model", "The model that the tabs show.", characters=16)
        self.models.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.models.view().setIconSize(self.models.iconSize())
        self.models.setMinimumWidth(110)
        self.models.picked.connect(document.select)
        menu = QMenu(self)
        for group in menu_groups:
            menu.addSeparator()
            menu.addActions(group)
        more = icon_button("mdi6.dots-vertical", "Add, duplicate, rename or delete a model, or export its predictions")
        more.setMenu(menu)
        menu.aboutToHide.connect(lambda: more.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))  # or it stays lit
        self.badge = label("", "badge")
        self.badge.setAlignment(Qt.AlignmentFlag.AlignCenter)
        about = "Fit the selected model to the data. (F5)"
        self.estimate = button("Estimate", estimate.trigger, icon="mdi6.play", role="primary", tooltip=about)

        self._layout = layout = row(self.tabs, None, spacing=2)
        layout.setContentsMargins(8, 0, 16, 0)
        for action in tools:
            tool = icon_button("mdi6.circle", action.iconText())
            tool.setDefaultAction(action)
            layout.addWidget(tool)
            self._extras.append(tool)
        layout.addSpacing(18)
        layout.addLayout(row(caption, self.models))
        layout.addWidget(more)
        layout.addWidget(self.badge, alignment=Qt.AlignmentFlag.AlignVCenter)
        layout.addSpacing(10)
        layout.addWidget(self.estimate)
        self.setLayout(layout)
        document.changed.connect(self._refresh)

    def show_tabs(self, entries: tuple[Entry, ...]) -> None:
        self._entries = entries
        with QSignalBlocker(self.tabs):
            while self.tabs.count():
                self.tabs.removeTab(0)
            for number, entry in enumerate(entries):
                self.tabs.setTabToolTip(self.tabs.addTab(entry.title), tip(f"{entry.tip} (Ctrl+{number + 1})"))
        self._colour_icons()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Until all fits, drop the tabs' icons, then a caption and the tools that menus have too, then spacing."""
        for dropped in range(4):
            self._roomy = dropped < 1
            for each in self._extras:
                each.setVisible(dropped < 2)
            self.tabs.setStyleSheet("" if dropped < 3 else _CLOSE_TABS)
            self._colour_icons()
            self._layout.activate()
            if self.minimumSizeHint().width() + _FOR_THE_NAME <= self.width():
                break

    def _colour_icons(self) -> None:
        for number, entry in enumerate(self._entries):
            role = "accent" if number == self.tabs.currentIndex() else "muted"
            self.tabs.setTabIcon(number, theme.icon(entry.icon, role) if self._roomy else QIcon())

    def _refresh(self) -> None:
        document = self._document
        models = document.study.models if document.is_open else {}
        options = {name: (name, model.family_name) for name, model in models.items()}
        self.models.offer(options or {"": "No model yet"}, document.selected)
        self.models.setEnabled(bool(document.selected))
        self.badge.setVisible(bool(document.selected))
        for at, name in enumerate(models):
            words, tone, icon, why = _standing(document.study, name)
            self.models.setItemIcon(at, theme.icon(f"mdi6.{icon}", tone or "muted"))
            if name == document.selected:
                self.badge.setText(words)
                self.badge.setToolTip(tip(why))
                set_tone(self.badge, tone)
        self.badge.setFixedWidth(self.badge.fontMetrics().horizontalAdvance(_NEW[0]) + 26)  # nothing shifts
        self._fit()
