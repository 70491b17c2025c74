import pandas as pd

from core.data.review import text_problems
from core.data.survey import Survey
from core.data.table import TableReader
from core.formula import parse
from core.spec import Setup


def test_text_that_is_compared_with_numbers_is_named():
    survey = Survey(pd.DataFrame({"purpose": [1.0, 2, 3]}), value_labels={"purpose": {1: "Work", 2: "Shop"}})
    formula = parse('purpose != "shop" and purpose in ("school", "3")')
    labelled, unknown = text_problems(TableReader(survey, Setup()), [formula])
    assert (labelled.severity, unknown.severity) == ("error", "advice")
    assert labelled.remedy.endswith("write its code, 2.")
    assert unknown.cause == "purpose is never “school”: it holds numbers."
