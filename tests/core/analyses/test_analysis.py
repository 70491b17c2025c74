"""What holds for every analysis."""

import pytest

from core.analyses import BY_NAME
from core.results import InputError
from tests.core import kit
from tests.core.analyses.kit import run, varied, weighted_by_income
from tests.core.models.families import BY_CLASS, CLASSES, FAMILIES, NEST, NORMAL, text


@pytest.mark.parametrize("family", ["box-cox", "correlated", "everything", "probit"])
def test_every_analysis_runs_or_says_why_not(family):
    everything = text(tables=CLASSES + NEST + "[model]\ndraws = 32", l="", b_time=NORMAL, **BY_CLASS)
    model = FAMILIES.get(family, everything)
    model += '\n[forecast.scenarios.cut]\nchanges = [{ action = "scale", attribute = "cost", value = 0.8 }]'
    study = kit.fitted(varied()[:1600], model)
    for name, analysis in BY_NAME.items():
        if analysis.reads == "routes":
            with pytest.raises(InputError, match="is for routes"):
                run(name, study)
        elif (family, name) == ("everything", "welfare"):  # one class barely minds cost
            with pytest.raises(InputError, match="no different from zero"):
                run(name, study)
        elif reason := analysis.obstacle(study.results["m"].model):
            assert "converge" not in reason
        else:
            finding = run(name, study, **{"repeats": 20} if name == "bootstrap" else {})
            assert finding.summary and "nan" not in finding.summary
            assert all(table.texts() for table in finding.tables.values())


def test_an_out_of_date_result_is_not_analysed():
    study = weighted_by_income()[1]
    assert "Journey" in run("estimates", study.with_setup(study.setup.with_note("time", label="Journey time"))).summary
    with pytest.raises(InputError, match="Estimate it"):
        run("estimates", study.with_setup(study.setup.with_data(keep="income > 2")))
