from dataclasses import replace

import pandas as pd
import pytest
from PySide6.QtCore import Qt

from core.data.survey import Survey
from core.spec import LatentClass
from gui import theme


def test_a_column_is_as_wide_as_the_texts_below_its_first(opened, document):
    study, long = document.study, "Education and training"
    frame = study.survey.frame.assign(why=pd.Categorical(["Work", long] * 150))
    document.open(replace(study, survey=Survey(frame)))
    opened.turn_to("Rows")
    preview = opened.tab.table.preview
    assert preview.columnWidth(preview.cells.names.index("why")) > preview.fontMetrics().horizontalAdvance(long)


def test_filters_dim_rows_and_are_read_back_into_the_menus(opened):
    table = opened.tab.table
    opened.turn_to("Rows")
    opened.click(table.filters.add)
    assert not opened.ok.isEnabled()
    opened.fill("<b>a&b</b>", "is not", "1")
    opened.click(opened.ok)
    assert opened.setup.data.keep == "`<b>a&b</b>` != 1"
    dimmed = [table.preview.cells.index(at, 0).data(Qt.ForegroundRole) == theme.colour("disabled") for at in range(4)]
    assert dimmed == [True, False, False, True]
    opened.click("Change")
    line = opened.dialog().builder.lines[0]
    assert (line.source.currentText(), line.form.currentText(), line.values.currentText()) == (
        "<b>a&b</b>",
        "is not",
        "1",
    )
    assert opened.dialog().message.text() == "It holds in 200 of 300 rows."
    opened.dialog().reject()
    opened.click("Remove")
    assert opened.setup.data.keep is None


def test_a_free_formula_is_checked_shown_and_guarded_while_in_use(opened):
    table = opened.tab.table
    opened.turn_to("Rows")
    opened.click(table.derived.add)
    opened.dialog().formula.setFocus()
    opened.qtbot.keyClicks(opened.dialog().formula, "max(fair, 2)")
    assert "Did you mean fare?" in opened.dialog().message.text()
    assert not opened.ok.isEnabled()
    opened.enter(opened.dialog().formula, "max(fare, 2)")
    assert table.derived.texts == ["new_column = max(fare, 2)"]
    first = opened.document.study.survey.frame["fare"][0]
    assert float(table.preview.cells.index(0, 0).data()) == pytest.approx(max(first, 2))
    opened.click("Change")
    assert (opened.dialog().builder.isVisible(), opened.dialog().formula.text()) == (False, "max(fare, 2)")
    opened.dialog().reject()
    opened.document.edit_setup("filter", opened.setup.with_data(keep="new_column > 2"))
    opened.settle()
    opened.click("Remove new_column =")
    assert opened.tab.refusals.problems[0].cause == "new_column is used by a row filter."


def test_a_derived_column_stays_while_a_class_reads_it_and_then_goes_with_its_label(user, opened, document):
    model = document.model
    document.edit_setup("derive", user.setup.but(variables={"twice": "2 * fare"}).with_note("twice", label="Doubled"))
    document.edit_model("classes", model.but(classes={"a": LatentClass(), "b": LatentClass(membership="twice")}))
    user.turn_to("Rows")
    user.click("Remove twice")
    assert user.tab.refusals.problems[0].cause == "twice is used by Model 1."
    document.edit_model("no classes", model)
    user.settle()
    user.click("Remove twice")
    assert "twice" not in {*user.setup.variables, *user.setup.columns}
