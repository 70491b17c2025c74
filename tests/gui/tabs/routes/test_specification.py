import pandas as pd

from tests.core import networks


def ticks(window, settle):
    tab = window.show_tab("specification")
    settle()
    return {term.title: box for term, box in tab.boxes.items() if box.isChecked()}


def test_a_typed_formula_is_kept_and_its_new_names_become_parameters(window, document, settle, routes):
    tab = window.show_tab("specification")
    settle()
    tab.formula.setPlainText("b_time * time + toll *")
    tab.formula.finished.emit()
    settle()
    assert document.model.utilities["*"].endswith("toll *") and not tab.ready.isVisible()
    tab.formula.setPlainText("b_time * time + toll * length")
    tab.formula.finished.emit()
    settle()
    tab.declare.click()
    tab.discount.setValue(0.99)
    settle()
    assert tab.ready.isVisible() and "toll" in document.model.parameters and document.model.options.discount == 0.99


def test_an_untouched_first_model_gains_the_angles_of_a_later_table(window, settle, give):
    for role in ("links", "paths", "nodes"):
        give(role, networks.small_town()[role])
    assert list(ticks(window, settle)) == ["time", "Link constant", "Left turn", "U-turn"]


def test_an_edited_model_is_kept_and_all_its_terms_can_be_unticked(window, document, settle, give):
    for role in ("links", "paths"):
        give(role, networks.small_town()[role])
    ticks(window, settle)["Link constant"].click()
    window.show_tab("data")
    give("nodes", networks.small_town()["nodes"])
    ticks(window, settle)["reverses"].click()
    assert document.model.utilities == {"*": "b_time * time"} and list(document.model.parameters) == ["b_time"]


def test_a_turns_own_column_is_not_ticked_beside_the_same_turn_from_its_angle(window, document, settle, give):
    town = networks.small_town()
    pairs = town["links"].merge(town["links"], left_on="to_node", right_on="from_node")
    turns = {"from_link": pairs.link_x, "to_link": pairs.link_y, "uturn": (pairs.from_node_x == pairs.to_node_y) * 1}
    for role, table in (town | {"turns": pd.DataFrame(turns)}).items():
        give(role, table)
    assert list(ticks(window, settle)) == ["time", "Link constant", "Left turn", "U-turn"]
    assert window.tab("specification").ready.isVisible()
