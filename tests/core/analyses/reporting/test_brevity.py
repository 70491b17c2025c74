from core.analyses.reporting import brevity
from core.report.standard import standard
from core.results import Progress
from tests.core.report.studies import adding, fitted, found, with_fare


def test_it_leaves_out_what_it_would_say_twice(monkeypatch):
    monkeypatch.setattr(brevity, "_LONG", 10)
    study = standard(fitted(), Progress())
    whole = adding(adding(adding(study, "elasticities", "m"), "estimates", "m"), "shap", "m")
    for analysis in ("estimates", "shap"):
        first, *repeats = (chart.title for chart in found(whole, analysis).charts)
        assert repeats and [chart.title for chart in found(study, analysis).charts] == [first]
    direct = [row for row in found(whole, "elasticities").tables["elasticities"].rows if "direct" in row]
    assert list(found(study, "elasticities").tables["elasticities"].rows) == direct and len(direct) == 6


def test_a_chart_is_never_left_out_for_what_the_user_has_called_something():
    study = standard(with_fare(fitted(), 0.8, "For the winter"), Progress())
    assert "For the winter: where demand moves" in [chart.title for chart in found(study, "diversion").charts]
    assert found(study, "shares").charts
