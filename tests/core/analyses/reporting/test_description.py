"""The data summary, the equations and the model card."""

import numpy as np
import pytest

from core.report.standard import standard
from core.results import Progress
from tests.core import kit
from tests.core.analyses.kit import run
from tests.core.report.studies import found


def test_the_card_and_the_summary_give_the_datas_own_figures():
    frame = kit.logit_survey(150).assign(w=lambda each: each.income)
    study = standard(kit.study_of(frame, kit.model_text('person = "id"\nkeep = "id < 120"\nweight = "w"')), Progress())
    card = dict(row for table in found(study, "card").tables.values() for row in table.rows)
    assert card["Hash of the data"].startswith(study.survey.digest) and card["In the fit"] == "240 choices"
    assert card["Left out"] == "60 rows that fail the filter id < 120" and f"numpy {np.__version__}" in card["Versions"]
    assert "never becomes more likely" in card["Theory check"] and "b_time * time" in card["Utilities"]
    kept = frame[(frame.id < 120) & (frame.av_c == 1)]
    means = {row[0]: row[1] for row in found(study, "sample").tables["amounts"].rows}
    assert means["time (c)"] == pytest.approx(np.average(kept.time_c, weights=kept.w))


def test_columns_that_are_named_without_backticks_go_into_a_whole_report():
    frame = kit.logit_survey(150).rename(columns=lambda name: name.replace("cost_", "cost.").replace("time_", "time "))
    text = kit.model_text(tables='[variables]\n"the wait" = "`time c`"').replace('"time_c"', '"the wait"')
    study = standard(kit.study_of(frame, text.replace('"cost_', '"cost.').replace('"time_', '"time ')), Progress())
    assert "cost.b for b" in repr(found(study, "equations")) and "time c" in repr(found(study, "equations"))
    assert found(study, "value_of_time").tables and found(study, "card").tables


def test_an_attribute_that_is_its_own_column_is_not_defined_as_itself():
    frame = kit.logit_survey(150).rename(columns={"time_a": "time"})
    text = kit.model_text()
    for mode in kit.MODES:
        text = text.replace(f'"time_{mode}"', '"time"')
    text = text.replace("b_time * time", "b_time * time * cost")
    said = repr(run("equations", kit.fitted(frame, text)))
    assert "cost_b for b" in said and "time for" not in said
