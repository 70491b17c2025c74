from typing import Literal

from pydantic import Field

from core.analyses.advisor.analysis import AdviceOptions
from core.spec.base import Frozen
from gui.views.options import OptionsForm


class Options(Frozen):
    attribute: str = Field("", title="Attribute", description="What changes.")
    draws: int = Field(200, ge=10, le=5000, title="Draws")
    level: float = Field(0.95, gt=0, lt=1, title="Level")
    own: bool = Field(False, title="Own effects only")
    kind: Literal["point", "arc"] = Field("point", title="Kind")
    upper: float | None = Field(None, title="Up to")


MENUS = {"attribute": {"tt": "Time", "co": "Cost"}}


def form_with(qtbot, settings):
    form = OptionsForm()
    qtbot.addWidget(form)
    form.show_options(Options, MENUS, settings)
    return form


def test_each_kind_of_option_is_set_from_its_field(qtbot):
    form = form_with(qtbot, {})
    form.fields["attribute"].setCurrentText("Cost")
    form.fields["draws"].setValue(1)
    form.fields["level"].setValue(1)
    form.fields["own"].click()
    form.fields["kind"].setCurrentText("Arc")
    qtbot.keyClicks(form.fields["upper"], "12.5\r")
    assert Options(**form.settings) == Options(attribute="co", draws=10, level=0.999, own=True, kind="arc", upper=12.5)


def test_a_share_is_typed_in_per_cent_and_kept_as_a_fraction(qtbot):
    form = form_with(qtbot, {})
    form.show_options(AdviceOptions, {}, {"held_out": 0.25})
    box = form.fields["held_out"]
    assert (box.text(), box.maximum()) == ("25", 50)
    box.setValue(30)
    assert form.settings == {"held_out": 0.3}


def test_a_setting_that_the_model_no_longer_offers_goes_back_to_the_default(qtbot):
    form = form_with(qtbot, {"attribute": "gone", "draws": 50})
    assert form.settings == {"draws": 50}
    assert (form.fields["attribute"].currentText(), form.fields["draws"].value()) == ("Time", 50)
