from core.project import open_project, save_project


def relabel(document, text):
    document.edit_setup("label", document.study.setup.with_note("cost", label=text))


def test_findings_take_up_a_new_label_and_undo_brings_back_the_old(window, document, estimated, settle):
    fit = document.study.results["travel-mode"].model
    relabel(document, "Fare paid")
    settle()
    assert "Fare paid" in estimated.view.finding.finding.summary
    assert document.study.results["travel-mode"].model is fit
    document.undo()
    assert "Fare paid" not in estimated.view.finding.finding.summary


def test_old_words_do_not_come_back_with_a_saved_project(window, document, estimated, settle, tmp_path):
    window.show_tab("data")
    relabel(document, "Fare paid")
    save_project(document.study, tmp_path / "a.whichway")
    document.open(open_project(tmp_path / "a.whichway"))
    settle()
    assert "Fare paid" in estimated.view.finding.finding.summary


def test_a_label_edited_during_the_fit_is_used(window, document, example, settle):
    window.estimate()
    relabel(document, "Fare paid")
    settle()
    assert "Fare paid" in window.tabs["estimation"].view.finding.finding.summary


def test_an_out_of_date_result_stays_readable_in_its_old_words(window, document, estimated):
    finding = estimated.view.finding.finding
    window.show_tab("data")
    relabel(document, "Fare paid")
    document.edit_model("fix", document.model.with_parameter("b_cost", fixed=0.0))
    window.show_tab("estimation")
    assert estimated.view.finding.finding is finding
    assert estimated.stale.isVisible()


def test_looking_changes_nothing_but_a_bootstrap_does(window, document, estimated, settle, tmp_path):
    document.mark_saved(document.study, tmp_path / "a.whichway")
    window.show_tab("explanation")
    settle()
    assert len(document.study.results["travel-mode"].findings) == 2
    assert not window.isWindowModified()
    result = document.study.results["travel-mode"]
    document.keep_finding(result, "bootstrap", result.findings["estimates"], document.study.setup)
    assert window.isWindowModified()


def test_a_first_model_needs_no_saving(window, document, example, settle):
    document.open(example.without("travel-mode"))
    settle()
    assert document.selected == "Model 1"
    assert not document.is_modified


def test_a_closed_document_has_no_selected_model(document):
    assert (document.selected, document.identity) == ("", None)  # a field that loses the focus then still asks
