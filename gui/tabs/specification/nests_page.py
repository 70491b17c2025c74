"""The nest editor, with the diagram that it makes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu

from core.analyses.fit.nest_diagram import nest_diagram
from core.results.words import listing
from core.spec import Model
from core.spec.terms import nests
from core.spec.terms.parameters import mentioned
from gui.tabs.specification.alike import AlikeDialog
from gui.tabs.specification.bench import Bench
from gui.tabs.specification.fields import Entry, Fields, SidePanel, section
from gui.tabs.specification.nest_tree import NestTree
from gui.tabs.specification.page import SubPage
from gui.tabs.specification.parameter import ParameterEditor
from gui.views.chart import Canvas
from gui.views.flow import Flow
from gui.views.inputs import tick
from gui.views.naming import free_name
from gui.views.widgets import GAP, Card, Page, button, icon_button, label, literal, row

Places = list[tuple[str, str | None]]
_MOST_SHARES = 6  # more would overlap in the diagram, and the tree lists them
_NEST = "λ is how alike the members are: 1 is no more than any others, and near 0 is nearly the same."
_SHARED = "It is divided between several nests, in shares that add up to one."
_HINT = (
    "Press New nest to group alternatives that are alike. Drag a member to move it; hold Ctrl to put it "
    "in a second nest as well."
)


def _values(model: Model) -> dict[str, str]:
    """For the diagram: what is fixed, and a question mark for what will be estimated."""
    texts = (text for nest in model.nests.values() for text in (nest.lambda_, *nest.members.values()))
    fixed = {name: f"{each.fixed:g}" for name, each in model.parameters.items() if each.fixed is not None}
    values = {text: fixed.get(text, "?") for text in texts if mentioned(text)}
    shares = [share for nest in model.nests.values() for share in nest.members.values() if share != "1"]
    return values | dict.fromkeys(shares if len(shares) > _MOST_SHARES else (), "")


class NestsPage(SubPage):
    title, icon, serves = "Nests", "mdi6.file-tree-outline", "logit"
    purpose = (
        "For alternatives that are closer substitutes than the rest: a new bus takes more from rail than from cars."
    )

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.tree = NestTree()
        self.tree.dropped.connect(self._put, Qt.ConnectionType.QueuedConnection)  # once the drag has ended
        self.tree.itemSelectionChanged.connect(self._show_selection)
        self.tree.customContextMenuRequested.connect(self._context_menu)
        QShortcut(QKeySequence.StandardKey.Delete, self.tree, self._remove, context=Qt.ShortcutContext.WidgetShortcut)
        self.new = button("New nest", self._new, icon="mdi6.plus", tooltip="Group alternatives that are alike.")
        self.move_menu, self.also_menu = QMenu("Move to", self), QMenu("Also put in", self)
        self._movers = [
            button("Move to  ", tooltip="Move the selected members to another nest."),
            button("Also put in  ", tooltip="Cross-nesting: the selected members belong partly to a second nest."),
        ]
        for mover, menu in zip(self._movers, (self.move_menu, self.also_menu), strict=True):
            mover.setMenu(menu)
        self.remove = icon_button(
            "mdi6.trash-can-outline", "Dissolve the nest, or take the member out (Delete).", self._remove
        )
        self.pairs = button(
            "Paired nests", self._pair, role="flat", tooltip="Replace the nests by one for every pair of alternatives."
        )
        self.none = button("No nests", self._clear, role="flat", tooltip="Remove every nest.")
        editor = Card("Nests", "A nest is a group of alternatives that have something unobserved in common.")
        editor.header.addLayout(row(self.pairs, self.none, spacing=0))
        tools = Flow(6)
        for tool in (self.new, *self._movers, self.remove):
            tools.addWidget(tool)
        editor.body.addLayout(tools)
        editor.body.addWidget(self.tree, 1)
        self.diagram = Canvas()
        page = Page(0)
        page.body.addWidget(self.diagram)
        picture = Card("Diagram")
        picture.body.addWidget(page)
        self._make_panel()
        layout = row(editor, picture, self._panel, spacing=GAP)
        layout.setStretch(0, 4)
        layout.setStretch(1, 5)
        self.setLayout(layout)

    def _make_panel(self) -> None:
        self._panel = SidePanel()
        self._panel.setFixedWidth(320)
        self._note = label("", "muted", wrap=True)
        self.name = Entry(self._rename)
        self._fields = Fields()
        self._fields.add("Nest", self.name, "The nest's name.")
        self.estimated = tick("Estimate its shares", tooltip="Otherwise the shares are equal.")
        self.estimated.clicked.connect(self._allocate)
        self._heading = section("Fix or bound")
        self.parameter = ParameterEditor(self.bench)
        self._panel.fill([self._note, self._fields, self.estimated, self._heading, self.parameter])

    def load(self) -> None:
        model, words = self.bench.model, self.bench.words
        self.tree.show_model(model, words)
        self.pairs.setEnabled(3 <= len(words.alternatives) <= nests.MOST_PAIRED)
        self.none.setEnabled(bool(model.nests))
        self.diagram.show_chart(nest_diagram(model, words.alternatives, _values(model)))
        self._show_selection()

    def _show_selection(self) -> None:
        model, places = self.bench.model, self.tree.selected()
        self._fill_menus(places)
        self.remove.setEnabled(any(nest or member in model.nests for member, nest in places))
        member = places[0][0] if len(places) == 1 else ""
        nest, homes = model.nests.get(member), nests.parents(model, member)
        self._panel.title.setText(member or "Arrange the nests")
        self._note.setText(_NEST if nest else _SHARED if len(homes) > 1 else _HINT)
        self._fields.setRowVisible(self.name, bool(nest))
        self.name.show_text(member)
        self.estimated.setVisible(len(homes) > 1)
        self.estimated.setChecked(nests.is_estimated(model, member))
        texts = [*([nest.lambda_] if nest else []), *(model.nests[home].members[member] for home in homes)]
        used = mentioned(*texts)
        self.parameter.show_parameters([name for name in model.parameters if name in used])
        self._heading.setVisible(not self.parameter.isHidden())

    def _fill_menus(self, places: Places) -> None:
        model = self.bench.model
        targets = [name for name in model.nests if all(nests.can_hold(model, name, each) for each, _ in places)]
        nested = [bool(nest) for _, nest in places]
        self.move_menu.clear()
        self.also_menu.clear()
        if any(nested):
            self.move_menu.addAction("No nest", partial(self._put, places, None, False))
        for name in targets if places else ():
            self.move_menu.addAction(literal(name), partial(self._put, places, name, False))
            if all(nested):
                self.also_menu.addAction(literal(name), partial(self._put, places, name, True))
        for mover in self._movers:
            mover.setEnabled(not mover.menu().isEmpty())
            mover.menu().setEnabled(mover.isEnabled())

    def _context_menu(self, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("New nest", self._new)
        menu.addMenu(self.move_menu)
        menu.addMenu(self.also_menu)
        menu.addAction("Remove", self._remove).setEnabled(self.remove.isEnabled())
        menu.popup(self.tree.viewport().mapToGlobal(point))

    def _for_each(self, label: str, places: Places, step: Callable[[Model, str, str | None], Model]) -> None:
        def change() -> Model:
            model = self.bench.model
            for member, nest in places:
                if nest is None or (nest in model.nests and member in model.nests[nest].members):
                    model = step(model, member, nest)
            return model

        self.bench.edit(label.replace("…", listing([member for member, _ in places], most=3)), change)

    def _put(self, places: Places, target: str | None, also: bool) -> None:
        def step(model: Model, member: str, nest: str | None) -> Model:
            if also and target and nest:
                return nests.crossed(model, self.bench.words, member, target)
            return nests.moved(model, self.bench.words, member, nest, target)

        self._for_each("cross-nest …" if also else "move …", places, step)

    def _remove(self) -> None:
        def step(model: Model, member: str, nest: str | None) -> Model:
            if member in model.nests:
                return nests.without_nest(model, self.bench.words, member)
            return nests.moved(model, self.bench.words, member, nest, None)

        self._for_each("remove … from the nests", self.tree.selected(), step)

    def _new(self) -> None:
        def nest(names: list[str]) -> None:
            self._nest([(name, next(iter(nests.parents(self.bench.model, name)), None)) for name in names])

        places = self.tree.selected()
        if len(places) > 1 or (places and places[0][0] not in self.bench.model.nests):  # not the nest just made
            self._nest(places)
        else:
            AlikeDialog(self, "New nest", self.bench.words.alternatives, nest, least=2).open()

    def _nest(self, places: Places) -> None:
        """It is made where the first of its members is, and a pair gives it its name."""
        model, words, parent = self.bench.model, self.bench.words, places[0][1]
        members, name = [member for member, _ in places], nests.unused_name(model, words)
        if len({*members} & {*words.alternatives}) == len(members) == 2:
            name = free_name(listing(members), [*model.nests, *words.alternatives])

        def change() -> Model:
            changed = nests.with_nest(model, words, name, parent=parent)
            for member, nest in places:
                if nest not in dict(places):  # it travels with its nest
                    changed = nests.moved(changed, words, member, nest, name)
            return changed

        self.bench.edit("add a nest", change)
        self.tree.select((name, parent))
        self.name.setFocus()
        self.name.selectAll()

    def _rename(self, new_name: str) -> None:
        bench, name, focused = self.bench, self._panel.title.text(), self.window().focusWidget()
        bench.edit(f"rename {name}", lambda: nests.nest_renamed(bench.model, bench.words, name, new_name))
        if name not in bench.model.nests:
            self.tree.select((new_name.strip(), None))
            (focused or self.name).setFocus()  # the fields were hidden while no nest had this name

    def _allocate(self, estimated: bool) -> None:
        def step(model: Model, member: str, nest: str | None) -> Model:
            return nests.allocated(model, self.bench.words, member, estimated)

        self._for_each("change the shares of …", self.tree.selected(), step)

    def _pair(self) -> None:
        self.bench.edit("make paired nests", lambda: nests.paired(self.bench.model, self.bench.words))

    def _clear(self) -> None:
        self.bench.edit("remove the nests", lambda: nests.without_nests(self.bench.model))
