from core.spec import Parameter


def test_taste_variation_and_then_a_probit(traveller, document):
    user, page, before = traveller, traveller.tab.show_page("Taste variation"), document.model
    for name in ("b_time", "b_cost"):
        user.select(page.list, name)
        user.choose(page.distribution, "Lognormal, negative")
        user.click(page.correlated)
    user.pick(page.shifts.adder, "income")
    user.click(page.add_component)
    dialog = user.dialog()
    for at in (1, 2):
        user.click(list(dialog.boxes.values())[at])
    user.click(dialog.confirm)
    model = document.model
    assert model.options.correlated == ("b_time", "b_cost")
    assert model.parameters["b_cost"] == Parameter(distribution="negative_lognormal", shift="g_hinc_cost * hinc")
    assert model.parameters["ec_train_bus"] == Parameter(distribution="normal", fixed=0.0)
    user.click(user.tab.show_page("Family").families.buttons["probit"])
    assert document.model == before.with_options(family="probit")
    assert not user.tab.show_page("Taste variation").isVisible()


def test_several_coefficients_get_a_distribution_in_one_step(traveller, document):
    page = traveller.tab.show_page("Taste variation")
    traveller.select(page.list, "b_time", "b_cost")
    traveller.choose(page.distribution, "Normal")
    traveller.click(page.correlated)
    assert tuple(document.model.random) == document.model.options.correlated == ("b_time", "b_cost")
    document.undo()
    document.undo()
    assert not document.model.random
