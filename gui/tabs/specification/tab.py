"""The Specification tab: its pages, and what must be ready before they can be shown."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QIcon, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from core.data.guess import unanswered
from core.results import InputError, Problem
from core.results.words import count, listing
from core.spec import Model
from core.spec.terms import Vocabulary, first_model
from core.study.study import Study
from gui import theme
from gui.document import Document
from gui.jobs import Jobs
from gui.tabs.specification.bench import Bench
from gui.tabs.specification.classes_page import ClassesPage
from gui.tabs.specification.doctor import DoctorPanel
from gui.tabs.specification.family_page import FamilyPage
from gui.tabs.specification.formulas_page import FormulasPage
from gui.tabs.specification.influence_page import InfluencePage
from gui.tabs.specification.inputs_page import InputsPage
from gui.tabs.specification.method_page import MethodPage
from gui.tabs.specification.nests_page import NestsPage
from gui.tabs.specification.page import SubPage
from gui.tabs.specification.tastes_page import TastesPage
from gui.tabs.specification.terms_page import TermsPage
from gui.tabs.tab import Tab
from gui.views.page_bar import Aside, PageBar
from gui.views.widgets import MARGIN, EmptyState, button, column, label, row

_PAGES: tuple[type[SubPage], ...] = (
    FamilyPage,
    InputsPage,
    TermsPage,
    FormulasPage,
    NestsPage,
    TastesPage,
    ClassesPage,
    InfluencePage,
    MethodPage,
)
_WITH_ICONS = 1200  # the least width, in pixels


class SpecificationTab(Tab):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs)
        self.bench = Bench(document, jobs)
        self.bench.refused.connect(self._refuse)
        self._pages: dict[type[SubPage], SubPage] = {}  # each is made when it is first shown
        self._shown: tuple[object, ...] = ()
        self.bar = PageBar("Parts of the model", ((page.title, page.icon, page.purpose) for page in _PAGES))
        self.bar.setCurrentIndex(_PAGES.index(TermsPage))
        self.bar.currentChanged.connect(self._turn_page)
        self.summary = Aside()
        self.doctor = DoctorPanel(document, jobs)
        self.bench.remarked.connect(self.doctor.add_own)
        self._purpose = label("", "muted", wrap=True)
        to_family = button("Go to Family", lambda: self.bar.setCurrentIndex(_PAGES.index(FamilyPage)))
        reason = "A probit's covariance takes the place of nests, taste variation and classes."
        self._logit_only = EmptyState("mdi6.tune-variant", "This needs a logit", reason, to_family)
        self._stack = QStackedWidget()
        self._stack.addWidget(self._logit_only)
        self._work = QWidget()
        layout = column(self._work, MARGIN, 8)
        layout.setContentsMargins(MARGIN, 6, MARGIN, 12)
        top = row(self.bar, self.summary, self.doctor.badge, self.doctor.fold)
        top.setStretch(1, 1)
        top.setAlignment(self.doctor.badge, Qt.AlignmentFlag.AlignVCenter)
        layout.addLayout(top)
        layout.addWidget(self._purpose)
        layout.addWidget(self._stack, 1)
        layout.addWidget(self.doctor)
        self._to_data = self.way_to("data", role="primary")
        self.waiting = EmptyState("mdi6.table-cog", "", "", self._to_data)
        outer = column(self)
        outer.addWidget(self._work)
        outer.addWidget(self.waiting)
        self._work.hide()
        document.opened.connect(self._work.hide)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.doctor.updateGeometry()
        for at, page in enumerate(_PAGES):
            self.bar.setTabIcon(at, theme.icon(page.icon) if self.width() >= _WITH_ICONS else QIcon())

    def show_page(self, title: str) -> SubPage:
        at = [page.title for page in _PAGES].index(title)
        self.bar.setCurrentIndex(at)
        return self._page(_PAGES[at])

    def refresh(self) -> None:
        study = self.document.study
        if self.bench.is_ready:
            self._show_model()
            return
        self._work.setEnabled(False)
        if self._work.isHidden():
            self._wait("Reading the data…")
        self.jobs.start(
            "specification: read",
            lambda _: _read(study),
            lambda found: self._ready(study, *found),
            failed=self._not_ready,
        )

    def _turn_page(self) -> None:
        """Qt would hand the focus on to the next page's first field, where a stray key changes the model."""
        if self._stack.isAncestorOf(self.window().focusWidget() or self):
            self._stack.setFocus()
        self.invalidate()

    def _ready(self, study: Study, alternatives: tuple[str, ...], first: Model | None) -> None:
        if not self.document.is_open:
            return
        now = self.document.study
        self.bench.words = Vocabulary(study.setup, alternatives, study.survey.columns)
        self.bench.survey = study.survey
        if first and not now.models and (study.survey, study.setup) == (now.survey, now.setup):
            self.document.amend(now.with_model(now.unused_name(), first), now.unused_name())
        else:
            self.invalidate()

    def _not_ready(self, problems: Sequence[Problem]) -> None:
        self._wait("The data needs setting up first", problems[0].message)

    def _wait(self, title: str, text: str = "") -> None:
        self._work.hide()
        self.waiting.say(title, text)
        self._to_data.setVisible(bool(text))
        self.waiting.show()

    def _page(self, kind: type[SubPage]) -> SubPage:
        if kind not in self._pages:
            page = self._pages[kind] = kind(self.bench)
            self._stack.addWidget(page)
            if isinstance(page, FormulasPage):
                page.drafts_changed.connect(self._remind)
            if isinstance(page, FamilyPage):
                page.families.page_wanted.connect(self.show_page)
            if isinstance(page, InputsPage):
                page.data_requested.connect(lambda: self.go_to.emit("data"))
        return self._pages[kind]

    def _show_model(self) -> None:
        model, kind = self.document.model, self._offer_pages()
        shown, self._shown, field = self._shown, (kind, self.bench.grid), self.focusWidget()
        if shown == self._shown and isinstance(field, QLineEdit) and field.isModified():
            return  # a fit that ends meanwhile must not wipe what is being typed
        self.waiting.hide()
        self._work.setEnabled(True)
        self._work.show()
        self._purpose.setText(kind.purpose)
        terms = f" · {count(len(self.bench.grid.terms), 'term')}"
        self.summary.setText(model.family_name + terms * model.family.uses_utilities)
        if kind.serves == "logit" and model.options.family != "logit":
            self._stack.setCurrentWidget(self._logit_only)
        else:
            self._page(kind).load()
            self._stack.setCurrentWidget(self._page(kind))
        self._remind()
        self.doctor.check()

    def _offer_pages(self) -> type[SubPage]:
        """Hides those that the family has no use for, and gives the one to show."""
        family, current = self.document.model.family, _PAGES[self.bar.currentIndex()]
        current = current if current.applies_to(family) else FamilyPage
        with QSignalBlocker(self.bar):
            self.bar.setCurrentIndex(_PAGES.index(current))
            for at, page in enumerate(_PAGES):
                if self.bar.isTabVisible(at) != page.applies_to(family):  # Qt forgets to lay out after a no-op
                    self.bar.setTabVisible(at, page.applies_to(family))
                    self.bar.updateGeometry()  # or it keeps the width of fewer pages
        return current

    def _remind(self) -> None:
        formulas = self._pages.get(FormulasPage)
        drafts = formulas.unapplied() if isinstance(formulas, FormulasPage) and formulas.isHidden() else []
        cause = f"What you typed for {listing(drafts)} is not part of the model yet."
        self.doctor.add_own([Problem(cause, "Finish or discard it under Formulas.", "advice")] if drafts else [])

    def _refuse(self, problems: Sequence[Problem]) -> None:
        self.invalidate()  # the fields go back to what the model holds
        self.doctor.add_own(problems)


def _read(study: Study) -> tuple[tuple[str, ...], Model | None]:
    """The alternatives, and a first model if the study has none."""
    data = study.choices()
    if study.models:
        return data.alternatives, None
    if open_questions := unanswered(study.survey, study.setup):
        raise InputError(*open_questions)
    return data.alternatives, first_model(study.setup, data.alternatives, study.survey.columns, data)
