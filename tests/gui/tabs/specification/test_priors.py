import pytest

from core.results import Progress
from core.results.numbers import significant
from core.study.fitting import estimate


@pytest.fixture
def panel(user, traveller):
    page = user.tab.show_page("Method")
    user.settle()
    user.click(page.buttons["variational"])
    return page.panels["variational"]


def select(panel, name):
    panel.list.setCurrentItem(panel.items[name])
    return panel.items[name]


def test_every_column_has_room_for_its_numbers(panel):
    assert all(panel.list.columnWidth(at) >= panel.list.sizeHintForColumn(at) for at in range(2, 5))


def test_the_defaults_that_are_shown_are_those_of_the_fit(user, panel):
    user.choose(panel.scale, "Wide (5)")
    study, name = user.document.study, user.document.selected
    priors = estimate(study, name, Progress()).model.inference.priors
    listed = {key: select(panel, key).text(3) for key in user.document.model.parameters}
    assert listed == {key: significant(5 * prior.unit) for key, prior in priors.items()}


def test_a_prior_is_given_refused_and_taken_back(user, panel):
    item = select(panel, "b_cost")
    default = item.text(3)
    user.enter(panel.entries["mean"], "-0.02")
    user.enter(panel.entries["sd"], "0.005")
    assert item.text(4) == "-0.0298 to -0.0102"
    user.enter(panel.entries["sd"], "-1")
    assert "above 0" in user.tab.doctor.list.problems[0].cause and panel.entries["sd"].text() == "0.005"
    settings = user.document.model.parameters["b_cost"]
    assert (settings.prior_mean, settings.prior_sd) == (-0.02, 0.005)
    user.click(panel.reset)
    assert user.document.model.parameters["b_cost"].prior_sd is None and item.text(3) == default


def test_a_spread_has_a_prior_of_its_own(user, panel):
    user.document.edit_model("mix", user.document.model.with_parameter("b_time", distribution="normal"))
    user.settle()
    select(panel, "b_time_sd")
    user.enter(panel.entries["sd"], "0.01")
    assert user.document.model.parameters["b_time"].spread_prior_sd == 0.01


def test_a_model_with_a_mistake_says_what_to_do(user, panel):
    user.document.edit_model("break", user.document.model.but(utilities={"*": "nothing_known"}))
    user.settle()
    assert panel.waiting.isVisible() and "can't be set yet" in panel.waiting.title.text()
