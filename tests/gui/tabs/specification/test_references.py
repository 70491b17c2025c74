"""Models that other programs have estimated, built without typing a formula."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

MODES = {"train": "TRAIN", "swissmetro": "SM", "car": "CAR"}


@pytest.fixture
def agrees(user, shared):
    def agrees(name):
        reference = json.loads((shared / "reference" / f"{name}.json").read_text())
        expected = pytest.approx(reference["log_likelihood"], abs=reference["tolerance"]["log_likelihood"])
        assert user.log_likelihood() == expected

    return agrees


@pytest.fixture
def swissmetro(user, shared):
    def build(reference="swissmetro-mnl"):
        attributes = {name: {"time": f"{code}_TT", "cost": f"{code}_CO"} for name, code in MODES.items()}
        user.open_reference(shared / "reference" / f"{reference}.toml", attributes)
        shape = user.terms.panel.shape
        for term in ("time", "cost"):
            user.cell(term)
            user.enter(shape.scale, "100")
        dialog = user.pick(shape.add_interaction, "GA", accept=False)
        user.choose(dialog.comparison, "Only when it is")
        user.choose(dialog.value, "0")
        user.click(dialog.confirm)
        chip = next(each for each in shape.findChildren(QPushButton) if each.menu() and each.isVisible())
        user.trigger(chip.menu(), "car")

    return build


def test_swissmetro_logit_in_either_units_and_with_box_cox(user, swissmetro, agrees):
    swissmetro()
    assert user.document.model.utilities["train"] == "asc_train + b_time * time / 100 + b_cost * cost * (GA == 0) / 100"
    assert user.log_likelihood() == pytest.approx(-5331.252, abs=0.001)
    page = user.tab.show_page("Family")
    user.click(page.priced)
    user.choose(page.money, "time")
    assert "wtp_cost" in user.document.model.parameters
    user.choose(page.money, "cost")
    assert list(user.document.model.parameters) == ["asc_train", "asc_car", "wtp_time", "b_cost"]
    assert not [problem for problem in user.diagnosis() if problem.severity == "error"]
    agrees("swissmetro-mnl")
    user.click(page.priced)
    user.tab.show_page("Terms")
    user.cell("time")
    user.choose(user.terms.panel.shape.transform, "Box-Cox")
    agrees("swissmetro-boxcox")


def test_mtc_nested(user, shared):
    user.open_reference(shared / "reference" / "mtc-nested.toml", blank=True)
    page, panel = user.terms, user.terms.panel
    for name in ("Constant", "totcost"):
        user.pick(page.add, name)
    user.pick(panel.shape.divisor, "hhinc")
    user.pick(page.add, "tottime")
    user.choose(panel.sharing, "Per group")
    for mode in list(panel.groups):
        user.enter(panel.groups[mode].lineEdit(), "nonmotor" if mode in ("bike", "walk") else "motor")
    user.pick(page.add, "ovtt")
    user.pick(panel.shape.divisor, "dist")
    user.cell("ovtt", "bike", "walk")
    user.pick(page.add, "vehbywrk")
    user.choose(panel.sharing, "Per group")
    for mode in ("sr2", "sr3"):
        user.enter(panel.groups[mode].lineEdit(), "sr")
    dialog = user.pick(page.add, "cbd", accept=False)
    user.select(dialog.list, "wkccbd", "wknccbd")
    user.click(dialog.as_sum)
    for name in ("wkempden", "hhinc"):
        user.pick(page.add, name)
    user.cell("hhinc", "sr2", "sr3")
    page = user.tab.show_page("Nests")
    for name, members in {"motor": ("da", "sr2", "sr3", "transit"), "nonmotor": ("bike", "walk")}.items():
        user.select(page.tree, *members)
        user.click(page.new)
        user.enter(page.name, name)
    assert {"b_tottime_nonmotor", "b_vehbywrk_sr", "lambda_motor"} <= user.document.model.parameters.keys()
    assert len(user.document.model.parameters) == 28
    assert user.log_likelihood() == pytest.approx(-3441.6725, abs=0.001)


def test_cross_nested(user, swissmetro, agrees):
    swissmetro()
    page = user.tab.show_page("Nests")
    for members in (("train", "car"), ("swissmetro",)):
        user.select(page.tree, *members)
        user.click(page.new)
    user.select(page.tree, "train")
    user.trigger(page.also_menu, "nest 1")
    assert page.estimated.isChecked()
    agrees("swissmetro-cross-nested")


def test_paired(user, shared, agrees):
    user.open_reference(shared / "reference" / "modecanada-paired.toml")
    page = user.tab.show_page("Nests")
    user.click(page.pairs)
    for nest, fixed in {"car and train": "", "train and air": "1"}.items():
        user.select(page.tree, nest)
        user.enter(page.parameter.limits["fixed"], fixed)
    agrees("modecanada-paired")


def test_mixed(user, swissmetro, agrees):
    swissmetro()
    page = user.tab.show_page("Taste variation")
    user.select(page.list, "b_time")
    user.choose(page.distribution, "Normal")
    user.choose(page.draws.number, "1,000")
    agrees("swissmetro-normal")


def test_latent_class(user, swissmetro, agrees):
    swissmetro("swissmetro-latent-class")
    page = user.tab.show_page("Classes")
    user.choose(page.number, "2 classes")
    agrees("swissmetro-latent-class")
    user.pick(page.traits.adder, "MALE")
    user.select(page.list, "b_cost")
    page.list.setCurrentItem(page.list.currentItem(), 0)
    user.qtbot.keyClick(page.list, Qt.Key.Key_Space)
    assert user.document.model.classes["a"].membership == "delta_a + g_male_a * MALE"
    assert not user.document.model.parameters["b_cost"].by_class
