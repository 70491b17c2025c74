from core.spec import Parameter


def test_a_scale_per_source_is_a_switch(traveller, document):
    setup, before = document.study.setup, document.model
    document.edit_setup("derive", setup.but(variables={"alone": "psize == 1"}))
    traveller.settle()
    page = traveller.tab.show_page("Family")
    traveller.pick(page.scaled, "alone")
    assert document.model.utilities["car"] == "where(alone == 0, scale_alone_0, 1) * (b_time * time + b_cost * cost)"
    traveller.click(page.scaled)
    assert document.model == before


def test_willingness_to_pay_space_stays_off_while_every_other_coefficient_is_fixed(traveller, document):
    model = document.model
    others = {name: Parameter(fixed=-0.01) for name in model.parameters if name.startswith("b_") and name != "b_cost"}
    document.edit_model("fix", fixed := model.but(parameters=model.parameters | others))
    page = traveller.tab.show_page("Family")
    traveller.click(page.priced)
    assert document.model == fixed and not page.priced.isChecked()
