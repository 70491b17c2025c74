"""A fifth of the people hold a pass and pay no fare. The file's fare column holds anything at all for them."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from core.analyses.explain.focus import inputs_of
from core.analyses.explain.shap.exhaustive import Kernel
from core.analyses.explain.shap.sampled import SampledOrders
from core.analyses.explain.shap.values import attribute
from core.results.numbers import with_unit
from tests.core import kit
from tests.core.analyses.explain.kit import exact_route
from tests.core.analyses.kit import run

TRUTH = {name: f"fixed = {value}" for name, value in kit.TRUTH.items() if name != "asc_b"}
NETWORK = '[model]\nfamily = "asu_dnn"\n[learning]\nepochs = 5\nwidth = 8\nmembers = 1\n'


def survey(price=None):
    """With no `price`, holders' cells keep the fare that they would have paid."""
    frame, random = kit.attributes(1000, 2)
    frame["ticket"] = 1 * (frame.id < 200)
    scores = kit.utilities(frame.assign(cost_a=frame.cost_a * (1 - frame.ticket)))
    frame = kit.with_choices(frame, scores + random.gumbel(size=scores.shape))
    return frame if price is None else frame.assign(cost_a=frame.cost_a.where(frame.ticket == 0, price + 0 * frame.id))


@cache
def logit(price, fare="cost_a * (ticket == 0)"):
    text = kit.model_text('person = "id"', **TRUTH).replace('cost = "cost_a"', f'cost = "{fare}"')
    return kit.fitted(survey(price), text)


def table(finding, name):
    return pd.DataFrame(finding.tables[name].records())


@pytest.mark.parametrize(
    "name, settings",
    [
        ("shap", {"rows": 50}),
        ("lime", {"row": 1000, "samples": 300}),
        ("lime", {"row": 1, "samples": 300}),
        ("permutation", {}),
        ("dependence", {"input": "ticket"}),
        ("ale", {"input": "cost_a"}),
        ("marginal_effects", {}),
        ("theory", {"rows": 50}),
    ],
)
def test_what_the_unread_cells_hold_changes_nothing(name, settings):
    high, zero, blank = (run(name, logit(price), **settings) for price in (3000, 0, np.nan))
    assert repr(high.tables) == repr(zero.tables) == repr(blank.tables)
    assert "Where ticket is not 0, the cells of cost (a)" in high.method and not high.problems


def test_the_ticket_is_worth_the_fare_that_it_saves():
    frame, b = survey(3000), kit.TRUTH["b_cost"]
    values = table(run("shap", logit(3000), scale="utility", rows=2000, background=2000), "values")
    values = values.query("alternative == 'a'").pivot(index="row", columns="variable", values="value")
    holders, fare = frame.ticket.to_numpy() == 1, frame.cost_a[frame.ticket == 0]
    assert not values.cost_a[holders].any()
    assert values.ticket[holders].to_numpy() == pytest.approx(-b * 0.8 * fare.mean())
    assert values.cost_a[~holders].to_numpy() == pytest.approx(0.9 * b * (fare - fare.mean()).to_numpy(), abs=0.01)
    assert table(run("shap_row", logit(3000), row=1), "contributions").state.tolist().count("not applicable") == 1


def test_importance_is_that_of_a_file_with_the_true_fares():
    found, true = (
        table(run("permutation", logit(price), repeats=20), "permutation").set_index("input").ratio
        for price in (3000, None)
    )
    assert found.to_dict() == pytest.approx(true.to_dict(), abs=0.015)


@pytest.mark.parametrize("fare", ["where(ticket == 1, 0, cost_a)", "(1 - ticket) * log(cost_a) / 2"])
def test_other_ways_of_switching_a_fare_off(fare):
    assert inputs_of(logit(3000, fare), "m").background(2000).values[1].max() < 4


def test_an_ordinary_interaction_and_a_threshold_are_left_alone():
    for study in (logit(None), logit(3000, "cost_a * (cost_a < 10)")):
        assert not inputs_of(study, "m").remark


