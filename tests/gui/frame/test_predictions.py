import pandas as pd
import pytest

from gui.files.dialogs import Message

MODES = ["air", "train", "bus", "car"]


@pytest.fixture
def target(tmp_path, picked):
    picked(target=tmp_path / "p.csv")
    return tmp_path / "p.csv"


def test_a_logit_with_constants_predicts_the_observed_counts(window, document, estimated, settle, target):
    window.predictions.own.trigger()
    settle()
    table = pd.read_csv(target)
    assert list(table) == ["row", "individual", *MODES, "logsum"]
    assert table.individual.tolist() == list(range(1, 211))
    assert table[MODES].sum().tolist() == pytest.approx([58, 63, 30, 59], abs=1e-3)
    document.undo()
    assert not window.predictions.own.isEnabled()


def test_another_file_needs_no_choices_but_needs_the_attributes(
    window, example, estimated, settle, target, tmp_path, picked
):
    data, other = example.setup.data, tmp_path / "other.csv"
    picked(source=other)
    rows = example.survey.frame.head(40)

    rows[[*data.situation, data.alternative]].to_csv(other, index=False)
    window.predictions.other.trigger()
    settle()
    assert window.findChild(Message).title.text() == "The predictions were not saved"
    assert not target.exists()

    rows.drop(columns=data.choice).to_csv(other, index=False)
    window.predictions.other.trigger()
    settle()
    assert list(pd.read_csv(target)[MODES].sum(axis=1)) == pytest.approx([1] * 10)
