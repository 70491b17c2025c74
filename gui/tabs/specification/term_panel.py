"""The settings of the selected term."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from core.formula import ONE
from core.spec import Model
from core.spec.terms import Grid, Term, sharing, wording
from gui.tabs.specification.bench import Bench
from gui.tabs.specification.fields import Fields, SidePanel, section
from gui.tabs.specification.parameter import ParameterEditor
from gui.tabs.specification.shape_fields import ShapeFields
from gui.views.inputs import Choice
from gui.views.widgets import icon_button, label

_SHARING = {
    "shared": ("Shared", "One coefficient for every ticked alternative."),
    "each": ("Per alternative", "Each ticked alternative has a coefficient of its own."),
    "groups": ("Per group", "Alternatives with the same group name, such as motorised, share a coefficient."),
}


class TermPanel(SidePanel):
    def __init__(self, bench: Bench, remove: Callable[[], object]) -> None:
        super().__init__()
        self._bench = bench
        self._grid, self._term = bench.grid, Term(ONE)
        self._grouping = False  # the user asked for groups, which may not differ from the other kinds yet
        self.remove = icon_button("mdi6.trash-can-outline", "Remove this term (Delete).", remove)
        self.header.addWidget(self.remove)
        self._note = label("", "muted", wrap=True)
        self.sharing = Choice(self._share)
        self._sharing_fields = Fields()
        self._sharing_fields.add("Coefficient", self.sharing, "The weight of the term, and who shares it.")
        self._group_box = QWidget()
        self._group_fields = Fields(self._group_box)
        self.groups: dict[str, Choice] = {}
        self.shape = ShapeFields(bench, self._edit)
        self._heading = section("Fix or bound", "A parameter is a number that the estimation finds.")
        self.parameter = ParameterEditor(bench)
        self.fill([self._note, self._sharing_fields, self._group_box, self.shape, self._heading, self.parameter])

    def show_term(self, grid: Grid, term: Term | None, same_row: bool) -> None:
        self._grid, self._term = grid, term or Term(None)
        self._grouping &= same_row
        self.title.setText(wording.title(grid, term) if term else "No term yet")
        self.remove.setVisible(bool(term))
        term = self._term
        self._note.setText(self._explanation())
        self._note.setVisible(bool(self._note.text()))
        plain = bool(term.cells) and not term.is_formula and not grid.is_error_component(term)
        kind = "groups" if self._grouping else sharing.sharing(grid, term)
        self.sharing.offer(_SHARING, kind)
        self._sharing_fields.setRowVisible(self.sharing, plain and len(grid.columns) > 1)
        self._group_box.setVisible(plain and kind == "groups")
        if plain and kind == "groups":
            self._show_groups()
        self.shape.setVisible(plain and not term.is_constant)
        if plain and not term.is_constant:
            self.shape.show_term(term)
        self.parameter.show_parameters(grid.parameters(term))
        self._heading.setVisible(not self.parameter.isHidden())

    def _explanation(self) -> str:
        grid, term = self._grid, self._term
        if not term.cells:
            return "Tick an alternative to keep this term." if grid.terms else "Add a term to set it up here."
        if term.is_formula:
            return "The grid can't take this term apart. Tick where it enters, or change it under Formulas."
        if grid.is_error_component(term):
            return "A random term with mean zero. The ticked alternatives share it, so they compete more closely."
        if term.is_constant:
            return "An alternative's appeal beyond the other terms. Leave one alternative unticked, as the base."
        return ""

    def _show_groups(self) -> None:
        groups = sharing.groups(self._term)
        if list(groups) != list(self.groups):
            while self._group_fields.rowCount():
                self._group_fields.removeRow(0)
            self.groups = {key: self._group_field(key) for key in groups}
        for key, field in self.groups.items():
            field.offer({name: name for name in groups.values() if name}, groups[key])

    def _group_field(self, key: str) -> Choice:
        field = Choice(lambda _: self._regroup(key))
        field.setEditable(True)
        field.setInsertPolicy(Choice.InsertPolicy.NoInsert)
        field.setCompleter(None)  # type: ignore[arg-type]  # it would turn "sr" into "sr2"
        line = field.lineEdit()
        assert line is not None
        line.setPlaceholderText("Name its group")
        line.editingFinished.connect(partial(self._regroup, key))
        title = wording.column_title(self._grid, key)
        self._group_fields.add(f"   {title}", field, f"The group of {title}: pick one, or type a new name.")
        return field

    def _regroup(self, key: str) -> None:
        if key in self._term.cells and not self._group_box.isHidden():
            wanted = {key: self.groups[key].currentText()}
            self._grouping = True
            self._edit("regroup", lambda grid, term: sharing.regrouped(grid, term, wanted))

    def _share(self, kind: sharing.Sharing) -> None:
        self._grouping = kind == "groups"
        if kind != "groups":
            self._edit("change the sharing of", sharing.shared if kind == "shared" else sharing.per_alternative)
        self.show_term(self._grid, self._term, same_row=True)

    def _edit(self, verb: str, change: Callable[[Grid, Term], Model]) -> None:
        grid, term = self._grid, self._term
        self._bench.edit(f"{verb} {wording.title(grid, term)}", lambda: change(grid, term))
