"""The data summary, the equations and the model card."""

import numpy as np
import pytest

from core.report.standard import standard
from core.results import Progress
from tests.core import kit
from tests.core.analyses.kit import run, weighted
from tests.core.report.studies import found


def test_a_utility_that_all_share_is_written_once():
    text = kit.model_text(asc_b=None, asc_c=None).replace("asc_b + ", "").replace("asc_c + ", "")
    study = kit.fitted(kit.logit_survey(150), text)
    assert run("equations", study).tables["utilities"].rows == (("All", "b_time × time + b_cost × cost"),)
    assert dict(run("card", study).tables["origin"].rows)["Utilities"] == "All: b_time * time + b_cost * cost"


def test_the_card_of_a_tree_leaves_out_the_utilities_that_it_does_not_read():
    study = kit.fitted(kit.logit_survey(150), kit.model_text(tables='[model]\nfamily = "tree"'))
    assert "b_time" not in repr(run("card", study).tables["origin"])


def test_the_card_gives_the_datas_own_figures():
    frame = kit.logit_survey(150).assign(w=lambda each: each.income)
    study = standard(kit.study_of(frame, kit.model_text('person = "id"\nkeep = "id < 120"\nweight = "w"')), Progress())
    card = dict(row for table in found(study, "card").tables.values() for row in table.rows)
    assert card["Hash of the data"].startswith(study.survey.digest) and card["In the fit"] == "240 choices"
    assert card["Left out"] == "60 rows that fail the filter id < 120" and f"numpy {np.__version__}" in card["Versions"]
    assert "never becomes more likely" in card["Theory check"] and "b_time * time" in card["Utilities"]


@pytest.mark.parametrize("kind", ["survey", "count"])
def test_the_summary_is_of_the_kept_rows_in_which_each_alternative_is_on_offer(kind):
    frame = weighted(400)
    finding = run(
        "sample", kit.fitted(frame, kit.model_text(f'keep = "id < 300"\nweight = "w"\nweight_kind = "{kind}"'))
    )
    kept = frame[frame.id < 300]
    repeated = kept.loc[kept.index.repeat(kept.w)]
    times = repeated.time_c[repeated.av_c == 1]
    _, mean, spread, *levels = next(row for row in finding.tables["amounts"].rows if row[0] == "time (c)")
    assert (mean, spread) == pytest.approx((times.mean(), times.std(ddof=0)))
    assert levels == pytest.approx(times.quantile([0.05, 0.5, 0.95]).tolist(), abs=0.02)  # the gap between two values
    chosen = (repeated if kind == "count" else kept).choice.value_counts().to_dict()
    assert {row[0]: row[2] for row in finding.tables["alternatives"].rows} == chosen


def test_the_summary_does_not_describe_what_few_people_were_offered():
    frame, random = kit.attributes(200, 4)
    frame = kit.with_choices(
        frame.assign(av_c=1 * (frame.id < 20)), kit.utilities(frame) + random.gumbel(size=(3, 800))
    )
    described = [
        row[0] for row in run("sample", kit.fitted(frame, kit.model_text('person = "id"'))).tables["amounts"].rows
    ]
    assert "time (b)" in described and "time (c)" not in described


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
