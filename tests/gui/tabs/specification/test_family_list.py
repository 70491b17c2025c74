import math

import pytest

from core.spec import Model, Nest
from tests.core import kit
from tests.gui.kit import titles


@pytest.fixture
def family(traveller):
    return traveller.tab.show_page("Family")


def test_a_logit_survives_a_tour_of_the_learned_families(user, document, family):
    members = list(document.study.choices().alternatives[1:3])
    document.edit_model(
        "nest", document.model.with_parameter("lam").but(nests={"n": Nest(members=members, lambda_="lam")})
    )
    before, all_pages = document.model, titles(user.tab.bar)
    user.click(family.families.buttons["boosted_trees"])
    assert titles(user.tab.bar) == ["Family", "Inputs"]
    user.click(family.families.buttons["l_mnl"])
    assert titles(user.tab.bar) == ["Family", "Inputs", "Terms", "Formulas"] and family.training.strip.isVisible()
    assert not family.families.buttons["cnn"].isVisible()
    user.click(family.families.advanced.switch)
    user.click(family.families.buttons["cnn"])
    for _ in range(2):
        user.click(family.families.buttons["logit"])
    assert [name for name, each in family.families.buttons.items() if each.isChecked()] == ["logit"]
    assert (document.model, titles(user.tab.bar)) == (before, all_pages)


def test_a_family_that_takes_fewer_alternatives_is_greyed_and_says_why(user):
    modes = ("c", *(f"z{number}" for number in range(14)))
    user.open(kit.study_of(kit.logit_survey(60, modes=modes), kit.model_text(modes=modes)))
    families = user.tab.show_page("Family").families
    assert [name for name, each in families.buttons.items() if not each.isEnabled()] == ["probit"]
    assert families.notes["probit"].text() == "Takes at most 12 alternatives, and there are 15."


def test_a_logits_pages_have_room_when_the_tab_first_showed_a_learned_model(window, document, example, settle):
    document.edit_model("learned", document.model.with_options(family="boosted_trees"))
    bar = window.show_tab("specification").bar
    settle()
    document.undo()
    settle()
    assert titles(bar)[-1] == "Method" and bar.rect().contains(bar.tabRect(bar.count() - 1).center())


def test_the_inputs_are_listed_and_a_hybrids_leave_out_what_its_utilities_read(user, family, settle):
    def inputs(name):
        user.click(user.tab.show_page("Family").families.buttons[name])
        page = user.tab.show_page("Inputs")
        settle()
        return [row[0] for row in page.view.table.rows]

    assert inputs("tree") == ["In-vehicle time", "Terminal waiting time", "Cost", "Household income", "Party size"]
    assert inputs("l_mnl") == ["Household income"]


def test_a_learned_model_without_utilities_gets_some_on_becoming_a_logit(user, document, family):
    document.edit_model("replace", Model().with_options(family="asu_dnn"))
    user.click(family.families.buttons["logit"])
    assert user.log_likelihood() > 210 * math.log(1 / 4) + 50  # far better than a guess


def test_settings_are_checked_and_can_be_reset(user, document, family):
    card = family.training
    user.click(family.families.buttons["asu_dnn"])
    assert not card.fields["width"].isVisible()
    user.click(card.more.switch)
    card.preset.activated.emit(1)
    assert card.fields["width"].placeholderText() == "100"
    user.enter(card.fields["width"], "12")
    user.enter(card.seed, "7")
    for wrong in ("1", "2.5", "many"):
        user.enter(card.fields["width"], wrong)
        assert user.tab.doctor.list.problems[0].severity == "error"
    assert (document.model.settings.width, document.model.options.seed) == (12, 7)
    user.click(card.reset)
    assert document.model.settings.width == 100
