import pytest

from core.spec.endogeneity import Control, Influence
from core.study.opening import open_model_file
from gui.tabs.data.alternative_edits import renamed_alternative, renamed_attribute, without_alternative
from resources.examples import FOLDER

EVERYONE = "Everyone, as with whole households"


def opened(user, name):
    """The example without its remedy, and the model that it had."""
    study = open_model_file(FOLDER / f"{name}.toml")
    user.open(study.with_model(name, study.models[name].but(influence=None, control=None)))
    page = user.tab.show_page("Influence")
    user.settle()
    return page, study.models[name]


def test_social_influence_is_added_and_removed_by_mouse(user):
    page, written = opened(user, "neighbours")
    plain = user.log_likelihood()
    user.pick(page.social.group.adder, "zone")
    user.choose(page.social.surveyed, EVERYONE)
    assert user.document.model == written and written.influence == Influence(group="zone")
    assert not user.diagnosis() and not page.control.attribute.isEnabled()
    assert user.log_likelihood() > plain + 5
    user.press(page.social, "zone")
    assert user.document.model.influence is None and page.control.attribute.isEnabled()


def test_no_estimate_is_made_until_it_is_said_how_much_of_each_group_was_surveyed(user):
    page, _ = opened(user, "neighbours")
    card = page.social
    assert not card.surveyed.isVisible()
    user.pick(card.group.adder, "zone")
    (question,) = user.diagnosis()
    assert question.severity == "error" and "or only a sample" in question.cause and card.surveyed.value is None
    user.choose(card.surveyed, "About half of them")
    assert user.document.model.influence == Influence(group="zone", surveyed=0.5) and not user.diagnosis()
    user.pick(card.group.adder, "has_car")
    assert card.surveyed.value is None


@pytest.mark.parametrize(("surveyed", "shown"), [(0.125, "12.5% of them"), ("auto", "Not said"), (1, "Everyone")])
def test_a_model_files_answer_is_shown(user, surveyed, shown):
    study = open_model_file(FOLDER / "neighbours.toml")
    model = study.models["neighbours"].but(influence=Influence(group="zone", surveyed=surveyed))
    user.open(study.with_model("neighbours", model))
    assert user.tab.show_page("Influence").social.surveyed.currentText().startswith(shown)


def test_a_control_function_is_added_and_removed_by_mouse(user):
    page, written = opened(user, "fares")
    card = page.control
    user.choose(card.attribute, "Fare")
    assert "has no instrument" in user.diagnosis()[0].cause
    user.pick(card.instruments.adder, "charge")
    assert user.document.model == written and not user.diagnosis()

    for name in ("coach", "air", "train"):
        user.click(card.boxes[name])
    user.choose(card.resamples, "500")
    assert user.document.model.control == Control(
        attribute="cost", instruments="charge", alternatives="train", resamples=500
    )
    assert card.boxes["train"].isChecked()
    user.choose(card.attribute, "None")
    assert user.document.model == written.but(control=None)


def test_a_control_function_follows_changes_to_the_data():
    study = open_model_file(FOLDER / "fares.toml")
    model = study.models["fares"]
    study = study.with_model("fares", model.but(control=model.control.but(alternatives="air")))
    study = renamed_attribute(
        renamed_attribute(renamed_alternative(study, "air", "plane"), "cost", "fare"), "charge", "fee"
    )
    assert study.models["fares"].control == Control(attribute="fare", instruments="fee", alternatives="plane")
    assert without_alternative(study, "plane").models["fares"].control is None


def test_the_influence_is_bounded_and_fixed_by_mouse(user):
    page, _ = opened(user, "neighbours")
    plain, limits = user.log_likelihood(), page.social.parameter.limits
    user.pick(page.social.group.adder, "zone")
    user.choose(page.social.surveyed, EVERYONE)
    user.enter(limits["upper"], "0.25")
    bounded = user.log_likelihood()
    user.enter(limits["fixed"], "0.25")
    assert user.log_likelihood() == pytest.approx(bounded, abs=1e-3) and bounded > plain + 1
    user.enter(limits["fixed"], "0")
    assert user.log_likelihood() == pytest.approx(plain, abs=1e-3)
    user.press(page.social, "zone")
    assert "b_influence" not in user.document.model.parameters
