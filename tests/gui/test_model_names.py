from dataclasses import replace

import pytest

from core.report.items import staleness
from core.results import Repair
from core.spec import Model, Nest
from core.study.report import Item, Report
from gui.model_names import following_families
from tests.gui.kit import click

LOGIT = Model()
PROBIT, NETWORK = (LOGIT.with_options(family=each) for each in ("probit", "asu_dnn"))
MIXED = LOGIT.with_parameter("b", distribution="normal")
NESTED = LOGIT.but(nests={"n": Nest(members=["bus", "train"], lambda_="1")})


@pytest.mark.parametrize(
    ("name", "before", "after", "expected"),
    [
        ("Probit", PROBIT, NETWORK, "ASU-DNN"),
        ("ASU-DNN copy 2", NETWORK, NESTED, "Logit 2"),
        ("Logit 2 advised", LOGIT, PROBIT, "Probit advised"),
        ("Mixed logit", MIXED, NESTED, "Nested logit"),
        ("Logit 2", LOGIT, MIXED, "Logit 2"),  # it is a logit still
        ("Probit with income", PROBIT, LOGIT, "Probit with income"),
        ("Probit 2019", PROBIT, LOGIT, "Probit 2019"),
        ("Probit", LOGIT, NETWORK, "Probit"),  # it never was one
    ],
)
def test_only_a_name_that_is_the_familys_follows_it(example, name, before, after, expected):
    study = replace(example, models={name: before, "Logit": LOGIT})
    assert list(following_families(study, study.with_model(name, after)).models) == [expected, "Logit"]


def test_the_name_changes_in_the_same_step_and_all_that_holds_it_follows(window, document, estimated, settle):
    report = Report(items=(Item(title="Logit", standard=True), Item("estimates", models=("Logit",))))
    before = replace(document.study.renamed("travel-mode", "Logit"), report=report)
    document.edit("rename", before)
    identity, page = document.identity, window.show_tab("specification").show_page("Family")
    settle()
    click(page.families.buttons["probit"])
    study, (section, item) = document.study, document.study.report.items
    assert [*study.models, *study.results, section.title, *item.models] == ["Probit"] * 4
    assert window.header.models.currentText() == "Probit" and document.identity is identity
    assert not study.is_current("Probit") and "deleted" not in staleness(study, item)
    document.undo()
    assert document.study is before and document.selected == "Logit" and before.is_current("Logit")


def test_a_repair_that_changes_the_family_changes_the_name(document, example):
    document.edit("add", example.with_model("Probit", PROBIT), select="Probit")
    document.repair(Repair("Use ASU-DNN", "set_options", {"family": "asu_dnn"}))
    assert list(document.study.models) == ["travel-mode", "ASU-DNN"] and document.selected == "ASU-DNN"
