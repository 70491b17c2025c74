import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.analyses import ESTIMATION
from core.analyses.learned.overview import _loss_chart
from core.commands import cli
from core.results import InputError
from core.spec.families import FAMILIES
from tests.core import kit
from tests.core.analyses.kit import run

DATA = 'person = "id"\ntraits = ["income", "female"]'
NEST = '[nests.bc]\nmembers = ["b", "c"]\nlambda = "lam"'


def text_of(family, learning="epochs = 15\nmembers = 2", data=DATA, tables="", **declared):
    return kit.model_text(data, tables=f'{tables}\n[model]\nfamily = "{family}"\n[learning]\n{learning}', **declared)


@pytest.mark.parametrize(("first", "drawn"), [(2.4, np.nan), (0.95, 0.95)])
def test_an_untrained_first_loss_does_not_flatten_the_chart(first, drawn):
    trained = kit.fit(kit.logit_survey(60), text_of("asu_dnn", "epochs = 1\nmembers = 2")).fit.training
    history = ((1, first, 0.9), (2, 0.8, 0.85), (3, 0.7, 0.8))
    training, held_out, _ = _loss_chart(replace(trained, history=history)).marks
    np.testing.assert_equal([training.y, held_out.y], [(drawn, 0.8, 0.7), (0.9, 0.85, 0.8)])


@pytest.mark.parametrize("zones", [3, 21])
def test_figures_on_a_sample_of_zones_are_told_from_that_on_all_of_them(zones):
    modes = ("c", *(f"z{number}" for number in range(zones - 1)))
    study = kit.fitted(kit.logit_survey(60, modes=modes), text_of("asu_dnn", "epochs = 1\nmembers = 2", modes=modes))
    assert ("Among all alternatives, unlike those above" in repr(run("estimates", study))) == (zones > 20)


@pytest.mark.parametrize("family", [name for name, each in FAMILIES.items() if each.learned])
def test_every_family_works_from_the_command_line(family, tmp_path, capsys):
    def answer(*words, code=0):
        assert cli.run(list(map(str, words))) == code
        return capsys.readouterr().out

    frame, project = kit.logit_survey(600, 2), tmp_path / "p.whichway"
    frame.to_csv(tmp_path / "survey.csv", index=False)
    frame.drop(columns="choice").to_csv(tmp_path / "new.csv", index=False)
    (tmp_path / "m.toml").write_text(text_of(family, data=f'file = "survey.csv"\n{DATA}'))
    facts = json.loads(answer("estimate", tmp_path / "m.toml", "--save", project, "--json"))
    assert facts["held_out_cross_entropy"] < -facts["null_log_likelihood"] / 1200
    assert bool(facts["parameters"]) == FAMILIES[family].uses_utilities

    predicted = pd.read_csv(io.StringIO(answer("predict", project, "--on", tmp_path / "new.csv"))).to_numpy()
    chosen = predicted[np.arange(1200), frame.choice.map(kit.MODES.index)]
    assert np.log(chosen).sum() == pytest.approx(facts["log_likelihood"])

    curve = json.loads(answer("analyse", "sensitivity", project, "--set", "variable=time_a", "--json"))
    shares = [each["share_a"] for each in curve["tables"]["sensitivity"]]
    assert shares[0] > shares[-1]
    smooth = FAMILIES[family].smooth
    facts = json.loads(answer("analyse", "elasticities", project, "--json", code=0 if smooth else 2))
    if not smooth:
        assert "predict in steps" in facts["problems"][0]
        return
    frame.assign(time_a=frame.time_a * 1.001).to_csv(tmp_path / "new.csv", index=False)
    after = pd.read_csv(io.StringIO(answer("predict", project, "--on", tmp_path / "new.csv"))).a.mean()
    own = next(r for r in facts["tables"]["elasticities"] if (r["variable"], r["alternative"]) == ("time_a", "a"))
    assert own["elasticity"] == pytest.approx((after / predicted[:, 0].mean() - 1) / 0.001, rel=0.01)


def test_the_headline_is_from_held_out_people_or_there_is_none():
    study = kit.fitted(kit.logit_survey(), text_of("f_dnn"))
    finding, fit = run("estimates", study), study.results["m"].model.fit
    assert f"held-out people, its cross-entropy is {fit.training.held_out:.3f}" in finding.summary
    assert [mark.name for mark in finding.charts[0].marks[:2]] == ["Training", "Held out"]
    study = kit.fitted(kit.logit_survey(), text_of("f_dnn", "epochs = 5\nearly_stopping = false"))
    assert not any(map(str.isdigit, run("estimates", study).summary))


def test_what_is_only_for_logits_says_so_even_where_nests_were_kept():
    study = kit.fitted(kit.logit_survey(), text_of("tree", tables=NEST, lam=""))
    assert [each.name for each in ESTIMATION if not each.obstacle(study.results["m"].model)] == ["estimates"]
    for name in ("nests", "bootstrap"):
        with pytest.raises(InputError, match="for logits and probits"):
            run(name, study)


def test_tastenet_finds_each_persons_value_of_time():
    frame, random = kit.attributes(2000, 5)
    frame = kit.with_choices(
        frame, kit.utilities(frame, b_time=-0.6 - 0.9 * frame.female) + random.gumbel(size=(3, 10_000))
    )
    notes = '[columns]\ntime = { kind = "time", unit = "minutes" }\ncost = { kind = "cost", unit = "EUR" }'
    text = text_of("tastenet", "", tables=notes, term="b_time * time / 10 + b_cost * cost")
    study = kit.fitted(frame.sample(frac=1, random_state=0), text)
    people = pd.DataFrame(run("personal", study).tables["people"].records())
    value, female = people["Value of time (EUR per hour)"], frame.groupby("id").female.first()[people.id.astype(int)]
    assert value.to_numpy() == pytest.approx(60 * people.b_time / 10 / people.b_cost)
    assert value.groupby(female.to_numpy()).median().tolist() == pytest.approx([60, 150], rel=0.2)
    assert run("estimates", study).tables["tastes"].records()[-1]["median"] == pytest.approx(value.median(), rel=0.3)


def test_a_gaussian_process_draws_the_true_utility_within_its_band():
    study = kit.fitted(kit.logit_survey(1500, 2), text_of("gaussian_process", ""))
    covered = []  # pooled, since the points of one curve stray together
    for chart, attribute in zip(run("estimates", study).charts, ("time", "cost"), strict=False):
        assert f"against {attribute}" in chart.title and [line.name for line in chart.marks] == list(kit.MODES)
        for line in chart.marks:
            truth = kit.TRUTH[f"b_{attribute}"] * (np.array(line.x) - np.mean(line.x))
            covered.append((line.low < truth) & (truth < line.high))
            assert np.mean(np.subtract(line.high, line.low)) < 1
    assert np.mean(covered) > 0.85
