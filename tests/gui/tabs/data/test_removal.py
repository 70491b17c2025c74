"""What the data loses, the models lose too, and they can still be estimated."""

import pytest

from core.data.files import load_survey
from core.data.guess import guess_setup
from core.results import Progress
from core.spec import Join
from core.study.doctor import diagnose
from core.study.opening import open_model_file
from core.study.study import Study
from resources import FOLDER


def errors(document):
    return [each for each in diagnose(document.study, document.selected, Progress()) if each.severity == "error"]


@pytest.fixture
def commuters(user):
    user.open(open_model_file(next(FOLDER.glob("examples/commuters*.toml"))))
    return user


def test_an_attribute_takes_its_terms_with_it(commuters, document):
    commuters.remove("attribute", "cost", 0)
    assert document.model.utilities["car"] == "b_time * time"
    assert "b_cost" not in document.model.parameters
    assert not errors(document)
    document.undo()
    assert "b_cost" in document.model.parameters


@pytest.mark.parametrize("place", [1, 4], ids=["walk", "the base"])
def test_without_an_alternative_the_model_can_be_estimated(commuters, document, place):
    commuters.remove("alternative", "Alternative", place)
    commuters.turn_to("Overview")
    commuters.click("Leave out")
    assert not errors(document)


@pytest.fixture
def joined(user, commute, tmp_path):
    commute.frame.drop(columns="owner").to_csv(tmp_path / "trips.csv", index=False)
    (tmp_path / "people.csv").write_text("id,age\n" + "".join(f"{n},{20 + n % 40}\n" for n in range(100)))
    source = {"file": str(tmp_path / "trips.csv"), "joins": (Join(file=str(tmp_path / "people.csv"), on={"id": "id"}),)}
    survey = load_survey(guess_setup(commute).data.but(**source))
    user.open(Study(survey, guess_setup(survey).with_data(**source, unconfirmed=())))
    model = user.document.model.with_parameter("b_age")
    user.document.edit_model("age", model.but(utilities={"bus": "b_time * time", "car": "b_time * time + b_age * age"}))
    user.turn_to("Rows")
    return user


def test_a_join_is_removed_with_its_columns_and_terms(joined, document):
    before = document.study
    joined.click("Remove people.csv, by id")
    assert document.study.survey.columns == before.survey.columns[:-1]
    assert (joined.setup.data.joins, document.model.utilities["car"]) == ((), "b_time * time")
    assert not errors(document)
    document.undo()
    assert document.study is before


def test_a_join_that_a_filter_needs_stays(joined, document):
    document.edit_setup("filter", joined.setup.with_data(keep="age > 25"))
    joined.settle()
    joined.click("Remove people.csv")
    assert [each.cause for each in joined.tab.refusals.problems] == ["age is used by a row filter."]
    assert "age" in document.study.survey.columns
