import pytest

from core.data.files import load_survey
from core.project.model_file import free_data_path, save_model_file, source_problem
from core.results import Progress
from core.spec import Alternative, Data, Join, Model, Reading, Setup
from core.study.opening import open_model_file
from core.study.study import Study


@pytest.fixture
def study(tmp_path):
    (tmp_path / "trips.csv").write_text("home;mode;cost;age\n007;car;1,234;1,125\n012;bus;2,500;refused\n007;car;1;2\n")
    (tmp_path / "homes.csv").write_text("home,cars\n7,1\n12,0\n")
    join = Join(file=str(tmp_path / "homes.csv"), on={"home": "home"})
    data = Data(file=str(tmp_path / "trips.csv"), read=Reading(decimal=","), joins=(join,), choice="mode")
    setup = Setup(data=data, alternatives={"car": Alternative(), "bus": Alternative()})
    return Study(load_survey(data), setup, {"m": Model(utilities={"car": "cost", "bus": "0"})})


def test_a_model_file_names_its_data_and_joins(study, tmp_path):
    (tmp_path / "models").mkdir()
    path = tmp_path / "models" / "m.toml"
    assert source_problem(study, Progress()) == ""
    save_model_file(study, "m", path, None, Progress())
    assert '"../trips.csv"' in path.read_text()
    opened = open_model_file(path)
    assert (opened.survey.digest, opened.spec("m")) == (study.survey.digest, study.spec("m"))


def test_data_that_changed_or_went_is_written_beside_it(study, tmp_path):
    (tmp_path / "homes.csv").write_text("home,cars\n7,2\n12,0\n")
    assert "changed" in source_problem(study, Progress())
    (tmp_path / "trips.csv").unlink()
    assert "There is no file" in source_problem(study, Progress())
    path = tmp_path / "m.toml"
    save_model_file(study, "m", path, free_data_path(path), Progress())
    opened = open_model_file(path)
    assert opened.survey.digest == study.survey.digest
    assert opened.spec("m").fits_like(study.spec("m"))
    assert free_data_path(path).name == "m-data2.parquet"


def test_other_data_can_take_the_place_of_the_file_named(study, tmp_path):
    save_model_file(study, "m", tmp_path / "m.toml", None, Progress())
    (tmp_path / "next.csv").write_text("home;mode;cost\n12;bus;3,500\n")
    frame = open_model_file(tmp_path / "m.toml", tmp_path / "next.csv").survey.frame
    assert frame[["cost", "cars"]].values.tolist() == [[3.5, 0]]
