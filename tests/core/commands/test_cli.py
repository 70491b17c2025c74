import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.core import kit
from tests.core.models.families import NEST

FRAME = kit.logit_survey(200)


@pytest.fixture(autouse=True)
def files(tmp_path):
    FRAME.to_csv(tmp_path / "survey.csv", index=False)
    (tmp_path / "model.toml").write_text(kit.model_text('file = "survey.csv"\nkeep = "id < 150"'))


def test_estimate_prints_one_json_object(whichway):
    code, out, err = whichway("estimate", "model.toml", "--json")
    result, expected = json.loads(out), kit.fit(FRAME[:300], kit.model_text())
    assert (code, result["converged"], result["observations"], result["problems"]) == (0, True, 300, [])
    assert result["log_likelihood"] == pytest.approx(expected.fit.log_likelihood)
    assert result["null_log_likelihood"] == pytest.approx(-np.log(2 + FRAME.av_c[:300]).sum())
    assert {name: each["robust_std_err"] for name, each in result["parameters"].items()} == pytest.approx(
        kit.errors(expected)
    )
    assert list(result["left_out"].values()) == [100]
    assert "Searching" in err


def test_the_program_runs_without_the_windows_libraries(whichway):
    main = Path(__file__).parents[3] / "main.py"
    done = subprocess.run(
        [sys.executable, "-X", "importtime", main, "estimate", "model.toml"], capture_output=True, text=True
    )
    assert done.returncode == 0 and "b_time" in done.stdout
    assert "PySide6" not in done.stderr and "torch" not in done.stderr


def test_predict_covers_every_row_and_a_project_is_not_refitted(whichway):
    FRAME.drop(columns="choice").to_csv("new.csv", index=False, sep=";")
    whichway("estimate", "model.toml", "--save", "study.whichway")
    first = whichway("predict", "model.toml", "--on", "new.csv")
    Path("survey.csv").unlink()
    code, out, err = whichway("predict", "study.whichway", "--on", "new.csv")
    assert (code, out) == (0, first[1])
    assert "Searching" in first[2] and "Searching" not in err
    expected = kit.probabilities(FRAME, **kit.values(kit.fit(FRAME[:300], kit.model_text())))
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(out)), pd.DataFrame(expected.T, columns=list("abc")))


def test_predict_makes_a_named_scenarios_changes(whichway):
    scenario = (
        '[forecast.scenarios.Free]\nchanges = { action = "set", attribute = "cost", alternatives = "b", value = 0 }'
    )
    Path("model.toml").write_text(kit.model_text('file = "survey.csv"', tables=scenario))
    found = pd.read_csv(io.StringIO(whichway("predict", "model.toml", "--scenario", "Free")[1]))
    expected = kit.probabilities(FRAME.assign(cost_b=0), **kit.values(kit.fit(FRAME, kit.model_text())))
    assert found[list("abc")].to_numpy() == pytest.approx(expected.T)
    assert "Did you mean Free?" in whichway("predict", "model.toml", "--scenario", "Fre")[2]


def test_rows_around_the_table_are_reported(whichway):
    Path("titled.csv").write_text("Travel survey 2026\n\n" + Path("survey.csv").read_text())
    code, out, err = whichway("estimate", "model.toml", "--data", "titled.csv", "--json")
    assert (code, json.loads(out)["observations"]) == (0, 300)
    assert "titled.csv: " in err


def test_other_data_and_options(whichway):
    FRAME[:100].to_csv("few.csv", index=False)
    assert json.loads(whichway("estimate", "model.toml", "--data", "few.csv", "--json")[1])["observations"] == 100
    finding = json.loads(whichway("analyse", "sensitivity", "model.toml", "--set", "span=10", "--json")[1])
    assert finding["tables"]["sensitivity"][0]["change"] == -0.1
    assert finding["summary"] and finding["seconds"] > 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["estimate", "absent.toml"], "absent.toml"),
        (["estimate", "survey.csv"], "not valid TOML"),
        (["estimate", "model.toml", "--data", "absent.csv"], "absent.csv"),
        (["analyse", "elasticity", "model.toml"], "Did you mean elasticities?"),
        (["analyse", "sensitivity", "model.toml", "--set", "spam=3"], "Did you mean span?"),
        (["analyse", "nests", "model.toml"], "no nests"),
        (["estimate", "model.toml", "--save", "nowhere/study.whichway"], "study.whichway"),
    ],
)
def test_bad_input_exits_2_with_its_cause(whichway, arguments, words):
    code, out, err = whichway(*arguments)
    assert (code, out) == (2, "")
    assert words in err


@pytest.mark.parametrize("target", ["survey.csv", "model.toml"])
def test_save_never_overwrites_what_is_not_a_project(whichway, target):
    before = Path(target).read_bytes()
    assert whichway("estimate", "model.toml", "--save", target)[0] == 2
    assert Path(target).read_bytes() == before


def test_a_fit_that_does_not_converge_exits_1_with_no_errors(whichway):
    Path("flat.toml").write_text(kit.model_text('file = "survey.csv"', tables=NEST.replace('"b"', '"a", "b"'), l=""))
    code, out, err = whichway("estimate", "flat.toml", "--json")
    result = json.loads(out)
    assert (code, result["converged"], result["parameters"]["b_time"]["std_err"]) == (1, False, None)
    assert result["problems"][0] in err
    assert whichway("predict", "flat.toml")[:2] == (1, "")


def test_an_alternative_named_like_a_formula_stays_text(whichway):
    Path("model.toml").write_text(
        Path("model.toml").read_text().replace("[alternatives.a]", '[alternatives."=1+1"]\ncode = "a"')
    )
    assert whichway("predict", "model.toml")[1].startswith("'=1+1,b,c\n")


@pytest.mark.parametrize(("name", "table"), [("journal", "journal"), ("sample", "amounts")])
def test_an_analysis_of_every_model_estimates_a_model_file_first(whichway, name, table):
    code, out, _ = whichway("analyse", name, "model.toml", "--json")
    assert code == 0 and "time" in repr(json.loads(out)["tables"][table])
