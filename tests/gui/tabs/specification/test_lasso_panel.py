from PySide6.QtCore import Qt

from core.results import Progress
from core.spec.sparsity import Sparsity
from core.study.fitting import estimate
from tests.core import kit
from tests.core.models.sparse.surveys import haystack, haystack_text


def test_more_columns_than_rows_are_added_and_selected_by_mouse(user):
    frame, true = haystack(0, 300, 400)
    frame = frame.assign(id=range(300), remark=[f"r{row}" for row in range(300)])
    user.open(
        kit.study_of(
            frame, haystack_text(frame[["x0", "choice"]], data='person = "id"').replace('"lasso"', '"likelihood"')
        )
    )
    user.click(user.terms.add)
    dialog = user.dialog()
    user.click(dialog.select_all)
    assert dialog.confirm.text() == "Add 400"  # neither the choice, the person nor x0, which is in already
    user.click(dialog.confirm)
    assert len(user.rows()) == 401
    too_many, passed_over = sorted(user.diagnosis(), key=lambda problem: problem.severity != "error")
    assert "can't settle 401 parameters" in too_many.cause and "remark" in passed_over.cause
    user.lasso()
    assert not user.diagnosis()
    model = estimate(user.document.study, "m", Progress()).model
    assert set(model.estimates.names) == {"asc", *(f"{name}_yes" for name in true)}


def test_the_penalty_is_set_by_mouse_and_undone(traveller):
    panel, document = traveller.lasso(), traveller.document
    assert document.model.options.method == "lasso" and not panel.mix.isVisible()
    traveller.choose(panel.kind, "Elastic net")
    traveller.choose(panel.mix, "25%")
    traveller.choose(panel.rule, "Best prediction")
    traveller.choose(panel.folds, "5")
    traveller.enter(panel.penalty, "0.02")
    assert document.model.lasso == Sparsity(kind="elastic_net", mix=0.25, rule="best", folds=5, penalty=0.02)
    assert not panel.folds.isEnabled()
    traveller.enter(panel.penalty, "-1")
    assert "above 0" in traveller.diagnosis()[0].cause and panel.penalty.text() == "0.02"
    document.undo()
    assert document.model.lasso.penalty is None and panel.folds.isEnabled()


def test_coefficients_are_exempted_and_grouped_by_mouse(traveller):
    panel = traveller.lasso()

    def ticked():
        return {name for name, item in panel.list.items_by_name.items() if item.checkState(2) == Qt.CheckState.Checked}

    assert ticked() == {"asc_air", "asc_train", "asc_bus"}
    traveller.select(panel.list, "b_time", "b_cost")
    traveller.click(panel.keep)
    panel.list.items_by_name["asc_bus"].setCheckState(2, Qt.CheckState.Unchecked)
    traveller.settle()
    assert ticked() == {"asc_air", "asc_train", "b_time", "b_cost"}
    traveller.choose(panel.kind, "Group lasso")
    traveller.select(panel.list, "b_wait", "b_party_air")
    traveller.click(panel.join)
    path = estimate(traveller.document.study, traveller.document.selected, Progress()).model.path
    assert path.names == ("asc_bus", "b_wait", "b_party_air")
    assert ((path.values[:, 1] != 0) == (path.values[:, 2] != 0)).all()
    traveller.click(panel.split)
    assert not any(each.group for each in traveller.document.model.parameters.values())