@pytest.mark.parametrize("traits", ['"income"', '"income", "ticket"'])
@pytest.mark.parametrize("preset", ["", 'preset = "paper"'])
def test_a_network_sees_a_pass_price_only_with_the_pass(traits, preset):
    frame = survey(3000 + 10 * (np.arange(2000) % 7))
    text = kit.model_text(f'person = "id"\ntraits = [{traits}]', tables=NETWORK + preset)
    study = kit.fitted(frame, text)
    model, inputs, data = study.results["m"].model, inputs_of(study, "m"), study.choices()
    mixed = inputs.build(data, inputs.values(data)[:, ::-1]).columns
    assert ((mixed["cost_a"] > 4) == (mixed["ticket"] == 1)).all()

    rows, background = data.take(np.arange(396, 404)), inputs.background(10)
    route = exact_route(study)
    fast, general, sampled = (
        attribute(x, rows, background) for x in (route, Kernel(route.game), SampledOrders(route.game, 2))
    )
    assert fast.sums == pytest.approx(general.sums, abs=1e-10) and not fast.values[:4, :, 1].any()
    for found in (fast, sampled):
        assert found.sums[:, 0].sum(axis=-1) == pytest.approx(model.probabilities(rows).T, abs=1e-10)
    assert "within 0.00 percentage" in run("deeplift", study, row=1).method


def test_a_fare_rise_spares_pass_holders_but_in_the_table_of_elasticities():
    frame = survey(3000 + 10 * (np.arange(2000) % 7))
    study = kit.fitted(frame, kit.model_text('traits = ["ticket"]', tables=NETWORK))
    model, data, pays = study.results["m"].model, study.choices(), frame.ticket.to_numpy() == 0

    def share(change):
        return model.probabilities(data.with_column("cost_a", frame.cost_a.to_numpy() * (1 + change)))[0].mean()

    payers, everyone = ((share(1e-6 * who) / share(0) - 1) / 1e-6 for who in (pays, 1))
    assert payers != pytest.approx(everyone, rel=1e-3)
    curve = table(run("sensitivity", study, variable="cost_a"), "sensitivity")
    assert curve.share_a.iloc[-1] == pytest.approx(share(0.5 * pays))
    assert curve["mean"][5] == pytest.approx(frame.cost_a[pays].mean())
    individual = table(run("individual_elasticities", study), "individual_elasticities").set_index("input")
    assert individual["aggregate"]["cost (a)"] == pytest.approx(payers, rel=1e-5)
    whole = run("elasticities", study)
    assert table(whole, "elasticities").query("variable == 'cost_a'").elasticity.iloc[0] == pytest.approx(everyone)
    assert "rise by 1% too" in whole.summary and "rise by 1% too" not in run("elasticities", logit(3000)).summary


def test_a_flag_for_long_trips_is_no_pass():
    frame = survey()
    frame.loc[frame.ticket == 1, ["time_a", "cost_a"]] *= 30
    assert not inputs_of(kit.fitted(frame, kit.model_text(tables=NETWORK)), "m").remark


@pytest.mark.parametrize(
    "number, unit, text",
    [
        ("5.3", "£", "£5.30"),
        ("2.5", "£k", "£2.5k"),
        ("-2", "€", "-€2"),
        ("59", "£1,000", "£59,000"),
        ("1.5", "$1000 a year", "$1,500 a year"),
        ("59", "100 CHF", "59 × 100 CHF"),
        ("12", "min", "12 min"),
        ("300", "円", "300 円"),
        ("7", "", "7"),
    ],
)
def test_units_are_written_as_people_write_them(number, unit, text):
    assert with_unit(number, unit) == text


@pytest.mark.parametrize("family", ["logit", "boosted_trees"])
def test_long_data_with_the_pass_in_words(family):
    frame = kit.as_long(survey(3000).assign(ticket=lambda f: np.where(f.ticket, "annual", "none")))
    term = 'b_time * time + b_cost * where(ticket == "annual" and mode == "a", 0, cost)'
    text = kit.model_text(term=term, tables=f'[model]\nfamily = "{family}"\n[learning]\nepochs = 5', long=True)
    text = text.replace("utility =", 'attributes = { time = "time", cost = "cost" }\nutility =')
    study = kit.fitted(frame, text)
    assert [each.key for each in inputs_of(study, "m") if each.regime] == ["cost[a]"]
    finding = run("shap", study, rows=10, background=5)
    totals, sums = table(finding, "totals"), table(finding, "values").groupby(["row", "alternative"]).value.sum()
    assert (totals.base + sums.to_numpy()).to_numpy() == pytest.approx(totals.probability.to_numpy(), abs=1e-10)
