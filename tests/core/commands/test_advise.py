from pathlib import Path

import pytest

from core.spec.file import read_spec
from tests.core import kit
from tests.core.analyses.advisor.kit import planted


@pytest.fixture
def command(as_json):
    planted(people=600).to_csv("plain.csv", index=False)
    planted(lambda frame: {"b": frame.female, "c": 0.5 * frame.income}, people=600).to_csv("rich.csv", index=False)
    Path("model.toml").write_text(kit.model_text('file = "plain.csv"\nperson = "id"'))
    Path("out").mkdir()
    return lambda line: as_json(*line.split())


def test_the_written_model_points_at_its_data_and_keeps_to_the_cap_and_the_bar(command):
    code, facts = command("advise model.toml --data rich.csv --terms 1 --bar income -o out/new.toml")
    assert (code, facts["parameters_added"]) == (0, 1) and facts["tables"]["proposals"][0]["gain"] > 0
    assert 'file = "../rich.csv"' in Path("out/new.toml").read_text()
    assert read_spec(Path("out/new.toml")).model.parameters["b_female_b"].selected
    estimate = command("estimate out/new.toml")[1]["parameters"]["b_female_b"]
    assert estimate["estimate"] == pytest.approx(1, abs=3 * estimate["robust_std_err"])


def test_with_nothing_to_add_the_model_is_written_as_it_was(command):
    code, facts = command("advise model.toml -o out/new.toml")
    assert code == 0 and "found nothing" in facts["summary"]
    assert read_spec(Path("out/new.toml")) == read_spec(Path("model.toml"))


def test_a_project_that_has_outlived_its_data_file_still_gives_a_model_that_runs(command):
    command("estimate model.toml --save study.whichway")
    Path("plain.csv").unlink()
    assert command("advise study.whichway -o out/new.toml")[0] == command("estimate out/new.toml")[0] == 0


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("-o model.toml", "model.toml"),
        ("-o plain.csv", "plain.csv"),
        ("--terms -1", "terms can't be -1"),
        ("--bar nothing", "nothing"),
        ("-o gone/new.toml", "could not be saved"),
    ],
)
def test_bad_input_exits_2_and_overwrites_nothing(command, line, words):
    before = [Path(name).read_text() for name in ("model.toml", "plain.csv")]
    code, facts = command(f"advise model.toml {line}")
    assert code == 2 and words in facts["problems"][0]
    assert before == [Path(name).read_text() for name in ("model.toml", "plain.csv")]
